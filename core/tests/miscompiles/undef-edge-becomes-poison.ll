; Rebuilds the kind of mistake in a public LLVM bug report.
; An undef phi input is replaced by another input, which can be poison. Needs undef to be modelled.
; Difference: poison
; Input: mode = 3, n = 127: @src returns 0 (undef and 0), @tgt returns poison.

define i8 @src(i8 noundef %mode, i8 noundef %n) {
top:
  %next = add nsw i8 %n, 1
  switch i8 %mode, label %join [ i8 5, label %step
                                 i8 6, label %fixed ]
step:
  br label %join
fixed:
  br label %join
join:
  %got = phi i8 [ undef, %top ], [ %next, %step ], [ 40, %fixed ]
  %keep = xor i8 %n, 127
  %out = and i8 %got, %keep
  ret i8 %out
}

define i8 @tgt(i8 noundef %mode, i8 noundef %n) {
  %next = add nsw i8 %n, 1
  %is.fixed = icmp eq i8 %mode, 6
  %got = select i1 %is.fixed, i8 40, i8 %next
  %keep = xor i8 %n, 127
  %out = and i8 %got, %keep
  ret i8 %out
}
