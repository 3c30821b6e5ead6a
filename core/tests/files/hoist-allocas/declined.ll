; passes: hoist-allocas
define void @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %kept = alloca i32
  %sized = alloca i8, i32 %n
  call void @keep(ptr %kept)
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

define void @irreducible(i1 %c, ptr %list) {
entry:
  br i1 %c, label %a, label %b
a:
  %node = alloca ptr
  store ptr %node, ptr %list
  br label %b
b:
  br label %a
}

declare void @keep(ptr)
; ---- expected ----
; hoist-allocas missed @f: `%kept` stays: each iteration makes a new object, and `call void @keep(ptr %kept)` may keep its address.
; hoist-allocas missed @f: `%sized` stays: its size is not a constant.
; hoist-allocas missed @irreducible: `%node` stays: each iteration makes a new object, and `store ptr %node, ptr %list` may keep its address.
; define void @f(i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   %kept = alloca i32
;   %sized = alloca i8, i32 %n
;   call void @keep(ptr %kept)
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   ret void
; }
;
; define void @irreducible(i1 %c, ptr %list) {
; entry:
;   br i1 %c, label %a, label %b
;
; a:
;   %node = alloca ptr
;   store ptr %node, ptr %list
;   br label %b
;
; b:
;   br label %a
; }
;
; declare void @keep(ptr)
