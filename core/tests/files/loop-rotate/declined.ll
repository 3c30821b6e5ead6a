; passes: loop-rotate
define void @do_while(i1 %again) {
entry:
  br label %head
head:
  br i1 %again, label %head, label %exit
exit:
  ret void
}

define void @convergent(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @barrier()
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

declare void @barrier() convergent
; ---- expected ----
; loop-rotate missed @do_while: The loop at `head` is left alone: it already tests at its end.
; loop-rotate missed @convergent: The loop at `head` is left alone: `call void @barrier()` may not be copied.
; define void @do_while(i1 %again) {
; entry:
;   br label %head
;
; head:
;   br i1 %again, label %head, label %exit
;
; exit:
;   ret void
; }
;
; define void @convergent(i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   call void @barrier()
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; declare void @barrier() convergent
