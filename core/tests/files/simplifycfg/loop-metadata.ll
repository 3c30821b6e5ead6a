; passes: simplifycfg
; The inner loop must end. The outer one need not, so the promise cannot pass to it.
define void @spin(i1 %again) {
entry:
  br label %inner
inner:
  br i1 %again, label %inner, label %outer.latch, !llvm.loop !0
outer.latch:
  br label %inner
}

define void @count(ptr %p) {
entry:
  br label %loop
loop:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit, !llvm.loop !2
exit:
  br label %end
end:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
; ---- expected ----
; simplifycfg applied @spin: Removed `outer.latch`: it only jumps to `inner`, so its predecessors go there directly.
; simplifycfg applied @spin: The branch in `inner` loses its `!llvm.loop`: it now also closes the loop at `inner`.
; simplifycfg applied @spin: Every edge from `inner` leads to `inner`, so the condition does not matter.
; simplifycfg applied @count: Merged `end` into `exit`, its only predecessor.
; define void @spin(i1 %again) {
; entry:
;   br label %inner
;
; inner:
;   br label %inner
; }
;
; define void @count(ptr %p) {
; entry:
;   br label %loop
;
; loop:
;   %again = load volatile i1, ptr %p
;   br i1 %again, label %loop, label %exit, !llvm.loop !2
;
; exit:
;   ret void
; }
;
; !0 = distinct !{!0, !1}
; !1 = !{!"llvm.loop.mustprogress"}
; !2 = distinct !{!2, !1}
