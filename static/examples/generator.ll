; sum(x for x in squares(n))
define i64 @total(i64 %n) {
entry:
  %items = call ptr (ptr, ...) @irstep.generator(ptr @squares, i64 %n)
  br label %loop
loop:
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %add ]
  %step = call { i1, i64 } @irstep.next(ptr %items)
  %got = extractvalue { i1, i64 } %step, 0
  br i1 %got, label %add, label %done
add:
  %x = extractvalue { i1, i64 } %step, 1
  %sum.next = add i64 %sum, %x
  br label %loop
done:
  ret i64 %sum
}

define internal void @squares(i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %finish
body:
  %square = mul i64 %i, %i
  call void @irstep.yield(i64 %square)
  %i.next = add i64 %i, 1
  br label %test
finish:
  ret void
}

declare ptr @irstep.generator(ptr, ...)
declare { i1, i64 } @irstep.next(ptr)
declare void @irstep.yield(i64)
