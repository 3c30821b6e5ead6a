; Each round makes a new buffer from the one before. The last is returned.
define ptr @power(i32 %base, i8 %rounds) {
entry:
  %one = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 4, i32 1)
  %factor = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 4, i32 %base)
  br label %test
test:
  %i = phi i8 [ 0, %entry ], [ %i.next, %body ]
  %old = phi ptr [ %one, %entry ], [ %new, %body ]
  %more = icmp slt i8 %i, %rounds
  br i1 %more, label %body, label %done
body:
  %new = call ptr (ptr, i64, ...) @irstep.kernel(ptr @times, i64 4, ptr %old, ptr %factor)
  %i.next = add i8 %i, 1
  br label %test
done:
  ret ptr %old
}

define void @set(ptr %out, i32 %x) {
  store i32 %x, ptr %out
  ret void
}

define void @times(ptr %out, ptr %a, ptr %b) {
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %product = mul i32 %x, %y
  store i32 %product, ptr %out
  ret void
}

declare ptr @irstep.kernel(ptr, i64, ...)
