; A buffer holds the step, and a loop adds it until the sum reaches the goal.
define i32 @round_up(i8 noundef %goal) {
entry:
  %limit = sext i8 %goal to i32
  %buffer = call ptr (ptr, i64, ...) @irstep.kernel(ptr @splat, i64 8, i32 10)
  %view = getelementptr i32, ptr %buffer, i64 1
  %wanted = icmp sgt i32 %limit, 0
  br i1 %wanted, label %loop, label %done
loop:
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %step = load i32, ptr %view
  %sum.next = add i32 %sum, %step
  %more = icmp slt i32 %sum.next, %limit
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  ret i32 %result
}

define void @splat(ptr %out, i32 %x) {
  store i32 %x, ptr %out
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %x, ptr %second
  ret void
}

declare ptr @irstep.kernel(ptr, i64, ...)
