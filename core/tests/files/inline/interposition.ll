; passes: inline
; Under this flag, only a function that is `dso_local` is sure to be the one that runs.
define dso_local i32 @local() {
  ret i32 1
}
define i32 @once() {
  %l = call i32 @local()
  ret i32 %l
}
define i32 @level() {
  ret i32 1
}

define i32 @twice() {
  %l = call i32 @level()
  %r = mul i32 %l, 2
  ret i32 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
; ---- expected ----
; inline applied @once: Inlined `@local` (size 1): it is small.
; inline missed @twice: `@level` (size 1) is not inlined: the linker or the loader may put another definition in its place.
; define dso_local i32 @local() {
;   ret i32 1
; }
;
; define i32 @once() {
;   ret i32 1
; }
;
; define i32 @level() {
;   ret i32 1
; }
;
; define i32 @twice() {
;   %l = call i32 @level()
;   %r = mul i32 %l, 2
;   ret i32 %r
; }
;
; !llvm.module.flags = !{!0}
;
; !0 = !{i32 1, !"SemanticInterposition", i32 1}
