; The loop keeps a sum and a square that nobody reads.
define i32 @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %square = mul i32 %i, %i
  %sum.next = add i32 %sum, %i
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %n
}
