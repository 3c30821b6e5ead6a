; passes: loop-unroll
define void @long() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, 100
  br i1 %go, label %body, label %exit
body:
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

; The counter steps over the bound and wraps.
define void @wraps() {
entry:
  br label %head
head:
  %i = phi i32 [ 2147483645, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, 2147483647
  br i1 %go, label %body, label %exit
body:
  %next = add i32 %i, 3
  br label %head
exit:
  ret void
}
; ---- expected ----
; loop-unroll missed @long: The loop at `head` is left alone: it runs 100 times, and the limit is 8.
; loop-unroll missed @wraps: The loop at `head` is left alone: its trip count is not a known constant.
; define void @long() {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, 100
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
; define void @wraps() {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 2147483645, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, 2147483647
;   br i1 %go, label %body, label %exit
;
; body:
;   %next = add i32 %i, 3
;   br label %head
;
; exit:
;   ret void
; }
