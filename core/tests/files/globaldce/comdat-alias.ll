; passes: globaldce
; An alias belongs to the comdat of what it names, through other aliases too.
@third = linkonce_odr alias i32 (), ptr @second
$group = comdat any
@second = linkonce_odr alias i32 (), ptr @first
define linkonce_odr i32 @first() comdat($group) {
  ret i32 7
}
define i32 @one() {
  %r = call i32 @first()
  ret i32 %r
}
; ---- expected ----
; globaldce missed @first: `@first` stays: `@one` needs it.
; $group = comdat any
;
; @third = linkonce_odr alias i32 (), ptr @second
; @second = linkonce_odr alias i32 (), ptr @first
;
; define linkonce_odr i32 @first() comdat($group) {
;   ret i32 7
; }
;
; define i32 @one() {
;   %r = call i32 @first()
;   ret i32 %r
; }
