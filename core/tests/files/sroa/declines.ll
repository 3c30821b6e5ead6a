; passes: sroa
declare void @keep(ptr)
declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)

define i64 @f(i64 %i, ptr %q) {
  %indexed = alloca [4 x i32]
  %passed = alloca [4 x i32]
  %union = alloca ptr
  %device = alloca [2 x i32]
  %short = alloca i16
  %element = getelementptr [4 x i32], ptr %indexed, i64 0, i64 %i
  store i32 1, ptr %element
  call void @keep(ptr %passed)
  store volatile i32 1, ptr %device
  store i32 1, ptr %short
  store ptr %q, ptr %union
  %number = load i64, ptr %union
  ret i64 %number
}

define ptr addrspace(1) @collected(ptr addrspace(1) %object) gc "cangjie" {
  %copy = alloca [2 x ptr addrspace(1)]
  call void @llvm.memcpy.p0.p1.i64(ptr %copy, ptr addrspace(1) %object, i64 16, i1 false)
  %first = load ptr addrspace(1), ptr %copy
  ret ptr addrspace(1) %first
}
; ---- expected ----
; sroa missed @f: `%indexed` stays in memory: `%element = getelementptr [4 x i32], ptr %indexed, i64 0, i64 %i` has an index that is not constant.
; sroa missed @f: `%passed` stays in memory: `call void @keep(ptr %passed)` needs its address.
; sroa missed @f: `%union` stays in memory: `%number = load i64, ptr %union` accesses a part in a way that its other accesses do not match.
; sroa missed @f: `%device` stays in memory: `store volatile i32 1, ptr %device` is volatile or atomic.
; sroa missed @f: `%short` stays in memory: `store i32 1, ptr %short` accesses no bytes, or some outside it.
; sroa missed @collected: `%copy` stays in memory: `call void @llvm.memcpy.p0.p1.i64(ptr %copy, ptr addrspace(1) %object, i64 16, i1 false)` copies to or from the collected heap.
; declare void @keep(ptr)
;
; declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
;
; define i64 @f(i64 %i, ptr %q) {
;   %indexed = alloca [4 x i32]
;   %passed = alloca [4 x i32]
;   %union = alloca ptr
;   %device = alloca [2 x i32]
;   %short = alloca i16
;   %element = getelementptr [4 x i32], ptr %indexed, i64 0, i64 %i
;   store i32 1, ptr %element
;   call void @keep(ptr %passed)
;   store volatile i32 1, ptr %device
;   store i32 1, ptr %short
;   store ptr %q, ptr %union
;   %number = load i64, ptr %union
;   ret i64 %number
; }
;
; define ptr addrspace(1) @collected(ptr addrspace(1) %object) gc "cangjie" {
;   %copy = alloca [2 x ptr addrspace(1)]
;   call void @llvm.memcpy.p0.p1.i64(ptr %copy, ptr addrspace(1) %object, i64 16, i1 false)
;   %first = load ptr addrspace(1), ptr %copy
;   ret ptr addrspace(1) %first
; }
