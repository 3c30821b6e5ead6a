; passes: gvn
@a = global i32 0
@b = global [2 x i32] zeroinitializer
declare void @unknown()

define i32 @apart(i32 %x, i64 %i) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @unknown()
  store i32 1, ptr @a
  %element = getelementptr i32, ptr @b, i64 %i
  store i32 2, ptr %element
  %one = load i32, ptr @a
  %same = load i32, ptr %slot
  %sum = add i32 %one, %same
  ret i32 %sum
}

define i32 @counts(ptr %p) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %count = load i32, ptr %p
  %next = add i32 %count, 1
  store i32 %next, ptr %p
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  %again = icmp sgt i32 10, %next
  %last = load i32, ptr %p
  %result = select i1 %again, i32 0, i32 %last
  ret i32 %result
}

define ptr @promises(ptr %p) {
  %first = load ptr, ptr %p, !nonnull !0
  %second = load ptr, ptr %p
  ret ptr %second
}

!0 = !{}
; ---- expected ----
; gvn applied @apart: `%one` is `1`: `store i32 1, ptr @a` put that there, and nothing since can change it.
; gvn applied @apart: `%same` is `%x`: `store i32 %x, ptr %slot` put that there, and nothing since can change it.
; gvn applied @counts: `%count` is the phi `%count.0`: every path to it has stored or loaded its value.
; gvn applied @counts: `%again = icmp sgt i32 10, %next` has the same value as `%more`, which dominates it.
; gvn applied @counts: `%last` is `%next`: `store i32 %next, ptr %p` put that there, and nothing since can change it.
; gvn applied @counts: In `%result = select i1 %again, i32 0, i32 %last`, `%more` is `false`: only then does control reach `done`.
; gvn applied @promises: `%first` loses the flags and metadata that `%second` lacks, since it now stands for both.
; gvn applied @promises: `%second` is `%first`: nothing in between can change the place that both load.
; @a = global i32 0
; @b = global [2 x i32] zeroinitializer
;
; declare void @unknown()
;
; define i32 @apart(i32 %x, i64 %i) {
;   %slot = alloca i32
;   store i32 %x, ptr %slot
;   call void @unknown()
;   store i32 1, ptr @a
;   %element = getelementptr i32, ptr @b, i64 %i
;   store i32 2, ptr %element
;   %sum = add i32 1, %x
;   ret i32 %sum
; }
;
; define i32 @counts(ptr %p) {
; entry:
;   store i32 0, ptr %p
;   br label %loop
;
; loop:
;   %count.0 = phi i32 [ 0, %entry ], [ %next, %loop ]
;   %next = add i32 %count.0, 1
;   store i32 %next, ptr %p
;   %more = icmp slt i32 %next, 10
;   br i1 %more, label %loop, label %done
;
; done:
;   %result = select i1 false, i32 0, i32 %next
;   ret i32 %result
; }
;
; define ptr @promises(ptr %p) {
;   %first = load ptr, ptr %p
;   ret ptr %first
; }
;
; !0 = !{}
