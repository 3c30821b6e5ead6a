; passes: explicit-coercions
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
; ---- expected ----
; explicit-coercions applied @area: `%side.i64` converts `%side` to `i64`, which `@scale` takes.
; explicit-coercions applied @area: `%side.double` converts `%side` to `double`, which `@scale` takes.
; explicit-coercions applied @area: `%is_square.i64` converts `%is_square` to `i64`, which `@scale` takes.
; define double @area(i16 %side, i1 %is_square) {
; entry:
;   %is_square.i64 = zext i1 %is_square to i64
;   %side.double = sitofp i16 %side to double
;   %side.i64 = sext i16 %side to i64
;   %is_empty = icmp eq i16 %side, 0
;   br i1 %is_empty, label %none, label %some
;
; some:
;   %square = call double @scale(i64 %side.i64, double %side.double)
;   %extra = call double @scale(i64 %is_square.i64, double %side.double)
;   %sum = fadd double %square, %extra
;   ret double %sum
;
; none:
;   ret double 0.000000e+00
; }
;
; define double @scale(i64 %count, double %length) {
;   %factor = sitofp i64 %count to double
;   %product = fmul double %factor, %length
;   ret double %product
; }
