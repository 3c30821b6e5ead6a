; A phi that is constant in the first round only does not rule out a line.
; expect: 1 src partial
define i32 @src() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp eq i32 %i, 1000000
  br i1 %is_late, label %late, label %latch
late:
  ret i32 1
latch:
  %next = add i32 %i, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
define i32 @tgt() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp eq i32 %i, 1000000
  br i1 %is_late, label %late, label %latch
late:
  ret i32 2
latch:
  %next = add i32 %i, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
declare i1 @again()
