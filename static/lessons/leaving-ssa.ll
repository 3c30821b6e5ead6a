; while (a < b) swap(a, b); return a - b;
define i32 @distance(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %a, %loop ]
  %less = icmp slt i32 %a, %b
  br i1 %less, label %loop, label %done
done:
  %gap = sub i32 %a, %b
  ret i32 %gap
}
