; The multiplication after the call moves into an accumulator.
; %depth then only feeds itself, which `adce` sees and `dce` does not.
define i32 @factorial(i32 %n, i32 %depth) {
entry:
  %is_last = icmp sle i32 %n, 1
  br i1 %is_last, label %done, label %recurse
recurse:
  %less = sub i32 %n, 1
  %deeper = add i32 %depth, 1
  %rest = call i32 @factorial(i32 %less, i32 %deeper)
  %product = mul nsw i32 %n, %rest
  ret i32 %product
done:
  ret i32 1
}
