; passes: simplifycfg
; Only one arm can go: the phi needs two different predecessors.
define i32 @diamond(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ 1, %left ], [ 2, %right ]
  ret i32 %r
}

; The outer phi takes over the inner one's entries, the parallel ones too.
define i32 @nested(i32 %n, i1 %c) {
entry:
  br i1 %c, label %pick, label %outer
pick:
  switch i32 %n, label %work [ i32 0, label %inner
                               i32 1, label %inner ]
work:
  call void @effect()
  br label %inner
inner:
  %x = phi i32 [ 1, %pick ], [ 1, %pick ], [ 2, %work ]
  br label %outer
outer:
  %r = phi i32 [ %x, %inner ], [ 3, %entry ]
  ret i32 %r
}

; %x is used inside the loop, so its block stays.
define i32 @preheader(i1 %c) {
entry:
  br i1 %c, label %work, label %before
work:
  call void @effect()
  br label %before
before:
  %x = phi i32 [ 1, %entry ], [ 2, %work ]
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %next = add i32 %i, %x
  %more = icmp slt i32 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define void @endless() {
entry:
  br label %a
a:
  br label %b
b:
  br label %a
}
declare void @effect()
; ---- expected ----
; simplifycfg applied @diamond: Removed `left`: it only jumps to `join`, so its predecessors go there directly.
; simplifycfg missed @diamond: `right` only jumps to `join`, but it stays: without it, `%r` would have to be both `2` and `1` when control comes from `entry`.
; simplifycfg applied @nested: Removed `inner`: it only jumps to `outer`, so its predecessors go there directly.
; simplifycfg missed @preheader: `before` only jumps to `loop`, but it stays: its phi `%x` is needed beyond that edge.
; simplifycfg applied @endless: Merged `b` into `a`, its only predecessor.
; define i32 @diamond(i1 %c) {
; entry:
;   br i1 %c, label %join, label %right
;
; right:
;   br label %join
;
; join:
;   %r = phi i32 [ 2, %right ], [ 1, %entry ]
;   ret i32 %r
; }
;
; define i32 @nested(i32 %n, i1 %c) {
; entry:
;   br i1 %c, label %pick, label %outer
;
; pick:
;   switch i32 %n, label %work [
;     i32 0, label %outer
;     i32 1, label %outer
;   ]
;
; work:
;   call void @effect()
;   br label %outer
;
; outer:
;   %r = phi i32 [ 3, %entry ], [ 1, %pick ], [ 1, %pick ], [ 2, %work ]
;   ret i32 %r
; }
;
; define i32 @preheader(i1 %c) {
; entry:
;   br i1 %c, label %work, label %before
;
; work:
;   call void @effect()
;   br label %before
;
; before:
;   %x = phi i32 [ 1, %entry ], [ 2, %work ]
;   br label %loop
;
; loop:
;   %i = phi i32 [ 0, %before ], [ %next, %loop ]
;   %next = add i32 %i, %x
;   %more = icmp slt i32 %next, 9
;   br i1 %more, label %loop, label %exit
;
; exit:
;   ret i32 %next
; }
;
; define void @endless() {
; entry:
;   br label %a
;
; a:
;   br label %a
; }
;
; declare void @effect()
