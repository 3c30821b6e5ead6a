; passes: loop-reduce
define void @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %square = mul i32 %i, %i
  call void @use(i32 %square)
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

declare void @use(i32)
; ---- expected ----
; loop-reduce missed @f: `%square` scales the induction variable `%i`, but by `%i`, which is computed in the loop.
; define void @f(i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %square = mul i32 %i, %i
;   call void @use(i32 %square)
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; declare void @use(i32)
