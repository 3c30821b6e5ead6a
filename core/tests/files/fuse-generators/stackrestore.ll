; passes: fuse-generators
declare ptr @irstep.generator(ptr, ...)
declare { i1, i64 } @irstep.next(ptr)
declare void @irstep.yield(i64)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
define void @restores() {
  %saved = call ptr @llvm.stacksave.p0()
  call void @irstep.yield(i64 1)
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}
define void @consumer() {
  %g = call ptr (ptr, ...) @irstep.generator(ptr @restores)
  %item = call { i1, i64 } @irstep.next(ptr %g)
  ret void
}
; ---- expected ----
; fuse-generators missed @consumer: The generator `%g` is not fused: its `llvm.stackrestore` could free slots of the consumer.
; declare ptr @irstep.generator(ptr, ...)
;
; declare { i1, i64 } @irstep.next(ptr)
;
; declare void @irstep.yield(i64)
;
; declare ptr @llvm.stacksave.p0()
;
; declare void @llvm.stackrestore.p0(ptr)
;
; define void @restores() {
;   %saved = call ptr @llvm.stacksave.p0()
;   call void @irstep.yield(i64 1)
;   call void @llvm.stackrestore.p0(ptr %saved)
;   ret void
; }
;
; define void @consumer() {
;   %g = call ptr (ptr, ...) @irstep.generator(ptr @restores)
;   %item = call { i1, i64 } @irstep.next(ptr %g)
;   ret void
; }
