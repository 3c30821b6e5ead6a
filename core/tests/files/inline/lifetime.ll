; passes: inline
; The copy runs again on the same slot, so a lifetime that never starts must not end.
declare void @llvm.lifetime.end.p0(ptr)
define internal i32 @g(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 %v
}
define i32 @main() {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%n, %l]
  %r = call i32 @g(i32 %i)
  %n = add i32 %r, 1
  %c = icmp slt i32 %n, 3
  br i1 %c, label %l, label %e
e:
  ret i32 %n
}
; ---- expected ----
; inline applied @main: Inlined `@g` (size 5): this is its only use, so no code is doubled.
; declare void @llvm.lifetime.end.p0(ptr)
;
; define internal i32 @g(i32 %x) {
;   %a = alloca i32
;   store i32 %x, ptr %a
;   %v = load i32, ptr %a
;   call void @llvm.lifetime.end.p0(ptr %a)
;   ret i32 %v
; }
;
; define i32 @main() {
; entry:
;   %a = alloca i32
;   br label %l
;
; l:
;   %i = phi i32 [ 0, %entry ], [ %n, %l ]
;   store i32 %i, ptr %a
;   %v = load i32, ptr %a
;   %n = add i32 %v, 1
;   %c = icmp slt i32 %n, 3
;   br i1 %c, label %l, label %e
;
; e:
;   ret i32 %n
; }
