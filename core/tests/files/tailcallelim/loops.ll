; passes: tailcallelim
define i32 @gcd(i32 %a, i32 %b) {
entry:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %exit, label %again
again:
  %rest = urem i32 %a, %b
  %inner = call i32 @gcd(i32 %b, i32 %rest)
  br label %exit
exit:
  %result = phi i32 [ %a, %entry ], [ %inner, %again ]
  ret i32 %result
}

define i32 @power(i32 %base, i8 %n) {
entry:
  %done = icmp eq i8 %n, 0
  br i1 %done, label %one, label %again
again:
  %less = sub i8 %n, 1
  %inner = call i32 @power(i32 %base, i8 %less)
  %product = mul nsw i32 %base, %inner
  ret i32 %product
one:
  ret i32 1
}
; ---- expected ----
; tailcallelim applied @gcd: `%inner = call i32 @gcd(i32 %b, i32 %rest)` became a jump to the start: nothing is left to do after it.
; tailcallelim applied @power: `%inner = call i32 @power(i32 %base, i8 %less)` became a jump to the start: only `%product = mul nsw i32 %base, %inner` follows, and an accumulator can do that beforehand.
; define i32 @gcd(i32 %a, i32 %b) {
; entry.0:
;   br label %entry
;
; entry:
;   %a.0 = phi i32 [ %a, %entry.0 ], [ %b.0, %again ]
;   %b.0 = phi i32 [ %b, %entry.0 ], [ %rest, %again ]
;   %done = icmp eq i32 %b.0, 0
;   br i1 %done, label %exit, label %again
;
; again:
;   %rest = urem i32 %a.0, %b.0
;   br label %entry
;
; exit:
;   %result = phi i32 [ %a.0, %entry ]
;   ret i32 %result
; }
;
; define i32 @power(i32 %base, i8 %n) {
; entry.0:
;   br label %entry
;
; entry:
;   %n.0 = phi i8 [ %n, %entry.0 ], [ %less, %again ]
;   %accumulator = phi i32 [ 1, %entry.0 ], [ %product, %again ]
;   %done = icmp eq i8 %n.0, 0
;   br i1 %done, label %one, label %again
;
; again:
;   %less = sub i8 %n.0, 1
;   %product = mul i32 %accumulator, %base
;   br label %entry
;
; one:
;   %0 = mul i32 %accumulator, 1
;   ret i32 %0
; }
