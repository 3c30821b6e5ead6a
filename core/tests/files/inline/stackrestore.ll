; passes: inline
; %a must not come to stand between the save and the restore.
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
define internal i32 @g(i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @main() {
  %s = call ptr @llvm.stacksave.p0()
  %r = call i32 @g(i32 1)
  call void @llvm.stackrestore.p0(ptr %s)
  %a = alloca i32
  store i32 %r, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
; ---- expected ----
; inline applied @main: Inlined `@g` (size 4): this is its only use, so no code is doubled.
; declare ptr @llvm.stacksave.p0()
;
; declare void @llvm.stackrestore.p0(ptr)
;
; define internal i32 @g(i32 %x) {
;   %c = icmp eq i32 %x, 0
;   br i1 %c, label %a, label %b
;
; a:
;   ret i32 1
;
; b:
;   ret i32 2
; }
;
; define i32 @main() {
;   %a = alloca i32
;   %s = call ptr @llvm.stacksave.p0()
;   %c = icmp eq i32 1, 0
;   br i1 %c, label %a.0, label %b
;
; a.0:
;   br label %1
;
; b:
;   br label %1
;
; 1:
;   %r = phi i32 [ 1, %a.0 ], [ 2, %b ]
;   call void @llvm.stackrestore.p0(ptr %s)
;   store i32 %r, ptr %a
;   %v = load i32, ptr %a
;   ret i32 %v
; }
