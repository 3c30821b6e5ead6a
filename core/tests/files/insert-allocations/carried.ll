; passes: insert-allocations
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
; ---- expected ----
; insert-allocations applied @power: `%one` now comes from `malloc`, and a call of `@set` fills it.
; insert-allocations applied @power: `%factor` now comes from `malloc`, and a call of `@set` fills it.
; insert-allocations applied @power: `%new` now comes from `malloc`, and a call of `@times` fills it.
; insert-allocations applied @power: Freed `%old` after `call void @times(ptr %new, ptr %old, ptr %factor)`: no pointer into it is live from there on.
; insert-allocations applied @power: Freed `%factor` on the edge from `test` to `done`: it is live before that edge, and not behind it.
; insert-allocations missed @power: `%old` is not freed on a path through `ret ptr %old`, which returns it.
; define ptr @power(i32 %base, i8 %rounds) {
; entry:
;   %one = call ptr @malloc(i64 4)
;   call void @set(ptr %one, i32 1)
;   %factor = call ptr @malloc(i64 4)
;   call void @set(ptr %factor, i32 %base)
;   br label %test
;
; test:
;   %i = phi i8 [ 0, %entry ], [ %i.next, %body ]
;   %old = phi ptr [ %one, %entry ], [ %new, %body ]
;   %more = icmp slt i8 %i, %rounds
;   br i1 %more, label %body, label %done
;
; body:
;   %new = call ptr @malloc(i64 4)
;   call void @times(ptr %new, ptr %old, ptr %factor)
;   call void @free(ptr %old)
;   %i.next = add i8 %i, 1
;   br label %test
;
; done:
;   call void @free(ptr %factor)
;   ret ptr %old
; }
;
; define void @set(ptr %out, i32 %x) {
;   store i32 %x, ptr %out
;   ret void
; }
;
; define void @times(ptr %out, ptr %a, ptr %b) {
;   %x = load i32, ptr %a
;   %y = load i32, ptr %b
;   %product = mul i32 %x, %y
;   store i32 %product, ptr %out
;   ret void
; }
;
; declare ptr @irstep.kernel(ptr, i64, ...)
;
; declare ptr @malloc(i64)
;
; declare void @free(ptr)
