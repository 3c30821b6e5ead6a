; passes: loop-idiom
define void @__fill_i32(ptr %a, i32 %n, i32 %value) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}
; ---- expected ----
; loop-idiom missed @__fill_i32: The loop at `head` is left alone: the module has a `@__fill_i32` of its own.
; define void @__fill_i32(ptr %a, i32 %n, i32 %value) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %p = getelementptr i32, ptr %a, i32 %i
;   store i32 7, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
