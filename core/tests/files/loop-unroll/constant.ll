; passes: loop-unroll
define i32 @twice() {
entry:
  br label %head
head:
  %i = phi i32 [ 5, %entry ], [ %next, %body ]
  %go = icmp sgt i32 %i, 0
  br i1 %go, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = sub i32 %i, 3
  br label %head
exit:
  ret i32 %i
}

define i32 @early_exit(i32 %key) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %key
  br i1 %found, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %go = icmp ne i32 %next, 2
  br i1 %go, label %head, label %exit
exit:
  %r = phi i32 [ %i, %head ], [ -1, %latch ]
  ret i32 %r
}

declare void @use(i32)
; ---- expected ----
; lcssa applied @twice: `%i` is used after the loop at `head`, and now leaves it through `%i.lcssa`.
; loop-unroll applied @twice: Unrolled the loop at `head`: its counter `%i` gives it a trip count of 2.
; loop-unroll applied @early_exit: Unrolled the loop at `head`: its counter `%i` gives it a trip count of 2.
; define i32 @twice() {
; entry:
;   br label %head.0
;
; head.0:
;   %go.0 = icmp sgt i32 5, 0
;   br label %body.0
;
; body.0:
;   call void @use(i32 5)
;   %next.0 = sub i32 5, 3
;   br label %head.1
;
; head.1:
;   %go.1 = icmp sgt i32 %next.0, 0
;   br label %body.1
;
; body.1:
;   call void @use(i32 %next.0)
;   %next.1 = sub i32 %next.0, 3
;   br label %head
;
; head:
;   %go = icmp sgt i32 %next.1, 0
;   br label %exit
;
; exit:
;   %i.lcssa = phi i32 [ %next.1, %head ]
;   ret i32 %i.lcssa
; }
;
; define i32 @early_exit(i32 %key) {
; entry:
;   br label %head.0
;
; head.0:
;   %found.0 = icmp eq i32 0, %key
;   br i1 %found.0, label %exit, label %latch.0
;
; latch.0:
;   %next.0 = add i32 0, 1
;   %go.0 = icmp ne i32 %next.0, 2
;   br label %head
;
; head:
;   %found = icmp eq i32 %next.0, %key
;   br i1 %found, label %exit, label %latch
;
; latch:
;   %next = add i32 %next.0, 1
;   %go = icmp ne i32 %next, 2
;   br label %exit
;
; exit:
;   %r = phi i32 [ %next.0, %head ], [ -1, %latch ], [ 0, %head.0 ]
;   ret i32 %r
; }
;
; declare void @use(i32)
