; passes: insert-allocations
@kept = global ptr null

declare ptr @irstep.kernel(ptr, i64, ...)
declare void @unknown(ptr)
declare void @looks(ptr captures(none)) nofree
declare void @may_free(ptr captures(none))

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
  %given = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 8)
  call void @may_free(ptr %given)
  ret void
}

define ptr @one_of_two_is_returned(i1 %c) {
  %a = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 8)
  %b = call ptr (ptr, i64, ...) @irstep.kernel(ptr @set, i64 8)
  %half = getelementptr i8, ptr %b, i64 4
  %chosen = select i1 %c, ptr %a, ptr %half
  ret ptr %chosen
}
; ---- expected ----
; insert-allocations applied @on_one_path: `%t` now comes from `malloc`, and a call of `@set` fills it.
; insert-allocations applied @on_one_path: Freed `%t` after `%x = load i32, ptr %t`: no pointer into it is live from there on.
; insert-allocations missed @on_one_path: `%t` is not freed on a path through `call void @unknown(ptr %t)`, which may keep it.
; insert-allocations applied @by_its_kernel_but_not_by_a_borrower: `%hoarded` now comes from `malloc`, and a call of `@hoards` fills it.
; insert-allocations applied @by_its_kernel_but_not_by_a_borrower: `%lent` now comes from `malloc`, and a call of `@set` fills it.
; insert-allocations applied @by_its_kernel_but_not_by_a_borrower: `%given` now comes from `malloc`, and a call of `@set` fills it.
; insert-allocations applied @by_its_kernel_but_not_by_a_borrower: Freed `%lent` after `call void @looks(ptr %lent)`: no pointer into it is live from there on.
; insert-allocations missed @by_its_kernel_but_not_by_a_borrower: `%hoarded` is not freed on a path through `call void @hoards(ptr %hoarded)`, which may keep it.
; insert-allocations missed @by_its_kernel_but_not_by_a_borrower: `%given` is not freed on a path through `call void @may_free(ptr %given)`, which may keep it.
; insert-allocations applied @one_of_two_is_returned: `%a` now comes from `malloc`, and a call of `@set` fills it.
; insert-allocations applied @one_of_two_is_returned: `%b` now comes from `malloc`, and a call of `@set` fills it.
; insert-allocations applied @one_of_two_is_returned: Freed `%a` after `%chosen = select i1 %c, ptr %a, ptr %half`: no pointer into it is live from there on.
; insert-allocations applied @one_of_two_is_returned: Freed `%b` after `%chosen = select i1 %c, ptr %a, ptr %half`: no pointer into it is live from there on.
; insert-allocations missed @one_of_two_is_returned: `%chosen` is not freed on a path through `ret ptr %chosen`, which returns it.
; @kept = global ptr null
;
; declare ptr @irstep.kernel(ptr, i64, ...)
;
; declare void @unknown(ptr)
;
; declare void @looks(ptr captures(none)) nofree
;
; declare void @may_free(ptr captures(none))
;
; define void @set(ptr %out) {
;   store i64 1, ptr %out
;   ret void
; }
;
; define void @hoards(ptr %out) {
;   store ptr %out, ptr @kept
;   ret void
; }
;
; define i32 @on_one_path(i1 %c) {
; entry:
;   %t = call ptr @malloc(i64 8)
;   call void @set(ptr %t)
;   br i1 %c, label %give, label %join
;
; give:
;   call void @unknown(ptr %t)
;   br label %join
;
; join:
;   %t.owned.0 = phi ptr [ %t, %entry ], [ null, %give ]
;   %x = load i32, ptr %t
;   call void @free(ptr %t.owned.0)
;   ret i32 %x
; }
;
; define void @by_its_kernel_but_not_by_a_borrower() {
;   %hoarded = call ptr @malloc(i64 8)
;   call void @hoards(ptr %hoarded)
;   %lent = call ptr @malloc(i64 8)
;   call void @set(ptr %lent)
;   call void @looks(ptr %lent)
;   call void @free(ptr %lent)
;   %given = call ptr @malloc(i64 8)
;   call void @set(ptr %given)
;   call void @may_free(ptr %given)
;   ret void
; }
;
; define ptr @one_of_two_is_returned(i1 %c) {
;   %a = call ptr @malloc(i64 8)
;   call void @set(ptr %a)
;   %b = call ptr @malloc(i64 8)
;   call void @set(ptr %b)
;   %half = getelementptr i8, ptr %b, i64 4
;   %1 = freeze i1 %c
;   %chosen.owned = select i1 %1, ptr %a, ptr %b
;   %chosen = select i1 %1, ptr %a, ptr %half
;   %2 = icmp eq ptr %a, %chosen.owned
;   %3 = select i1 %2, ptr null, ptr %a
;   %4 = icmp eq ptr %b, %chosen.owned
;   %5 = select i1 %4, ptr null, ptr %b
;   call void @free(ptr %3)
;   call void @free(ptr %5)
;   ret ptr %chosen
; }
;
; declare ptr @malloc(i64)
;
; declare void @free(ptr)
