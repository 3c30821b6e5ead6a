; The calls pass other types than `@scale` takes, which is undefined until they are converted.
define double @area(i16 %side, i1 %is_square) {
entry:
  %is_empty = icmp eq i16 %side, 0
  br i1 %is_empty, label %none, label %some
some:
  %square = call double @scale(i16 %side, i16 %side)
  %extra = call double @scale(i1 %is_square, i16 %side)
  %sum = fadd double %square, %extra
  ret double %sum
none:
  ret double 0.0
}

define double @scale(i64 %count, double %length) {
  %factor = sitofp i64 %count to double
  %product = fmul double %factor, %length
  ret double %product
}
