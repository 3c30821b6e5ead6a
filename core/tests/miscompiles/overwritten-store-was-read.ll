; Rebuilds the kind of mistake in a public LLVM bug report.
; A store is deleted as overwritten although a load in between can read it. The report involves type-based aliasing; this file has no such metadata.
; Difference: value
; Input: out and peek both point to one i16 that holds 0: @src returns 55, @tgt returns 0.

define i16 @src(ptr noundef %out, ptr noundef %peek) {
  store i16 55, ptr %out
  %between = load i16, ptr %peek
  store i16 -7, ptr %out
  ret i16 %between
}

define i16 @tgt(ptr noundef %out, ptr noundef %peek) {
  %between = load i16, ptr %peek
  store i16 -7, ptr %out
  ret i16 %between
}
