; passes: constfold
define void @integers(i32 %x, i32 %y, i1 %c) {
  %a = add i32 0, %x
  %b = mul i32 %a, 0
  %sum = add i32 %y, %x
  %back = sub i32 %sum, %y
  %negated = sub i32 0, %x
  %wide = zext i1 %c to i32
  %truth = icmp ne i32 %wide, 0
  %never = icmp ugt i32 0, %x
  %same = select i1 %c, i32 %x, i32 %a
  call void (...) @use(i32 %b, i32 %back, i32 %negated, i1 %truth, i1 %never, i32 %same)
  ret void
}

define void @floats(float %x) {
  %keeps_zero = fadd float %x, -0.0
  %loses_sign = fadd float %x, 0.0
  %allowed = fadd nsz float %x, 0.0
  %may_be_nan = fmul float %x, 0.0
  %difference = fsub float %x, %x
  %is_number = fcmp oeq float %x, %x
  %never = fcmp olt float %x, %x
  call void (...) @use(float %keeps_zero, float %loses_sign, float %allowed, float %may_be_nan, float %difference, i1 %is_number, i1 %never)
  ret void
}

; Unreachable code may use itself.
define void @dead() {
  ret void
dead:
  %x = add i32 %x, 0
  br label %dead
}
declare void @use(...)
; ---- expected ----
; constfold applied @integers: Replaced `%a = add i32 0, %x` by `%x`: adding or subtracting 0 changes nothing.
; constfold applied @integers: Replaced `%b = mul i32 %a, 0` by `0`: with an operand of 0, the other does not matter.
; constfold applied @integers: Replaced `%back = sub i32 %sum, %y` by `%x`: it undoes the operation before it.
; constfold applied @integers: Replaced `%truth = icmp ne i32 %wide, 0` by `%c`: it only tests whether that condition is true.
; constfold applied @integers: Replaced `%never = icmp ugt i32 0, %x` by `false`: no number of this type lies beyond the constant.
; constfold applied @integers: Replaced `%same = select i1 %c, i32 %x, i32 %a` by `%x`: both choices are the same value.
; constfold applied @floats: Replaced `%keeps_zero = fadd float %x, -0.000000e+00` by `%x`: adding -0.0 changes no number, not even a zero.
; constfold missed @floats: `%loses_sign = fadd float %x, 0.000000e+00` is not folded: -0.0 would become 0.0, and it lacks `nsz`.
; constfold applied @floats: Replaced `%allowed = fadd nsz float %x, 0.000000e+00` by `%x`: `nsz` says that the sign of a zero does not matter.
; constfold missed @floats: `%may_be_nan = fmul float %x, 0.000000e+00` is not folded: the result may be NaN or -0.0, and it lacks `nnan nsz`.
; constfold missed @floats: `%difference = fsub float %x, %x` is not folded: x - x is NaN for a NaN or an infinity, and it lacks `nnan`.
; constfold missed @floats: `%is_number = fcmp oeq float %x, %x` is not folded: a NaN does not equal itself, and it lacks `nnan`.
; constfold applied @floats: Replaced `%never = fcmp olt float %x, %x` by `false`: it compares a value with itself.
; define void @integers(i32 %x, i32 %y, i1 %c) {
;   %sum = add i32 %y, %x
;   %negated = sub i32 0, %x
;   %wide = zext i1 %c to i32
;   call void (...) @use(i32 0, i32 %x, i32 %negated, i1 %c, i1 false, i32 %x)
;   ret void
; }
;
; define void @floats(float %x) {
;   %loses_sign = fadd float %x, 0.000000e+00
;   %may_be_nan = fmul float %x, 0.000000e+00
;   %difference = fsub float %x, %x
;   %is_number = fcmp oeq float %x, %x
;   call void (...) @use(float %x, float %loses_sign, float %x, float %may_be_nan, float %difference, i1 %is_number, i1 false)
;   ret void
; }
;
; define void @dead() {
;   ret void
;
; dead:
;   %x = add i32 %x, 0
;   br label %dead
; }
;
; declare void @use(...)
