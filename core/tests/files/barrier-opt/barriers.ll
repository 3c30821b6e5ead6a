; passes: barrier-opt
; After `barrier-opt`, no drop_* function calls the barrier and every keep_* function still does.

declare ptr addrspace(1) @CJ_MCC_NewObject(ptr, i32)
declare void @llvm.cj.gcwrite.ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
declare void @poll()
declare void @leaf() "gc-leaf-function"

; No safepoint lies between the allocation and the write.
define void @drop_fresh(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
entry:
  %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  %f = getelementptr i8, ptr addrspace(1) %o, i64 8
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %f)
  ret void
}

; A leaf call is no safepoint.
define void @drop_past_leaf_call(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
entry:
  %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  call void @leaf()
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
  ret void
}

; The safepoint on the back edge comes before a new allocation.
define void @drop_fresh_each_iteration(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
entry:
  br label %loop
loop:
  %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
  call void @poll()
  br i1 %c, label %loop, label %done
done:
  ret void
}

; The collector needs no record of a write to the stack.
define void @drop_stack_base(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
entry:
  %slot = alloca [2 x ptr addrspace(1)]
  %o = addrspacecast ptr %slot to ptr addrspace(1)
  call void @poll()
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
  ret void
}

; One of the two paths holds a safepoint.
define void @keep_safepoint_on_one_path(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
entry:
  %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  br i1 %c, label %slow, label %join
slow:
  call void @poll()
  br label %join
join:
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
  ret void
}

; The second iteration writes after the first one's safepoint.
define void @keep_safepoint_after_write_in_loop(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
entry:
  %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  br label %loop
loop:
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
  call void @poll()
  br i1 %c, label %loop, label %done
done:
  ret void
}

; An allocation is itself a safepoint.
define void @keep_second_allocation(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
entry:
  %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  %other = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
  ret void
}
; ---- expected ----
; barrier-opt applied @drop_fresh: A write to `%o` needs no barrier: no safepoint has passed since it was allocated.
; barrier-opt applied @drop_past_leaf_call: A write to `%o` needs no barrier: no safepoint has passed since it was allocated.
; barrier-opt applied @drop_fresh_each_iteration: A write to `%o` needs no barrier: no safepoint has passed since it was allocated.
; barrier-opt applied @drop_stack_base: A write to `%slot` needs no barrier: it is on the stack.
; barrier-opt missed @keep_safepoint_on_one_path: The barrier stays: on the path `entry` → `slow` → `join`, `%o` is allocated and then passes the safepoint `call void @poll()`.
; barrier-opt missed @keep_safepoint_after_write_in_loop: The barrier stays: on the path `entry` → `loop` → `loop`, `%o` is allocated and then passes the safepoint `call void @poll()`.
; barrier-opt missed @keep_second_allocation: The barrier stays: on the path `entry`, `%o` is allocated and then passes the safepoint `%other = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)`.
; declare ptr addrspace(1) @CJ_MCC_NewObject(ptr, i32)
;
; declare void @llvm.cj.gcwrite.ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
;
; declare void @poll()
;
; declare void @leaf() "gc-leaf-function"
;
; define void @drop_fresh(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
; entry:
;   %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   %f = getelementptr i8, ptr addrspace(1) %o, i64 8
;   store ptr addrspace(1) %v, ptr addrspace(1) %f
;   ret void
; }
;
; define void @drop_past_leaf_call(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
; entry:
;   %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   call void @leaf()
;   store ptr addrspace(1) %v, ptr addrspace(1) %o
;   ret void
; }
;
; define void @drop_fresh_each_iteration(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
; entry:
;   br label %loop
;
; loop:
;   %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   store ptr addrspace(1) %v, ptr addrspace(1) %o
;   call void @poll()
;   br i1 %c, label %loop, label %done
;
; done:
;   ret void
; }
;
; define void @drop_stack_base(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
; entry:
;   %slot = alloca [2 x ptr addrspace(1)]
;   %o = addrspacecast ptr %slot to ptr addrspace(1)
;   call void @poll()
;   store ptr addrspace(1) %v, ptr addrspace(1) %o
;   ret void
; }
;
; define void @keep_safepoint_on_one_path(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
; entry:
;   %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   br i1 %c, label %slow, label %join
;
; slow:
;   call void @poll()
;   br label %join
;
; join:
;   call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
;   ret void
; }
;
; define void @keep_safepoint_after_write_in_loop(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
; entry:
;   %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   br label %loop
;
; loop:
;   call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
;   call void @poll()
;   br i1 %c, label %loop, label %done
;
; done:
;   ret void
; }
;
; define void @keep_second_allocation(ptr addrspace(1) %v, i1 %c) gc "cangjie" {
; entry:
;   %o = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   %other = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %v, ptr addrspace(1) %o, ptr addrspace(1) %o)
;   ret void
; }
