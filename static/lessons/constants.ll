; x = 1; do { if (x != 1) x = x + 1; } while (again()); return x * 10;
define i32 @steady() {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %x.next, %latch ]
  %odd = icmp ne i32 %x, 1
  br i1 %odd, label %bump, label %latch
bump:
  %more = add i32 %x, 1
  br label %latch
latch:
  %x.next = phi i32 [ %x, %loop ], [ %more, %bump ]
  %go = call i1 @again()
  br i1 %go, label %loop, label %done
done:
  %result = mul i32 %x.next, 10
  ret i32 %result
}

declare i1 @again()
