; passes: loop-rotate
; The two phis trade values, so each must be read before either is written.
define i32 @swap(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = phi i32 [ 1, %entry ], [ %b, %body ]
  %b = phi i32 [ 2, %entry ], [ %a, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @use(i32 %a)
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %b
}

declare void @use(i32)
; ---- expected ----
; lcssa applied @swap: `%b` is used after the loop at `head`, and now leaves it through `%b.lcssa`.
; loop-rotate applied @swap: The test in `head` now runs once in `entry` and then at the end of `body`, so the loop starts at `body`.
; define i32 @swap(i32 %n) {
; entry:
;   %go.0 = icmp slt i32 0, %n
;   br i1 %go.0, label %body, label %exit
;
; body:
;   %i.rot = phi i32 [ 0, %entry ], [ %next, %body ]
;   %a.rot = phi i32 [ 1, %entry ], [ %b.rot, %body ]
;   %b.rot = phi i32 [ 2, %entry ], [ %a.rot, %body ]
;   call void @use(i32 %a.rot)
;   %next = add nsw i32 %i.rot, 1
;   %go = icmp slt i32 %next, %n
;   br i1 %go, label %body, label %exit
;
; exit:
;   %b.lcssa = phi i32 [ %a.rot, %body ], [ 2, %entry ]
;   ret i32 %b.lcssa
; }
;
; declare void @use(i32)
