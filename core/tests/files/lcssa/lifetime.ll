; passes: lcssa
; LLVM takes no phi in a lifetime marker.
declare void @use(ptr)
declare i1 @more()
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define void @f() {
entry:
  br label %again
again:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @use(ptr %slot)
  %go = call i1 @more()
  br i1 %go, label %again, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
; ---- expected ----
; lcssa missed @f: `%slot` leaves its loop without a phi: `call void @llvm.lifetime.end.p0(ptr %slot)` must name the slot itself.
; declare void @use(ptr)
;
; declare i1 @more()
;
; declare void @llvm.lifetime.start.p0(ptr)
;
; declare void @llvm.lifetime.end.p0(ptr)
;
; define void @f() {
; entry:
;   br label %again
;
; again:
;   %slot = alloca i32
;   call void @llvm.lifetime.start.p0(ptr %slot)
;   call void @use(ptr %slot)
;   %go = call i1 @more()
;   br i1 %go, label %again, label %done
;
; done:
;   call void @llvm.lifetime.end.p0(ptr %slot)
;   ret void
; }
