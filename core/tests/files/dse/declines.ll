; passes: dse
declare void @may_throw() memory(none)

define i32 @f(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  store i32 2, ptr %p
  call void @may_throw()
  store i32 3, ptr %p
  store i8 4, ptr %p
  store volatile i32 5, ptr %q
  store i32 6, ptr %q
  ret i32 %v
}

; Each iteration writes another element, and the store after the loop only the last.
define i32 @moving() {
entry:
  %array = alloca [2 x i32]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %body ]
  %p = getelementptr i32, ptr %array, i64 %i
  %more = icmp eq i64 %i, 0
  br i1 %more, label %body, label %done
body:
  store i32 1, ptr %p
  br label %loop
done:
  store i32 2, ptr %p
  %first = load i32, ptr %array
  ret i32 %first
}
; ---- expected ----
; dse missed @f: `store i32 1, ptr %p` stays, though the same place is written again: `%v = load i32, ptr %q` may read it first.
; dse missed @f: `store i32 2, ptr %p` stays, though the same place is written again: `call void @may_throw()` may leave the function first.
; dse missed @moving: `store i32 1, ptr %p` stays, though the same place is written again: `br label %loop` goes round a loop first.
; declare void @may_throw() memory(none)
;
; define i32 @f(ptr %p, ptr %q) {
;   store i32 1, ptr %p
;   %v = load i32, ptr %q
;   store i32 2, ptr %p
;   call void @may_throw()
;   store i32 3, ptr %p
;   store i8 4, ptr %p
;   store volatile i32 5, ptr %q
;   store i32 6, ptr %q
;   ret i32 %v
; }
;
; define i32 @moving() {
; entry:
;   %array = alloca [2 x i32]
;   br label %loop
;
; loop:
;   %i = phi i64 [ 0, %entry ], [ 1, %body ]
;   %p = getelementptr i32, ptr %array, i64 %i
;   %more = icmp eq i64 %i, 0
;   br i1 %more, label %body, label %done
;
; body:
;   store i32 1, ptr %p
;   br label %loop
;
; done:
;   store i32 2, ptr %p
;   %first = load i32, ptr %array
;   ret i32 %first
; }
