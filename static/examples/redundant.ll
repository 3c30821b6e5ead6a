; %ba repeats %ab, which dominates it.
; %d2 repeats %d1, which does not.
define i32 @twice(i32 %a, i32 %b, i1 %c) {
entry:
  %ab = add nsw i32 %a, %b
  br i1 %c, label %left, label %right
left:
  %ba = add i32 %b, %a
  %d1 = sub i32 %a, %b
  %l = mul i32 %ba, %d1
  br label %join
right:
  %sq1 = mul i32 %ab, %ab
  %sq2 = mul i32 %ab, %ab
  %r = add i32 %sq1, %sq2
  br label %join
join:
  %v = phi i32 [%l, %left], [%r, %right]
  %d2 = sub i32 %a, %b
  %sum = add i32 %v, %d2
  ret i32 %sum
}
