; r = 1; for (i = 0; i < 3; i++) r *= x;
define i32 @cube(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %r = phi i32 [ 1, %entry ], [ %r.next, %loop ]
  %r.next = mul i32 %r, %x
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r.next
}
