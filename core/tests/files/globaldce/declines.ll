; passes: globaldce
$pair = comdat any
@llvm.used = appending global [1 x ptr] [ptr @marked], section "llvm.metadata"
@other_name = alias void (), ptr @aliased

define internal void @marked() {
  ret void
}

define internal void @aliased() {
  ret void
}

define internal i32 @personality(...) {
  ret i32 0
}

define linkonce_odr void @pair() comdat {
  ret void
}

define linkonce_odr void @fellow() comdat($pair) {
  ret void
}

define void @entry() personality ptr @personality {
  call void @pair()
  ret void
}
; ---- expected ----
; globaldce missed @marked: `@marked` stays: `@llvm.used` needs it.
; globaldce missed @aliased: `@aliased` stays: `@other_name` needs it.
; globaldce missed @personality: `@personality` stays: `@entry` needs it.
; globaldce missed @pair: `@pair` stays: `@entry` needs it.
; globaldce missed @fellow: `@fellow` stays: `@pair` needs it.
; $pair = comdat any
;
; @llvm.used = appending global [1 x ptr] [ptr @marked], section "llvm.metadata"
; @other_name = alias void (), ptr @aliased
;
; define internal void @marked() {
;   ret void
; }
;
; define internal void @aliased() {
;   ret void
; }
;
; define internal i32 @personality(...) {
;   ret i32 0
; }
;
; define linkonce_odr void @pair() comdat {
;   ret void
; }
;
; define linkonce_odr void @fellow() comdat($pair) {
;   ret void
; }
;
; define void @entry() personality ptr @personality {
;   call void @pair()
;   ret void
; }
