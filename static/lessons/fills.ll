; for (i = 0; i < n; i++) a[i] = 7;  for (j = 0; j < 8; j++) b[j] = j;
define void @prepare(ptr %a, ptr %b, i32 %n) {
entry:
  br label %fill
fill:
  %i = phi i32 [ 0, %entry ], [ %i.next, %cell ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %cell, label %number
cell:
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %i.next = add nsw i32 %i, 1
  br label %fill
number:
  %j = phi i32 [ 0, %fill ], [ %j.next, %number ]
  %q = getelementptr inbounds i32, ptr %b, i32 %j
  store i32 %j, ptr %q
  %j.next = add nsw i32 %j, 1
  %again = icmp slt i32 %j.next, 8
  br i1 %again, label %number, label %done
done:
  ret void
}
