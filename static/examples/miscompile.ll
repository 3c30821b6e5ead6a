; A step from @src to @tgt, as in a
; bug report. It negates a choice
; between v and -v by swapping them.
; Is that right for every v?

define i16 @src(i1 noundef %flip, i16 noundef %v) {
entry:
  %minus = sub nsw i16 0, %v
  %chosen = select i1 %flip, i16 %minus, i16 %v
  %out = mul i16 %chosen, -1
  ret i16 %out
}

define i16 @tgt(i1 noundef %flip, i16 noundef %v) {
entry:
  %minus = sub nsw i16 0, %v
  %out = select i1 %flip, i16 %v, i16 %minus
  ret i16 %out
}
