; The two phis exchange their values, so both must be read before either is written.
; The edge from %loop to itself is critical, and gets a block for the stores.
define i32 @swap(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %a, %loop ]
  %is_less = icmp slt i32 %a, %b
  br i1 %is_less, label %loop, label %done
done:
  ret i32 %a
}
