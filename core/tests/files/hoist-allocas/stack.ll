; passes: hoist-allocas
define void @recursive(i1 %rare) {
  br i1 %rare, label %scratch, label %deeper
scratch:
  %large = alloca [1000 x i8]
  %small = alloca i32
  ret void
deeper:
  %there_anyway = alloca [1000 x i8]
  call void @recursive(i1 %rare)
  %afterwards = alloca [1000 x i8]
  ret void
}
define void @leaf(i1 %rare) {
  br i1 %rare, label %scratch, label %done
scratch:
  %large = alloca [1000 x i8]
  %huge = alloca [100000000 x i8]
  ret void
done:
  ret void
}
; ---- expected ----
; hoist-allocas missed @recursive: `%large` stays: every call would take its 1000 bytes, which could overflow the stack.
; hoist-allocas applied @recursive: Moved `%small` to `0`: its size is a constant, and it runs at most once.
; hoist-allocas applied @recursive: Moved `%there_anyway` to `0`: its size is a constant, and it runs at most once.
; hoist-allocas missed @recursive: `%afterwards` stays: every call would take its 1000 bytes, which could overflow the stack.
; hoist-allocas applied @leaf: Moved `%large` to `0`: its size is a constant, and it runs at most once.
; hoist-allocas missed @leaf: `%huge` stays: every call would take its 100000000 bytes, which could overflow the stack.
; define void @recursive(i1 %rare) {
;   %small = alloca i32
;   %there_anyway = alloca [1000 x i8]
;   br i1 %rare, label %scratch, label %deeper
;
; scratch:
;   %large = alloca [1000 x i8]
;   ret void
;
; deeper:
;   call void @recursive(i1 %rare)
;   %afterwards = alloca [1000 x i8]
;   ret void
; }
;
; define void @leaf(i1 %rare) {
;   %large = alloca [1000 x i8]
;   br i1 %rare, label %scratch, label %done
;
; scratch:
;   %huge = alloca [100000000 x i8]
;   ret void
;
; done:
;   ret void
; }
