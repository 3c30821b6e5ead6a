; passes: barrier-opt
declare ptr addrspace(1) @CJ_MCC_NewObject(ptr, i32)
declare void @llvm.cj.gcwrite.ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
declare void @llvm.cj.gcwrite.struct(ptr addrspace(1), ptr addrspace(1), ptr, i64)
declare i1 @more() "cj_fast_call"

; Each arm allocates, so the phi is fresh on both edges.
define ptr addrspace(1) @either(i1 %c, ptr %pair) gc "cangjie" {
entry:
  br i1 %c, label %small, label %large
small:
  %a = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 16)
  br label %join
large:
  %b = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
  br label %join
join:
  %o = phi ptr addrspace(1) [ %a, %small ], [ %b, %large ]
  call void @llvm.cj.gcwrite.struct(ptr addrspace(1) %o, ptr addrspace(1) %o, ptr %pair, i64 16)
  ret ptr addrspace(1) %o
}

; %last is the object of the iteration before, which this one's allocation has aged.
define void @list(ptr addrspace(1) %given) gc "cangjie" {
entry:
  %head = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 8)
  br label %loop
loop:
  %last = phi ptr addrspace(1) [ %head, %entry ], [ %node, %loop ]
  %node = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 8)
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %node, ptr addrspace(1) %last, ptr addrspace(1) %last)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %head, ptr addrspace(1) %given, ptr addrspace(1) %given)
  ret void
}
; ---- expected ----
; barrier-opt applied @either: A write to `%o` needs no barrier: no safepoint has passed since it was allocated.
; barrier-opt missed @list: The barrier stays: on the path `entry` → `loop`, `%head` is allocated and then passes the safepoint `%node = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 8)`.
; barrier-opt missed @list: The barrier stays: `%given` is no allocation of this function, so the collector may have seen it.
; declare ptr addrspace(1) @CJ_MCC_NewObject(ptr, i32)
;
; declare void @llvm.cj.gcwrite.ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
;
; declare void @llvm.cj.gcwrite.struct(ptr addrspace(1), ptr addrspace(1), ptr, i64)
;
; declare i1 @more() "cj_fast_call"
;
; define ptr addrspace(1) @either(i1 %c, ptr %pair) gc "cangjie" {
; entry:
;   br i1 %c, label %small, label %large
;
; small:
;   %a = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 16)
;   br label %join
;
; large:
;   %b = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 32)
;   br label %join
;
; join:
;   %o = phi ptr addrspace(1) [ %a, %small ], [ %b, %large ]
;   call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %o, ptr %pair, i64 16, i1 false)
;   ret ptr addrspace(1) %o
; }
;
; define void @list(ptr addrspace(1) %given) gc "cangjie" {
; entry:
;   %head = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 8)
;   br label %loop
;
; loop:
;   %last = phi ptr addrspace(1) [ %head, %entry ], [ %node, %loop ]
;   %node = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 8)
;   call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %node, ptr addrspace(1) %last, ptr addrspace(1) %last)
;   %again = call i1 @more()
;   br i1 %again, label %loop, label %done
;
; done:
;   call void @llvm.cj.gcwrite.ref(ptr addrspace(1) %head, ptr addrspace(1) %given, ptr addrspace(1) %given)
;   ret void
; }
;
; declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
