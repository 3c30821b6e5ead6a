; passes: loop-deletion
define void @unused(i32 %n, ptr %p) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %v = load i32, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

define i32 @counts() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, 100
  br i1 %go, label %body, label %exit
body:
  %next = add i32 %i, 7
  br label %head
exit:
  ret i32 %i
}
; ---- expected ----
; lcssa applied @counts: `%i` is used after the loop at `head`, and now leaves it through `%i.lcssa`.
; loop-deletion applied @unused: Removed the loop at `head`: it has no effect, and its counter `%i` shows that it ends.
; loop-deletion applied @counts: Removed the loop at `head`: it has no effect, and its counter `%i` shows that it ends.
; define void @unused(i32 %n, ptr %p) {
; entry:
;   br label %exit
;
; exit:
;   ret void
; }
;
; define i32 @counts() {
; entry:
;   br label %exit
;
; exit:
;   %i.lcssa = phi i32 [ 105, %entry ]
;   ret i32 %i.lcssa
; }
