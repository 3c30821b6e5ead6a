; passes: loop-idiom
define void @from_anywhere(ptr %a, i32 %start, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ %start, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %test
done:
  ret void
}
define void @watched(ptr %a, i32 %start, i32 %n) sanitize_address {
entry:
  br label %test
test:
  %i = phi i32 [ %start, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 7, ptr %p
  %next = add nsw i32 %i, 1
  br label %test
done:
  ret void
}
; ---- expected ----
; loop-idiom applied @from_anywhere: The loop at `test` only stores a constant to consecutive elements, so one call of `@__fill_i32` replaces it.
; loop-idiom applied @from_anywhere: `body.portion` repeats the call while 2^31 or more are left, as the counter may start below zero.
; loop-idiom missed @watched: The loop at `test` is left alone: the sanitizer would not see the stores of the runtime.
; define void @from_anywhere(ptr %a, i32 %start, i32 %n) {
; entry:
;   br label %test
;
; test:
;   %go = icmp slt i32 %start, %n
;   br i1 %go, label %body, label %done
;
; body:
;   %p = getelementptr i32, ptr %a, i32 %start
;   %0 = sub i32 %n, %start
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
;   br label %done
;
; done:
;   ret void
; }
;
; define void @watched(ptr %a, i32 %start, i32 %n) sanitize_address {
; entry:
;   br label %test
;
; test:
;   %i = phi i32 [ %start, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %done
;
; body:
;   %p = getelementptr i32, ptr %a, i32 %i
;   store i32 7, ptr %p
;   %next = add nsw i32 %i, 1
;   br label %test
;
; done:
;   ret void
; }
;
; declare void @__fill_i32(ptr, i32, i32) nounwind willreturn memory(argmem: write)
