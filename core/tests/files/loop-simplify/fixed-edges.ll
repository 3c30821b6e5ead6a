; passes: loop-simplify
define void @computed(ptr %to) {
entry:
  indirectbr ptr %to, [label %head, label %exit]
head:
  br label %head
exit:
  ret void
}

define void @shared_pad() personality ptr @personality {
entry:
  invoke void @may_throw() to label %head unwind label %pad
head:
  invoke void @may_throw() to label %head unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

declare void @may_throw()
declare i32 @personality(...)
; ---- expected ----
; loop-simplify missed @computed: The loop at `head` is not fully simplified: the edge from `entry` to `head` cannot be redirected.
; loop-simplify applied @shared_pad: `head.preheader` is now the only way into the loop at `head`.
; loop-simplify missed @shared_pad: The loop at `head` is not fully simplified: no block may come before the pad `pad`.
; define void @computed(ptr %to) {
; entry:
;   indirectbr ptr %to, [label %head, label %exit]
;
; head:
;   br label %head
;
; exit:
;   ret void
; }
;
; define void @shared_pad() personality ptr @personality {
; entry:
;   invoke void @may_throw() to label %head.preheader unwind label %pad
;
; head.preheader:
;   br label %head
;
; head:
;   invoke void @may_throw() to label %head unwind label %pad
;
; pad:
;   %e = landingpad { ptr, i32 } cleanup
;   resume { ptr, i32 } %e
; }
;
; declare void @may_throw()
;
; declare i32 @personality(...)
