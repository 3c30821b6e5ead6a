; Makes an object with two fields. Address space 1 is the collected heap.
define ptr addrspace(1) @pair(ptr addrspace(1) %a, ptr addrspace(1) %b) gc "cangjie" {
entry:
  %pair = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 16)
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %a, ptr addrspace(1) %pair, ptr addrspace(1) %pair)
  %verbose = load i1, ptr @logging
  br i1 %verbose, label %report, label %finish
report:
  call void @log()
  br label %finish
finish:
  %second = getelementptr i8, ptr addrspace(1) %pair, i64 8
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %b, ptr addrspace(1) %pair, ptr addrspace(1) %second)
  ret ptr addrspace(1) %pair
}

@logging = constant i1 false

declare ptr addrspace(1) @CJ_MCC_NewObject(ptr, i32)
declare void @llvm.cj.gcwrite.ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
declare void @log()
