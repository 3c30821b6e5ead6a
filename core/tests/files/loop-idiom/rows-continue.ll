; passes: loop-idiom
; The guard is a `continue`, so the counter of the rows grows on two paths.
define void @rows(ptr %a, i32 %n, i32 %t) {
entry:
  br label %rows
rows:
  %r = phi i32 [ 0, %entry ], [ %skipped, %skip ], [ %filled, %row.end ]
  %more = icmp slt i32 %r, %n
  br i1 %more, label %guard, label %done
guard:
  %early = icmp slt i32 %r, %t
  br i1 %early, label %skip, label %columns
skip:
  %skipped = add nsw i32 %r, 1
  br label %rows
columns:
  %c = phi i32 [ 0, %guard ], [ %next, %element ]
  %go = icmp slt i32 %c, %n
  br i1 %go, label %element, label %row.end
element:
  %p = getelementptr [8 x i32], ptr %a, i32 %r, i32 %c
  store i32 7, ptr %p
  %next = add nsw i32 %c, 1
  br label %columns
row.end:
  %filled = add nsw i32 %r, 1
  br label %rows
done:
  ret void
}
; ---- expected ----
; loop-simplify applied @rows: `columns.preheader` is now the only way into the loop at `columns`.
; loop-simplify applied @rows: The back edges to `rows` now meet in `rows.latch`.
; loop-simplify applied @rows: `%r` grows alike on every path, so it now has one step, in `rows.latch`.
; loop-idiom applied @rows: The loop at `columns` only stores a constant to consecutive elements, so one call of `@__fill_i32` replaces it.
; loop-idiom applied @rows: The loop at `rows` only fills rows at a constant stride, so one call of `@__fill_rows_i32` replaces it.
; define void @rows(ptr %a, i32 %n, i32 %t) {
; entry:
;   br label %rows
;
; rows:
;   %more = icmp slt i32 0, %n
;   br i1 %more, label %guard, label %done
;
; guard:
;   %0 = icmp slt i32 %t, %n
;   %1 = select i1 %0, i32 %t, i32 %n
;   %2 = icmp slt i32 0, %1
;   %3 = select i1 %2, i32 %1, i32 0
;   %4 = icmp sge i32 %3, %n
;   br i1 %4, label %skip, label %columns.preheader
;
; skip:
;   br label %rows.latch
;
; columns.preheader:
;   br label %columns
;
; columns:
;   %go = icmp slt i32 0, %n
;   br i1 %go, label %element, label %row.end
;
; element:
;   %5 = sub i32 %n, 0
;   %p.0 = getelementptr [8 x i32], ptr %a, i32 %3, i32 0
;   %6 = sub i32 %n, %3
;   call void @__fill_rows_i32(ptr %p.0, i32 0, i32 %6, i32 8, i32 %5, i32 7)
;   br label %row.end
;
; row.end:
;   br label %rows.latch
;
; rows.latch:
;   br label %done
;
; done:
;   ret void
; }
;
; declare void @__fill_i32(ptr, i32, i32) nounwind willreturn memory(argmem: write)
;
; declare void @__fill_rows_i32(ptr, i32, i32, i32, i32, i32) nounwind willreturn memory(argmem: write)
