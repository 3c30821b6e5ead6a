; Only an object that no safepoint has passed since its allocation may take a reference
; without a barrier. Every call is a safepoint, and so is every allocation.
declare ptr addrspace(1) @CJ_MCC_NewObject(ptr, i32)
declare void @llvm.cj.gcwrite.ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
declare void @log()

define ptr addrspace(1) @pair(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %verbose) gc "cangjie" {
entry:
  %pair = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 16)
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %a, ptr addrspace(1) %pair, ptr addrspace(1) %pair)
  br i1 %verbose, label %report, label %finish
report:
  call void @log()
  br label %finish
finish:
  %second = getelementptr i8, ptr addrspace(1) %pair, i64 8
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %b, ptr addrspace(1) %pair, ptr addrspace(1) %second)
  ret ptr addrspace(1) %pair
}
