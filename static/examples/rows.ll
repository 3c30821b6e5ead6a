; for (i = 0; i < n; i++) if (i < t) for (j = 0; j < n; j++) a[i][j] = 5;
define void @first_rows(ptr %a, i32 %n, i32 %t) {
entry:
  br label %rows
rows:
  %i = phi i32 [ 0, %entry ], [ %i.next, %next_row ]
  %more_rows = icmp slt i32 %i, %n
  br i1 %more_rows, label %guard, label %exit
guard:
  %wanted = icmp slt i32 %i, %t
  br i1 %wanted, label %columns, label %next_row
columns:
  %j = phi i32 [ 0, %guard ], [ %j.next, %cell ]
  %more_columns = icmp slt i32 %j, %n
  br i1 %more_columns, label %cell, label %next_row
cell:
  %p = getelementptr inbounds [16 x i32], ptr %a, i32 %i, i32 %j
  store i32 5, ptr %p
  %j.next = add nsw i32 %j, 1
  br label %columns
next_row:
  %i.next = add nsw i32 %i, 1
  br label %rows
exit:
  ret void
}
