; passes: sroa
%pair = type { i32, i32 }
%record = type { ptr, float, [20 x i8] }
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @fields(i32 %a, i1 %c) {
entry:
  %p = alloca %pair
  %y = getelementptr %pair, ptr %p, i32 0, i32 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  br i1 %c, label %set, label %done
set:
  store i32 %a, ptr %y
  br label %done
done:
  %first = load i32, ptr %p
  %second = load i32, ptr %y
  %sum = add i32 %first, %second
  ret i32 %sum
}

; A small struct is passed and returned as one integer.
define i64 @coerced(i64 %packed) {
  %p = alloca %pair
  store i64 %packed, ptr %p
  %y = getelementptr i8, ptr %p, i64 4
  store float 1.0, ptr %y
  %whole = load i64, ptr %p
  ret i64 %whole
}

; The bytes that are only copied must still arrive.
define void @copied(ptr %from, ptr %to) {
  %r = alloca %record
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr align 8 %from, i64 32, i1 false)
  %f = getelementptr %record, ptr %r, i32 0, i32 1
  %old = load float, ptr %f
  %new = fneg float %old
  store float %new, ptr %f
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr %r, i64 32, i1 false)
  ret void
}
; ---- expected ----
; sroa applied @fields: Split `%p` into the parts that are accessed (2): every offset is constant, and its address does not escape.
; sroa applied @coerced: Split `%p` into the parts that are accessed (2): every offset is constant, and its address does not escape.
; sroa applied @copied: Split `%r` into the parts that are accessed (3): every offset is constant, and its address does not escape.
; sroa missed @copied: `%r.at0` stays in memory: it is only copied or filled, so it has no scalar parts.
; sroa missed @copied: `%r.at12` stays in memory: it is only copied or filled, so it has no scalar parts.
; %pair = type { i32, i32 }
; %record = type { ptr, float, [20 x i8] }
;
; declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
;
; declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
;
; define i32 @fields(i32 %a, i1 %c) {
; entry:
;   br i1 %c, label %set, label %done
;
; set:
;   br label %done
;
; done:
;   %p.at4.0 = phi i32 [ 0, %entry ], [ %a, %set ]
;   %sum = add i32 0, %p.at4.0
;   ret i32 %sum
; }
;
; define i64 @coerced(i64 %packed) {
;   %1 = trunc i64 %packed to i32
;   %2 = lshr i64 %packed, 32
;   %3 = trunc i64 %2 to i32
;   %4 = bitcast i32 %3 to float
;   %5 = zext i32 %1 to i64
;   %6 = bitcast float 1.000000e+00 to i32
;   %7 = zext i32 %6 to i64
;   %8 = shl i64 %7, 32
;   %9 = or i64 %5, %8
;   ret i64 %9
; }
;
; define void @copied(ptr %from, ptr %to) {
;   %r.at0 = alloca [8 x i8]
;   %r.at12 = alloca [20 x i8]
;   call void @llvm.memcpy.p0.p0.i64(ptr %r.at0, ptr %from, i64 8, i1 false)
;   %1 = getelementptr inbounds i8, ptr %from, i64 8
;   %2 = load float, ptr %1, align 8
;   %3 = getelementptr inbounds i8, ptr %from, i64 12
;   call void @llvm.memcpy.p0.p0.i64(ptr %r.at12, ptr %3, i64 20, i1 false)
;   %new = fneg float %2
;   call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %r.at0, i64 8, i1 false)
;   %4 = getelementptr inbounds i8, ptr %to, i64 8
;   store float %new, ptr %4, align 4
;   %5 = getelementptr inbounds i8, ptr %to, i64 12
;   call void @llvm.memcpy.p0.p0.i64(ptr %5, ptr %r.at12, i64 20, i1 false)
;   ret void
; }
