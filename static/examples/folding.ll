define void @fold(i8 %x, double %f) {
entry:
  ; 127 + 1 wraps, unless nsw forbids it.
  %wrap = add i8 127, 1
  %poison = add nsw i8 127, 1
  ; These hold for every integer.
  %same = mul i8 %x, 1
  %zero = xor i8 %x, %x
  call void @ints(i8 %wrap, i8 %poison)
  call void @ints(i8 %same, i8 %zero)
  ; -0.0 + 0.0 is 0.0, so only the
  ; second of these is always %f.
  %plus = fadd double %f, 0.0
  %minus = fadd double %f, -0.0
  call void @reals(double %plus, double %minus)
  ; NaN * 0.0 is NaN, as is 0.0 / 0.0.
  %times = fmul double %f, 0.0
  %nan = fdiv double 0.0, 0.0
  call void @reals(double %times, double %nan)
  ret void
}

declare void @ints(i8, i8)
declare void @reals(double, double)
