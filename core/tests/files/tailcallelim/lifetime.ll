; passes: tailcallelim
declare void @llvm.lifetime.end.p0(ptr)
define void @ends_for_good(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %again
again:
  %less = sub i32 %n, 1
  call void @ends_for_good(i32 %less)
  ret void
exit:
  ret void
}
; ---- expected ----
; tailcallelim missed @ends_for_good: The call of `@ends_for_good` stays: the lifetime of a slot ends, and nothing would start it for the next round.
; declare void @llvm.lifetime.end.p0(ptr)
;
; define void @ends_for_good(i32 %n) {
;   %slot = alloca i32
;   store i32 %n, ptr %slot
;   call void @llvm.lifetime.end.p0(ptr %slot)
;   %done = icmp eq i32 %n, 0
;   br i1 %done, label %exit, label %again
;
; again:
;   %less = sub i32 %n, 1
;   call void @ends_for_good(i32 %less)
;   ret void
;
; exit:
;   ret void
; }
