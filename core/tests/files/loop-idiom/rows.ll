; passes: loop-idiom
define void @suffix(ptr %a, i32 %n, i32 %t) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %guard, label %exit
guard:
  %skip = icmp slt i32 %i, %t
  br i1 %skip, label %latch, label %row
row:
  %j = phi i32 [ 0, %guard ], [ %j.next, %row ]
  %p = getelementptr inbounds [16 x i32], ptr %a, i32 %i, i32 %j
  store i32 7, ptr %p
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %j.next, 12
  br i1 %more, label %row, label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
; ---- expected ----
; loop-simplify applied @suffix: `row.preheader` is now the only way into the loop at `row`.
; loop-simplify applied @suffix: The loop at `row` now leaves through `latch.loopexit`, as `latch` has other predecessors.
; loop-idiom applied @suffix: The loop at `row` only stores a constant to consecutive elements, so one call of `@__fill_i32` replaces it.
; loop-idiom applied @suffix: The loop at `head` only fills rows at a constant stride, so one call of `@__fill_rows_i32` replaces it.
; define void @suffix(ptr %a, i32 %n, i32 %t) {
; entry:
;   br label %head
;
; head:
;   %go = icmp slt i32 0, %n
;   br i1 %go, label %guard, label %exit
;
; guard:
;   %0 = icmp slt i32 %t, %n
;   %1 = select i1 %0, i32 %t, i32 %n
;   %2 = icmp slt i32 0, %1
;   %3 = select i1 %2, i32 %1, i32 0
;   %4 = icmp sge i32 %3, %n
;   br i1 %4, label %latch, label %row.preheader
;
; row.preheader:
;   br label %row
;
; row:
;   %5 = add i32 0, 1
;   %6 = icmp slt i32 %5, 12
;   %7 = select i1 %6, i32 12, i32 %5
;   %8 = sub i32 %7, 0
;   %p.0 = getelementptr inbounds [16 x i32], ptr %a, i32 %3, i32 0
;   %9 = sub i32 %n, %3
;   call void @__fill_rows_i32(ptr %p.0, i32 0, i32 %9, i32 16, i32 %8, i32 7)
;   br label %latch.loopexit
;
; latch.loopexit:
;   br label %latch
;
; latch:
;   br label %exit
;
; exit:
;   ret void
; }
;
; declare void @__fill_i32(ptr, i32, i32) nounwind willreturn memory(argmem: write)
;
; declare void @__fill_rows_i32(ptr, i32, i32, i32, i32, i32) nounwind willreturn memory(argmem: write)
