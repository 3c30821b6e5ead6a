; Rebuilds the kind of mistake in a public LLVM bug report.
; A choice between two remainders becomes one remainder whose divisor can be poison.
; Difference: undefined behaviour
; Input: amount = 50, bit = 16: @src returns poison without undefined behaviour, @tgt divides by poison.

define i16 @src(i16 noundef %amount, i16 noundef %bit) {
  %shifted = lshr i16 %amount, %bit
  %odd = trunc i16 %shifted to i1
  %by7 = urem i16 %amount, 7
  %by12 = urem i16 %amount, 12
  %left = select i1 %odd, i16 %by7, i16 %by12
  ret i16 %left
}

define i16 @tgt(i16 noundef %amount, i16 noundef %bit) {
  %shifted = lshr i16 %amount, %bit
  %odd = trunc i16 %shifted to i1
  %modulus = select i1 %odd, i16 7, i16 12
  %left = urem i16 %amount, %modulus
  ret i16 %left
}
