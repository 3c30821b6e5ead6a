; Rebuilds the kind of mistake in a public LLVM bug report.
; Moving the minimum integer across an inequality overflows, and the false fact decides a later comparison.
; Difference: value
; Input: pos = 5: @src returns 2, @tgt returns 1.

define i8 @src(i8 noundef %pos) {
top:
  %usable = icmp sgt i8 %pos, -1
  br i1 %usable, label %shift, label %skip
shift:
  %moved = add nsw i8 %pos, -128
  %under = icmp slt i8 %moved, 1
  br i1 %under, label %decide, label %skip
decide:
  %tiny = icmp slt i8 %pos, 3
  %code = select i1 %tiny, i8 1, i8 2
  ret i8 %code
skip:
  ret i8 0
}

define i8 @tgt(i8 noundef %pos) {
top:
  %usable = icmp sgt i8 %pos, -1
  br i1 %usable, label %shift, label %skip
shift:
  %moved = add nsw i8 %pos, -128
  %under = icmp slt i8 %moved, 1
  br i1 %under, label %decide, label %skip
decide:
  ret i8 1
skip:
  ret i8 0
}
