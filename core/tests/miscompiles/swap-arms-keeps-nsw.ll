; Rebuilds the kind of mistake in a public LLVM bug report.
; Negating a choice between v and -v by exchanging the arms exposes the nsw arm.
; Difference: poison
; Input: v = -32768, flip = false: @src returns -32768, @tgt returns poison.

define i16 @src(i1 noundef %flip, i16 noundef %v) {
  %minus = sub nsw i16 0, %v
  %chosen = select i1 %flip, i16 %minus, i16 %v
  %out = mul i16 %chosen, -1
  ret i16 %out
}

define i16 @tgt(i1 noundef %flip, i16 noundef %v) {
  %minus = sub nsw i16 0, %v
  %out = select i1 %flip, i16 %v, i16 %minus
  ret i16 %out
}
