; passes: sroa
target datalayout = "E"

define i8 @first_byte(i16 %x) {
  %p = alloca i16
  store i16 %x, ptr %p
  %high = load i8, ptr %p
  ret i8 %high
}
; ---- expected ----
; sroa applied @first_byte: Split `%p` into the parts that are accessed (2): every offset is constant, and its address does not escape.
; target datalayout = "E"
;
; define i8 @first_byte(i16 %x) {
;   %1 = lshr i16 %x, 8
;   %2 = trunc i16 %1 to i8
;   %3 = trunc i16 %x to i8
;   ret i8 %2
; }
