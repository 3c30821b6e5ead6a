; passes: insert-allocations
declare ptr @irstep.kernel(ptr, i64, ...)

define void @splat(ptr %out, i32 %x) {
  store i32 %x, ptr %out
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %x, ptr %second
  ret void
}

; The last use in listing order runs three times, through a derived pointer.
define i32 @used_in_loop() {
entry:
  %t = call ptr (ptr, i64, ...) @irstep.kernel(ptr @splat, i64 8, i32 10)
  %view = getelementptr i32, ptr %t, i64 1
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %view
  %next = add i32 %sum, %x
  %more = icmp slt i32 %next, 30
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; Only one path uses the buffer; the other must free it too.
define i32 @used_on_one_path(i1 %c) {
entry:
  %t = call ptr (ptr, i64, ...) @irstep.kernel(ptr @splat, i64 8, i32 12)
  br i1 %c, label %use, label %join
use:
  %x = load i32, ptr %t
  br label %join
join:
  %r = phi i32 [ %x, %use ], [ 0, %entry ]
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @used_in_loop()
  %b = call i32 @used_on_one_path(i1 true)
  %c = call i32 @used_on_one_path(i1 false)
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}
; ---- expected ----
; insert-allocations applied @used_in_loop: `%t` now comes from `malloc`, and a call of `@splat` fills it.
; insert-allocations applied @used_in_loop: Freed `%t` on the edge from `loop` to `done`: it is live before that edge, and not behind it.
; insert-allocations applied @used_on_one_path: `%t` now comes from `malloc`, and a call of `@splat` fills it.
; insert-allocations applied @used_on_one_path: Freed `%t` after `%x = load i32, ptr %t`: no pointer into it is live from there on.
; insert-allocations applied @used_on_one_path: Freed `%t` on the edge from `entry` to `join`: it is live before that edge, and not behind it.
; declare ptr @irstep.kernel(ptr, i64, ...)
;
; define void @splat(ptr %out, i32 %x) {
;   store i32 %x, ptr %out
;   %second = getelementptr i32, ptr %out, i64 1
;   store i32 %x, ptr %second
;   ret void
; }
;
; define i32 @used_in_loop() {
; entry:
;   %t = call ptr @malloc(i64 8)
;   call void @splat(ptr %t, i32 10)
;   %view = getelementptr i32, ptr %t, i64 1
;   br label %loop
;
; loop:
;   %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
;   %x = load i32, ptr %view
;   %next = add i32 %sum, %x
;   %more = icmp slt i32 %next, 30
;   br i1 %more, label %loop, label %done
;
; done:
;   call void @free(ptr %t)
;   ret i32 %next
; }
;
; define i32 @used_on_one_path(i1 %c) {
; entry:
;   %t = call ptr @malloc(i64 8)
;   call void @splat(ptr %t, i32 12)
;   br i1 %c, label %use, label %entry.0
;
; entry.0:
;   call void @free(ptr %t)
;   br label %join
;
; use:
;   %x = load i32, ptr %t
;   call void @free(ptr %t)
;   br label %join
;
; join:
;   %r = phi i32 [ %x, %use ], [ 0, %entry.0 ]
;   ret i32 %r
; }
;
; define i32 @main() {
;   %a = call i32 @used_in_loop()
;   %b = call i32 @used_on_one_path(i1 true)
;   %c = call i32 @used_on_one_path(i1 false)
;   %ab = add i32 %a, %b
;   %r = add i32 %ab, %c
;   ret i32 %r
; }
;
; declare ptr @malloc(i64)
;
; declare void @free(ptr)
