; Rebuilds the kind of mistake in a public LLVM bug report.
; One side of an and is known from the previous branch, and the whole and is taken as true.
; Difference: value
; Input: tag = 4, weight = 0: @src returns 11, @tgt returns 77.

define i16 @src(i8 noundef %tag, i16 noundef %weight) {
top:
  %other = icmp ne i8 %tag, 4
  br i1 %other, label %refuse, label %look
look:
  %same = icmp eq i8 %tag, 4
  %heavy = icmp ugt i16 %weight, 500
  %both = and i1 %same, %heavy
  br i1 %both, label %accept, label %refuse
accept:
  ret i16 77
refuse:
  ret i16 11
}

define i16 @tgt(i8 noundef %tag, i16 noundef %weight) {
  %other = icmp ne i8 %tag, 4
  %verdict = select i1 %other, i16 11, i16 77
  ret i16 %verdict
}
