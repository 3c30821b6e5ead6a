; passes: loop-reduce
define void @f(i32 %n, i32 %width) {
entry:
  br label %head
head:
  %i = phi i32 [ 3, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %row = mul nsw i32 %width, %i
  %bytes = shl i32 %i, 2
  call void @use(i32 %row)
  call void @use(i32 %bytes)
  %next = add i32 %i, 2
  br label %head
exit:
  ret void
}

declare void @use(i32)
; ---- expected ----
; loop-reduce applied @f: `%row` scales the induction variable `%i` by an invariant, so `%row.iv` gets there by adding.
; loop-reduce applied @f: `%bytes` scales the induction variable `%i` by an invariant, so `%bytes.iv` gets there by adding.
; define void @f(i32 %n, i32 %width) {
; entry:
;   %0 = freeze i32 %width
;   %1 = mul i32 3, %0
;   %2 = mul i32 2, %0
;   br label %head
;
; head:
;   %i = phi i32 [ 3, %entry ], [ %next, %body ]
;   %bytes.iv = phi i32 [ 12, %entry ], [ %4, %body ]
;   %row.iv = phi i32 [ %1, %entry ], [ %3, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   call void @use(i32 %row.iv)
;   call void @use(i32 %bytes.iv)
;   %next = add i32 %i, 2
;   %3 = add i32 %row.iv, %2
;   %4 = add i32 %bytes.iv, 8
;   br label %head
;
; exit:
;   ret void
; }
;
; declare void @use(i32)
