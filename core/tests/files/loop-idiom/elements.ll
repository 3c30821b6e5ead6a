; passes: loop-idiom
define i32 @from(ptr %a, i32 %s, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ %s, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %i
}

define void @widened_test(ptr %a, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %less = icmp slt i32 %i, %n
  %wide = zext i1 %less to i32
  %go = icmp ne i32 %wide, 0
  br i1 %go, label %body, label %exit
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

define void @may_wrap(ptr %a, i32 %k, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %at = add i32 %k, %i
  %p = getelementptr i32, ptr %a, i32 %at
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}
; ---- expected ----
; lcssa applied @from: `%i` is used after the loop at `head`, and now leaves it through `%i.lcssa`.
; loop-idiom applied @from: The loop at `head` only stores a constant to consecutive elements, so one call of `@__fill_i32` replaces it.
; loop-idiom applied @from: `body.portion` repeats the call while 2^31 or more are left, as the counter may start below zero.
; loop-idiom applied @widened_test: The loop at `head` only stores a constant to consecutive elements, so one call of `@__fill_i32` replaces it.
; loop-idiom applied @may_wrap: The loop at `head` only stores a constant, so a call of `@__fill_i32` finishes it. The loop stays for an index that wraps, or a count that does not fit an `i32`.
; define i32 @from(ptr %a, i32 %s, i32 %n) {
; entry:
;   br label %head
;
; head:
;   %go = icmp slt i32 %s, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %p = getelementptr i32, ptr %a, i32 %s
;   %0 = sub i32 %n, %s
;   br label %body.portion
;
; body.portion:
;   %1 = phi ptr [ %p, %body ], [ %5, %body.portion ]
;   %2 = phi i32 [ %0, %body ], [ %6, %body.portion ]
;   %3 = icmp ugt i32 %2, 2147483647
;   %4 = select i1 %3, i32 2147483647, i32 %2
;   call void @__fill_i32(ptr %1, i32 %4, i32 7)
;   %5 = getelementptr i32, ptr %1, i64 2147483647
;   %6 = sub i32 %2, 2147483647
;   br i1 %3, label %body.portion, label %filled
;
; filled:
;   br label %exit
;
; exit:
;   %i.lcssa = phi i32 [ %s, %head ], [ %n, %filled ]
;   ret i32 %i.lcssa
; }
;
; define void @widened_test(ptr %a, i32 %n) {
; entry:
;   br label %head
;
; head:
;   %less = icmp slt i32 0, %n
;   %wide = zext i1 %less to i32
;   %go = icmp ne i32 %wide, 0
;   br i1 %go, label %body, label %exit
;
; body:
;   %p = getelementptr i32, ptr %a, i32 0
;   %0 = sub i32 %n, 0
;   call void @__fill_i32(ptr %p, i32 %0, i32 7)
;   br label %exit
;
; exit:
;   ret void
; }
;
; define void @may_wrap(ptr %a, i32 %k, i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body.0 ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %at = add i32 %k, %i
;   %p = getelementptr i32, ptr %a, i32 %at
;   store i32 7, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %body.0
;
; body.0:
;   %0 = sub i32 %n, %i
;   %1 = add i32 %0, -1
;   %2 = icmp ult i32 %1, 2147483647
;   %3 = sext i32 %at to i64
;   %4 = zext i32 %1 to i64
;   %5 = add i64 %3, %4
;   %6 = icmp slt i64 %5, 2147483648
;   %7 = and i1 %2, %6
;   br i1 %7, label %head.fill, label %head
;
; head.fill:
;   call void @__fill_i32(ptr %p, i32 %0, i32 7)
;   br label %exit
;
; exit:
;   ret void
; }
;
; declare void @__fill_i32(ptr, i32, i32) nounwind willreturn memory(argmem: write)
