; The first loop only counts. The second runs three times, with a slot declared in its body.
define i32 @count() {
entry:
  br label %wait
wait:
  %tick = phi i32 [ 0, %entry ], [ %tock, %wait ]
  %tock = add i32 %tick, 7
  %early = icmp slt i32 %tock, 1000
  br i1 %early, label %wait, label %loop
loop:
  %i = phi i32 [ 1, %wait ], [ %next, %body ]
  %go = icmp sle i32 %i, 3
  br i1 %go, label %body, label %exit
body:
  %square = alloca i32
  %product = mul i32 %i, %i
  store i32 %product, ptr %square
  %value = load i32, ptr %square
  call void @putint(i32 %value)
  %next = add i32 %i, 1
  br label %loop
exit:
  ret i32 %tock
}

declare void @putint(i32)
