; for (i = 0; i < n; i++) sum += i * width + total / parts;
; The division can trap, so it leaves the loop only once the loop is rotated.
define i32 @weigh(i32 %n, i32 %width, i32 %total, i32 %parts) {
entry:
  %empty = icmp sle i32 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %offset = mul i32 %i, %width
  %share = sdiv i32 %total, %parts
  %term = add i32 %offset, %share
  %more = add i32 %sum, %term
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  %result = phi i32 [ 0, %entry ], [ %sum, %loop ]
  ret i32 %result
}
