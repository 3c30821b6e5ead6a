; passes: dse
declare void @look(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @overwritten(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %left, label %right
left:
  store i64 2, ptr %p
  ret void
right:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  ret void
}

define void @slots(i64 %i) {
  %unread = alloca [4 x i32]
  %seen = alloca i32
  %element = getelementptr i32, ptr %unread, i64 %i
  store i32 1, ptr %element
  store i32 2, ptr %seen
  call void @look(ptr %seen)
  store i32 3, ptr %seen
  ret void
}
; ---- expected ----
; dse applied @overwritten: Removed `store i32 1, ptr %p`: nothing reads it before it is overwritten, as by `call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)`.
; dse applied @slots: Removed `store i32 1, ptr %element`: nothing ever reads `%unread`.
; dse missed @slots: `store i32 2, ptr %seen` stays, though the same place is written again: `call void @look(ptr %seen)` may read it first.
; dse applied @slots: Removed `store i32 3, ptr %seen`: nothing reads it while its object lives.
; declare void @look(ptr)
;
; declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
;
; define void @overwritten(ptr %p, i1 %c) {
; entry:
;   br i1 %c, label %left, label %right
;
; left:
;   store i64 2, ptr %p
;   ret void
;
; right:
;   call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
;   ret void
; }
;
; define void @slots(i64 %i) {
;   %unread = alloca [4 x i32]
;   %seen = alloca i32
;   %element = getelementptr i32, ptr %unread, i64 %i
;   store i32 2, ptr %seen
;   call void @look(ptr %seen)
;   ret void
; }
