; passes: simplifycfg
; Of three parallel edges one survives, so the phi keeps one entry for %pick.
define i32 @constant_switch(i1 %c) {
entry:
  br i1 %c, label %pick, label %join
pick:
  call void @effect()
  switch i32 2, label %other [ i32 1, label %join
                               i32 2, label %join
                               i32 3, label %join ]
other:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 1, %pick ], [ 1, %pick ], [ 1, %pick ], [ 2, %other ]
  ret i32 %r
}

define i32 @same_target(i1 %c, i32 %x) {
entry:
  br i1 %c, label %next, label %next, !prof !0
next:
  %y = phi i32 [ %x, %entry ], [ %x, %entry ]
  ret i32 %y
}

@address = global ptr blockaddress(@named, %dead)
define void @named() {
entry:
  ret void
dead:
  call void @effect()
  br label %dead
}
declare void @effect()
!0 = !{!"branch_weights", i32 1, i32 9}
; ---- expected ----
; simplifycfg applied @constant_switch: The branch in `pick` is on `2`, so it always goes to `join`.
; simplifycfg applied @constant_switch: Removed `other`: nothing reaches it.
; simplifycfg applied @same_target: Every edge from `entry` leads to `next`, so the condition does not matter.
; simplifycfg applied @same_target: The phi `%y` is always `%x`, so that takes its place.
; simplifycfg applied @same_target: Merged `next` into `entry`, its only predecessor.
; simplifycfg applied @named: Emptied `dead`: nothing reaches it, but a `blockaddress` names it.
; simplifycfg missed @named: Nothing reaches `dead`, but it stays: a `blockaddress` names it.
; @address = global ptr blockaddress(@named, %dead)
;
; define i32 @constant_switch(i1 %c) {
; entry:
;   br i1 %c, label %pick, label %join
;
; pick:
;   call void @effect()
;   br label %join
;
; join:
;   %r = phi i32 [ 0, %entry ], [ 1, %pick ]
;   ret i32 %r
; }
;
; define i32 @same_target(i1 %c, i32 %x) {
; entry:
;   ret i32 %x
; }
;
; define void @named() {
; entry:
;   ret void
;
; dead:
;   unreachable
; }
;
; declare void @effect()
;
; !0 = !{!"branch_weights", i32 1, i32 9}
