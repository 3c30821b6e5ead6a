; Adds up 0 .. n-1, with tracing off.
define i32 @sum(i32 %n) {
entry:
  %i = alloca i32
  %s = alloca i32
  store i32 0, ptr %i
  store i32 0, ptr %s
  br label %loop
loop:
  %0 = load i32, ptr %i
  %go = icmp slt i32 %0, %n
  br i1 %go, label %body, label %exit
body:
  %1 = load i32, ptr %s
  %add = add i32 %1, %0
  store i32 %add, ptr %s
  %on = icmp ne i32 0, 0
  br i1 %on, label %log, label %latch
log:
  call void @putint(i32 %add)
  br label %latch
latch:
  %inc = add i32 %0, 1
  store i32 %inc, ptr %i
  br label %loop
exit:
  %2 = load i32, ptr %s
  ret i32 %2
}

declare void @putint(i32)
