; passes: loop-idiom
define void @bound_in_memory(ptr %a, ptr %size) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %size
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

define void @volatile(ptr %a, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store volatile i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

define void @every_other(ptr %a, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %p = getelementptr [2 x i32], ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

define void @collected(ptr %a, i32 %n) gc "cangjie" {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}
; ---- expected ----
; loop-idiom missed @bound_in_memory: The loop at `head` is left alone: the fill may overwrite what `%n` reads.
; loop-idiom missed @volatile: The loop at `head` is left alone: `store volatile i32 7, ptr %p` is not a plain store.
; loop-idiom missed @every_other: The loop at `head` is left alone: `%p` moves by 2 elements at a time.
; loop-idiom missed @collected: The loop at `head` is left alone: a new call would be a new safepoint.
; define void @bound_in_memory(ptr %a, ptr %size) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %n = load i32, ptr %size
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %p = getelementptr i32, ptr %a, i32 %i
;   store i32 7, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; define void @volatile(ptr %a, i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %p = getelementptr i32, ptr %a, i32 %i
;   store volatile i32 7, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; define void @every_other(ptr %a, i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %p = getelementptr [2 x i32], ptr %a, i32 %i
;   store i32 7, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; define void @collected(ptr %a, i32 %n) gc "cangjie" {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %p = getelementptr i32, ptr %a, i32 %i
;   store i32 7, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
