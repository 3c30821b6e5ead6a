; passes: licm
define void @may_not_run(i32 %n, i32 %d, ptr %p) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %q = sdiv i32 %n, %d
  %v = load i32, ptr %p
  store i32 %q, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

; The call may end the program before the division.
define void @after_a_call(i32 %n, i32 %d) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %limit = udiv i32 %n, %d
  %go = icmp slt i32 %i, %limit
  br i1 %go, label %body, label %exit
body:
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

declare void @use(i32)
; ---- expected ----
; licm missed @may_not_run: `%q` is invariant, but it can trap and the loop may not run it.
; licm missed @may_not_run: `%v` stays in the loop: `store i32 %q, ptr %p` may change what it reads.
; licm missed @after_a_call: `%limit` is invariant, but it can trap and the loop may not run it.
; define void @may_not_run(i32 %n, i32 %d, ptr %p) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %q = sdiv i32 %n, %d
;   %v = load i32, ptr %p
;   store i32 %q, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; define void @after_a_call(i32 %n, i32 %d) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   call void @use(i32 %i)
;   %limit = udiv i32 %n, %d
;   %go = icmp slt i32 %i, %limit
;   br i1 %go, label %body, label %exit
;
; body:
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; declare void @use(i32)
