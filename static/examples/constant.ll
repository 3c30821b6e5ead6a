; %x is 1 unless %bump runs, and %bump
; runs only if %x is not 1. To see it, a
; pass must assume the best, then check.
define i32 @steady(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [1, %entry], [%y, %next]
  %i = phi i32 [0, %entry], [%j, %next]
  %off = icmp ne i32 %x, 1
  br i1 %off, label %bump, label %next
bump:
  %more = add i32 %x, 1
  br label %next
next:
  %y = phi i32 [%more, %bump], [%x, %loop]
  %j = add i32 %i, %y
  %go = icmp slt i32 %j, %n
  br i1 %go, label %loop, label %exit
exit:
  %answer = mul i32 %y, 42
  ret i32 %answer
}
