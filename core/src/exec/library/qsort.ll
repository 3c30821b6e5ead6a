; A Shell sort: insertion sorts over gaps that shrink to 1.
define void @qsort(ptr %base, i64 %count, i64 %size, ptr %compare) {
entry:
  %spare = alloca i8, i64 %size
  br label %pass
pass:
  %last.gap = phi i64 [ %count, %entry ], [ %gap, %item ]
  %is.sorted = icmp ule i64 %last.gap, 1
  %raised = add i64 %last.gap, 1
  %gap = udiv i64 %raised, 3
  %stride = mul i64 %gap, %size
  br i1 %is.sorted, label %done, label %item
item:
  %i = phi i64 [ %gap, %pass ], [ %i.next, %sink ], [ %i.next, %test ]
  %i.next = add i64 %i, 1
  %has.item = icmp ult i64 %i, %count
  br i1 %has.item, label %sink, label %pass
sink:
  %j = phi i64 [ %i, %item ], [ %j.next, %swap ]
  %j.next = sub i64 %j, %gap
  %has.left = icmp uge i64 %j, %gap
  br i1 %has.left, label %test, label %item
test:
  %offset = mul i64 %j.next, %size
  %left = getelementptr i8, ptr %base, i64 %offset
  %right = getelementptr i8, ptr %left, i64 %stride
  %order = call i32 %compare(ptr %left, ptr %right)
  %is.wrong = icmp sgt i32 %order, 0
  br i1 %is.wrong, label %swap, label %item
swap:
  call void @memmove(ptr %spare, ptr %left, i64 %size)
  call void @memmove(ptr %left, ptr %right, i64 %size)
  call void @memmove(ptr %right, ptr %spare, i64 %size)
  br label %sink
done:
  ret void
}
