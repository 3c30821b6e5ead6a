; A front end's blocks for: if (LEVEL > 2) trace(n); return n < 0 ? 0 : n;
define i32 @clamp(i32 %n) {
entry:
  %verbose = icmp sgt i32 1, 2
  br i1 %verbose, label %log, label %check
log:
  call void @trace(i32 %n)
  br label %check
check:
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %low, label %high
low:
  br label %done
high:
  br label %done
done:
  %result = phi i32 [ 0, %low ], [ %n, %high ]
  ret i32 %result
}

declare void @trace(i32)
