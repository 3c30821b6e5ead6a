; passes: hoist-allocas
define void @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %a = alloca i32
  %b = alloca i8, i32 4
  store i32 %i, ptr %a
  %next = add nsw i32 %i, 1
  br label %head
exit:
  %c = alloca i32
  call void @keep(ptr %c)
  ret void
}

declare void @keep(ptr)
; ---- expected ----
; hoist-allocas applied @f: Moved `%a` to `entry`: its size is a constant, and no iteration keeps its address.
; hoist-allocas applied @f: Moved `%b` to `entry`: its size is a constant, and no iteration keeps its address.
; hoist-allocas applied @f: Moved `%c` to `entry`: its size is a constant, and it runs at most once.
; define void @f(i32 %n) {
; entry:
;   %a = alloca i32
;   %b = alloca i8, i32 4
;   %c = alloca i32
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %exit
;
; body:
;   store i32 %i, ptr %a
;   %next = add nsw i32 %i, 1
;   br label %head
;
; exit:
;   call void @keep(ptr %c)
;   ret void
; }
;
; declare void @keep(ptr)
