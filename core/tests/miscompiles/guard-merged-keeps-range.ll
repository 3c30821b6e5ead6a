; Rebuilds the kind of mistake in a public LLVM bug report.
; Two tests become one, but the range promise was only true behind the first test.
; Difference: poison
; Input: mask = 0: @src returns true, @tgt returns poison.

declare i8 @llvm.ctpop.i8(i8)

define i1 @src(i8 noundef %mask) {
  %ones = call range(i8 1, 9) i8 @llvm.ctpop.i8(i8 %mask)
  %several = icmp ugt i8 %ones, 1
  %empty = icmp eq i8 %mask, 0
  %not.single = select i1 %empty, i1 true, i1 %several
  ret i1 %not.single
}

define i1 @tgt(i8 noundef %mask) {
  %ones = call range(i8 1, 9) i8 @llvm.ctpop.i8(i8 %mask)
  %not.single = icmp ne i8 %ones, 1
  ret i1 %not.single
}
