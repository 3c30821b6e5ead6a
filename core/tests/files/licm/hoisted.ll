; passes: licm
@g = global i32 0
@out = global i32 0

define void @f(i32 %n, i32 %d) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = sdiv i32 %n, %d
  %go = icmp slt i32 %i, %limit
  br i1 %go, label %body, label %exit
body:
  %scale = load i32, ptr @g
  %third = sdiv i32 %scale, 3
  %sum = add i32 %third, %i
  store i32 %sum, ptr @out
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}
; ---- expected ----
; licm applied @f: Moved `%limit` to `entry`: it is invariant, and the loop is sure to run it.
; licm applied @f: Moved `%scale` to `entry`: it is invariant, and it cannot trap.
; licm applied @f: Moved `%third` to `entry`: it is invariant, and it cannot trap.
; @g = global i32 0
; @out = global i32 0
;
; define void @f(i32 %n, i32 %d) {
; entry:
;   %limit = sdiv i32 %n, %d
;   %scale = load i32, ptr @g
;   %third = sdiv i32 %scale, 3
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %limit
;   br i1 %go, label %body, label %exit
;
; body:
;   %sum = add i32 %third, %i
;   store i32 %sum, ptr @out
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
