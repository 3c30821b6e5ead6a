; Three values are computed twice. Which of the second copies can go?
define i32 @twice(i32 %a, i32 %b, ptr noalias %p, ptr noalias %q, i1 %c) {
entry:
  %sum = add i32 %a, %b
  %first = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  %product = mul i32 %sum, %first
  store i32 %product, ptr %q
  br label %join
join:
  %sum.again = add i32 %b, %a
  %second = load i32, ptr %p
  %product.again = mul i32 %sum.again, %second
  ret i32 %product.again
}
