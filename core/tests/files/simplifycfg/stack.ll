; passes: simplifycfg
declare void @deeper()
define void @slot_after_a_call() {
entry:
  call void @deeper()
  br label %later
later:
  %large = alloca [100000 x i8]
  ret void
}
; ---- expected ----
; simplifycfg missed @slot_after_a_call: `later` is not merged into `entry`: its slots would take stack space during the calls there.
; declare void @deeper()
;
; define void @slot_after_a_call() {
; entry:
;   call void @deeper()
;   br label %later
;
; later:
;   %large = alloca [100000 x i8]
;   ret void
; }
