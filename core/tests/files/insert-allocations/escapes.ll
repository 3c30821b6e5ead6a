; passes: insert-allocations
@kept = global ptr null

declare ptr @irstep.kernel(ptr, i64, ...)
declare void @unknown(ptr)
declare void @looks(ptr captures(none))

define void @set(ptr %out) {
  store i64 1, ptr %out
  ret void
}

define void @hoards(ptr %out) {
  store ptr %out, ptr @kept
  ret void
}

define i32 @on_one_path(i1 %c) {
entry:
  %t = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 8)
  br i1 %c, label %give, label %join
give:
  call void @unknown(ptr %t)
  br label %join
join:
  %x = load i32, ptr %t
  ret i32 %x
}

define void @by_its_kernel_but_not_by_a_borrower() {
  %hoarded = call ptr (ptr, i64, ...) @irstep.kernel(ptr @hoards, i64 8)
  %lent = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 8)
  call void @looks(ptr %lent)
  ret void
}

define ptr @one_of_two_is_returned(i1 %c) {
  %a = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 8)
  %b = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 8)
  %half = getelementptr i8, ptr %b, i64 4
  %chosen = select i1 %c, ptr %a, ptr %half
  ret ptr %chosen
}
