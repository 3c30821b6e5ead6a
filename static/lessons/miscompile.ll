; Four rewrites follow, and one of them is wrong.
define i32 @mix(i32 noundef %x, i32 noundef %y) {
entry:
  %scaled = mul i32 %x, 8
  %low = urem i32 %scaled, 16
  %half = sdiv i32 %y, 2
  %flipped = xor i32 %half, -1
  %minus = add i32 %flipped, 1
  %result = add i32 %low, %minus
  ret i32 %result
}
