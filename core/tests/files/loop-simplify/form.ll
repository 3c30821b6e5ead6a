; passes: loop-simplify
define i32 @f(i1 %a, i1 %b, i32 %n) {
entry:
  br i1 %a, label %head, label %other
other:
  br i1 %b, label %head, label %exit
head:
  %i = phi i32 [ 0, %entry ], [ 1, %other ], [ %next, %body ], [ %next, %body ], [ 7, %head ]
  %next = add i32 %i, 1
  br i1 %b, label %body, label %head
body:
  switch i32 %next, label %exit [ i32 3, label %head i32 4, label %head ]
dead:
  br label %body
exit:
  %r = phi i32 [ %n, %other ], [ %next, %body ]
  ret i32 %r
}
; ---- expected ----
; loop-simplify applied @f: Nothing reaches `dead`, so its edge into `body` goes.
; loop-simplify applied @f: `head.preheader` is now the only way into the loop at `head`.
; loop-simplify applied @f: The back edges to `head` now meet in `head.latch`.
; loop-simplify applied @f: The loop at `head` now leaves through `exit.loopexit`, as `exit` has other predecessors.
; define i32 @f(i1 %a, i1 %b, i32 %n) {
; entry:
;   br i1 %a, label %head.preheader, label %other
;
; other:
;   br i1 %b, label %head.preheader, label %exit
;
; head.preheader:
;   %i.0 = phi i32 [ 0, %entry ], [ 1, %other ]
;   br label %head
;
; head:
;   %i = phi i32 [ %i.0, %head.preheader ], [ %i.1, %head.latch ]
;   %next = add i32 %i, 1
;   br i1 %b, label %body, label %head.latch
;
; body:
;   switch i32 %next, label %exit.loopexit [
;     i32 3, label %head.latch
;     i32 4, label %head.latch
;   ]
;
; head.latch:
;   %i.1 = phi i32 [ %next, %body ], [ %next, %body ], [ 7, %head ]
;   br label %head
;
; dead:
;   unreachable
;
; exit.loopexit:
;   br label %exit
;
; exit:
;   %r = phi i32 [ %n, %other ], [ %next, %exit.loopexit ]
;   ret i32 %r
; }
