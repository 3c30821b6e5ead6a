; passes: loop-deletion
; It never ends if %n is the largest i32.
define void @endless(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp sle i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

define i32 @result(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %i
}

define void @effect(i32 %n, ptr %p) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  store i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}
; ---- expected ----
; lcssa applied @result: `%i` is used after the loop at `head`, and now leaves it through `%i.lcssa`.
; loop-deletion missed @endless: The loop at `head` is left alone: no counter shows that it ends.
; loop-deletion missed @result: The loop at `head` is left alone: `%i` is used after it.
; loop-deletion missed @effect: The loop at `head` is left alone: `store i32 %i, ptr %p` has an effect.
; define void @endless(i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp sle i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %next = add i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; define i32 @result(i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   %i.lcssa = phi i32 [ %i, %head ]
;   ret i32 %i.lcssa
; }
;
; define void @effect(i32 %n, ptr %p) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   store i32 %i, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
