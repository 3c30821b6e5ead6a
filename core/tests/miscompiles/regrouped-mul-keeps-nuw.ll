; Rebuilds the kind of mistake in a public LLVM bug report.
; Two constant factors in a loop are combined, and the first multiply keeps its nuw.
; Difference: poison
; Input: base = 2: @src returns -60, @tgt returns poison (2 * 244 does not fit in 8 unsigned bits).

define i8 @src(i8 noundef %base) {
top:
  br label %again
again:
  %k = phi i8 [ 0, %top ], [ %k.up, %again ]
  %total = phi i8 [ 0, %top ], [ %total.up, %again ]
  %item = add i8 %base, %k
  %quad = mul nuw i8 %item, 4
  %term = mul i8 %quad, -3
  %total.up = add i8 %total, %term
  %k.up = add i8 %k, 1
  %more = icmp ult i8 %k.up, 2
  br i1 %more, label %again, label %done
done:
  ret i8 %total.up
}

define i8 @tgt(i8 noundef %base) {
top:
  br label %again
again:
  %k = phi i8 [ 0, %top ], [ %k.up, %again ]
  %total = phi i8 [ 0, %top ], [ %total.up, %again ]
  %item = add i8 %base, %k
  %term = mul nuw i8 %item, -12
  %total.up = add i8 %total, %term
  %k.up = add i8 %k, 1
  %more = icmp ult i8 %k.up, 2
  br i1 %more, label %again, label %done
done:
  ret i8 %total.up
}
