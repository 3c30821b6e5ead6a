; for (i = 0; i < n; i++) sum += a * b + a / b;
define i32 @total(i32 %n, i32 %a, i32 %b) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %product = mul i32 %a, %b
  %ratio = udiv i32 %a, %b
  %term = add i32 %product, %ratio
  %sum.next = add i32 %sum, %term
  %i.next = add nsw i32 %i, 1
  br label %test
done:
  ret i32 %sum
}
