; passes: instcombine
declare void @use(...)

define void @arithmetic(i8 %x, i8 %y) {
  %left = add nsw i8 3, %x
  %joined = sub nsw i8 %left, 1
  %near = add nsw i8 %y, 100
  %wraps = add nsw i8 %near, 100
  %lowest = sub nsw i8 %x, -128
  %minus = sub i8 0, %y
  %difference = add i8 %x, %minus
  %times = mul nsw i8 %x, 4
  %twice = shl i8 %times, 1
  %sign = mul nsw i8 %x, -128
  %half = udiv i8 %x, 2
  %even = sdiv exact i8 %x, 2
  %low = urem i8 %x, 8
  call void (...) @use(i8 %joined, i8 %wraps, i8 %lowest, i8 %difference, i8 %twice, i8 %sign)
  call void (...) @use(i8 %half, i8 %even, i8 %low)
  ret void
}

define i32 @conditions(i8 %x, i1 %c) {
entry:
  %short = zext i8 %x to i16
  %int = sext i16 %short to i32
  %next = add nsw i32 %int, 1
  %byte = trunc i32 %next to i8
  %is_seven = icmp eq i8 %byte, 7
  %small = icmp slt i32 %int, 200
  %flag = zext i1 %small to i32
  %large = icmp eq i32 %flag, 0
  call void (...) @use(i1 %is_seven, i1 %large)
  %not = xor i1 %c, true
  br i1 %not, label %no, label %yes
yes:
  %one = select i1 %large, i32 1, i32 0
  ret i32 %one
no:
  ret i32 0
}
; ---- expected ----
; instcombine applied @arithmetic: Rewrote `%left = add nsw i8 3, %x` by the rule `constant-right`: with the constant on the right, other rules need one form only.
; instcombine applied @arithmetic: Rewrote `%joined = sub nsw i8 %left, 1` by the rule `subtract-constant`: x - c is x + (-c).
; instcombine applied @arithmetic: Rewrote `%wraps = add nsw i8 %near, 100` by the rule `reassociate`: (x op a) op b is x op (a op b), and a op b is constant.
; instcombine applied @arithmetic: Rewrote `%lowest = sub nsw i8 %x, -128` by the rule `subtract-constant`: x - c is x + (-c).
; instcombine applied @arithmetic: Rewrote `%difference = add i8 %x, %minus` by the rule `add-negation`: x + (0 - y) is x - y, and x - (0 - y) is x + y.
; instcombine applied @arithmetic: Rewrote `%times = mul nsw i8 %x, 4` by the rule `multiply-to-shift`: multiplying by 2^k shifts left by k.
; instcombine applied @arithmetic: Rewrote `%twice = shl i8 %times, 1` by the rule `shift-twice`: two shifts the same way add up.
; instcombine applied @arithmetic: Rewrote `%sign = mul nsw i8 %x, -128` by the rule `multiply-to-shift`: multiplying by 2^k shifts left by k.
; instcombine applied @arithmetic: Rewrote `%half = udiv i8 %x, 2` by the rule `divide-to-shift`: an unsigned or exact division by 2^k shifts right by k.
; instcombine applied @arithmetic: Rewrote `%even = sdiv exact i8 %x, 2` by the rule `divide-to-shift`: an unsigned or exact division by 2^k shifts right by k.
; instcombine applied @arithmetic: Rewrote `%low = urem i8 %x, 8` by the rule `remainder-to-mask`: the unsigned remainder by 2^k is the low k bits.
; instcombine applied @arithmetic: Rewrote `%joined = sub nsw i8 %left, 1` by the rule `reassociate`: (x op a) op b is x op (a op b), and a op b is constant.
; instcombine applied @arithmetic: Removed `%near`: nothing uses it.
; instcombine applied @arithmetic: Removed `%minus`: nothing uses it.
; instcombine applied @arithmetic: Removed `%times`: nothing uses it.
; instcombine applied @arithmetic: Removed `%left`: nothing uses it.
; instcombine applied @conditions: Rewrote `%int = sext i16 %short to i32` by the rule `cast-twice`: one cast does the work of both.
; instcombine applied @conditions: Rewrote `%byte = trunc i32 %next to i8` by the rule `narrow-arithmetic`: the low bits of the result depend only on the low bits.
; instcombine applied @conditions: Rewrote `%is_seven = icmp eq i8 %byte, 7` by the rule `compare-difference`: adding or flipping the same on both sides keeps equality.
; instcombine applied @conditions: Rewrote `%small = icmp slt i32 %int, 200` by the rule `narrow-compare`: extending a number does not change how it compares.
; instcombine applied @conditions: Rewrote `%large = icmp eq i32 %flag, 0` by the rule `narrow-compare`: extending a number does not change how it compares.
; instcombine applied @conditions: Rewrote `br i1 %not, label %no, label %yes` by the rule `swap-on-not`: exchanging the two choices undoes the `not`.
; instcombine applied @conditions: Rewrote `%one = select i1 %large, i32 1, i32 0` by the rule `select-to-extend`: choosing 1 or -1 against 0 extends the condition.
; instcombine applied @conditions: Removed `%short`: nothing uses it.
; instcombine applied @conditions: Removed `%byte`: nothing uses it.
; instcombine applied @conditions: Removed `%next`: nothing uses it.
; instcombine applied @conditions: Rewrote `%large = icmp eq i32 %flag, 0` by the rule `compare-to-not`: a condition is false if its opposite is true.
; instcombine applied @conditions: Removed `%flag`: nothing uses it.
; instcombine applied @conditions: Removed `%not`: nothing uses it.
; instcombine applied @conditions: Removed `%int`: nothing uses it.
; instcombine applied @conditions: Rewrote `%large = icmp eq i32 %flag, 0` by the rule `invert-compare`: the opposite of a comparison is a comparison.
; instcombine applied @conditions: Removed `%small`: nothing uses it.
; declare void @use(...)
;
; define void @arithmetic(i8 %x, i8 %y) {
;   %joined = add nsw i8 %x, 2
;   %wraps = add i8 %y, -56
;   %lowest = add i8 %x, -128
;   %difference = sub i8 %x, %y
;   %twice = shl i8 %x, 3
;   %sign = shl i8 %x, 7
;   %half = lshr i8 %x, 1
;   %even = ashr exact i8 %x, 1
;   %low = and i8 %x, 7
;   call void (...) @use(i8 %joined, i8 %wraps, i8 %lowest, i8 %difference, i8 %twice, i8 %sign)
;   call void (...) @use(i8 %half, i8 %even, i8 %low)
;   ret void
; }
;
; define i32 @conditions(i8 %x, i1 %c) {
; entry:
;   %is_seven = icmp eq i8 %x, 6
;   %large = icmp uge i8 %x, -56
;   call void (...) @use(i1 %is_seven, i1 %large)
;   br i1 %c, label %yes, label %no
;
; yes:
;   %one = zext i1 %large to i32
;   ret i32 %one
;
; no:
;   ret i32 0
; }
