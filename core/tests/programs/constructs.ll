; Every instruction, type and kind of constant that LLVM has.
source_filename = "constructs\5C.c"
target datalayout = "e-m:e-p1:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
module asm "nop"

%pair = type { i32, ptr }
%"quoted type" = type <{ i8, %pair }>
%0 = type opaque
%alias = type [2 x i16]
$group = comdat largest

@7 = private unnamed_addr constant [4 x i8] c"a\22\\\00", section ".rodata", align 1
@"a b" = weak_odr hidden thread_local(initialexec) global %"quoted type" <{ i8 1, %pair { i32 -1, ptr @7 } }>, comdat($group), !note !0
@far = external addrspace(1) global %0
@floats = global { half, bfloat, float, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH3C00, bfloat 0xR3F80, float 1.5, float 0x7FF4000000000000, double 0x3FB999999999999A, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@ints = global { i1, i7, i200, %alias } { i1 true, i7 u0x7F, i200 -803469022129495137770981046170581301261101496891396417650688, %alias zeroinitializer }
@signed = global ptr ptrauth (ptr @exprs, i32 1, i64 5, ptr addrspace(1) @far)
@exprs = global [3 x i64] [i64 sub (i64 ptrtoint (ptr @7 to i64), i64 1), i64 ptrtoint (ptr getelementptr inbounds nuw inrange(-1, 2) (i8, ptr @7, i64 1) to i64), i64 ptrtoint (ptr addrspacecast (ptr addrspace(1) @far to ptr) to i64)]
@marked = global [4 x ptr] [ptr dso_local_equivalent @sink, ptr no_cfi @sink, ptr ptrauth (ptr @sink, i32 0, i64 7), ptr blockaddress(@control, %20)]
@second = internal alias i8, getelementptr (i8, ptr @7, i64 1)
@chosen = ifunc void (), ptr @resolver

declare !note !0 void @sink(...)
declare i32 @personality(...)
declare fastcc noundef range(i32 0, 9) i32 @attributed(ptr byval(%pair) align 8, i8 signext, ptr captures(none)) #0
declare void @llvm.experimental.noalias.scope.decl(metadata)

define ptr @resolver() prefix i32 1 prologue i8 144 {
  ret ptr null
}

define i64 @arithmetic(i32 %a, float %x, i8* %typed) gc "shadow-stack" {
  %1 = add nuw nsw i32 %a, 1
  %2 = sub i32 %1, %a
  %3 = mul i32 %2, %2
  %4 = udiv exact i32 %3, %a
  %5 = sdiv i32 %4, %a
  %6 = urem i32 %5, %a
  %7 = srem i32 %6, %a
  %8 = shl nuw i32 %7, %a
  %9 = lshr exact i32 %8, %a
  %10 = ashr i32 %9, %a
  %11 = and i32 %10, %a
  %12 = or disjoint i32 %11, %a
  %13 = xor i32 %12, undef
  %neg = fneg nnan float %x
  %sum = fadd fast float %neg, %x
  %"the difference" = fsub ninf nsz float %sum, %x
  %product = fmul arcp contract float %"the difference", %x
  %quotient = fdiv afn reassoc float %product, %x, !fpmath !{float 2.5}
  %rest = frem float %quotient, %x
  %wide = fpext float %rest to double
  %narrow = fptrunc double %wide to half
  %u = fptoui half %narrow to i8
  %s = fptosi half %narrow to i8
  %uf = uitofp nneg i8 %u to float
  %sf = sitofp i8 %s to float
  %less = fcmp nnan ult float %uf, %sf
  %same = icmp samesign ule i32 %13, %a
  %pick = select i1 %less, i1 %same, i1 poison
  %frozen = freeze i1 %pick
  %bit = zext nneg i1 %frozen to i16
  %signed = sext i16 %bit to i64
  %cut = trunc nuw i64 %signed to i32
  %bits = bitcast i32 %cut to float
  %pointer = inttoptr i32 %cut to ptr
  %moved = addrspacecast ptr %pointer to i8 addrspace(1)*
  %address = ptrtoaddr ptr %typed to i64
  %number = ptrtoint ptr addrspace(1) %moved to i64
  ret i64 %number
}

define <4 x ptr> @vectors(<4 x i32> %v, <vscale x 2 x i64> %s, { i8, [2 x i8] } %whole, target("spirv.Image", float, 1) %image) {
  %lane = extractelement <4 x i32> %v, i64 1
  %with = insertelement <4 x i32> <i32 1, i32 undef, i32 poison, i32 4>, i32 %lane, i8 0
  %mixed = shufflevector <4 x i32> %v, <4 x i32> %with, <2 x i32> <i32 7, i32 poison>
  %next = add <vscale x 2 x i64> %s, splat (i64 1)
  %member = extractvalue { i8, [2 x i8] } %whole, 1, 0
  %changed = insertvalue { i8, [2 x i8] } %whole, i8 %member, 0
  %addresses = getelementptr nusw %pair, ptr null, <4 x i32> %v, i32 1
  ret <4 x ptr> %addresses
}

define void @memory(ptr %p, i32 %n, ...) {
  %slot = alloca i32, i32 %n, align 16
  %far = alloca inalloca i8, addrspace(1)
  %plain = load volatile i32, ptr %slot, align 4, !range !{i32 0, i32 5}
  %shared = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic volatile i32 %plain, ptr %p release, align 4
  fence syncscope("agent") seq_cst
  %swapped = cmpxchg weak volatile ptr %p, i32 0, i32 %shared acq_rel monotonic, align 4
  %old = atomicrmw volatile fmax ptr %p, float 1.0 monotonic
  %argument = va_arg ptr %p, i32
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %result = tail call fastcc noundef i32 @attributed(ptr byval(%pair) align 8 %p, i8 signext 1, ptr null) cold [ "deopt"(i32 %n), "other"() ]
  call void asm sideeffect inteldialect "nop", "~{memory}"()
  musttail call void (ptr, i32, ...) @memory(ptr %p, i32 %n, ...)
  ret void
}

define i32 @control(i32 %0, ptr %target) personality ptr @personality {
  switch i32 %0, label %10 [ i32 1, label %20
                             i32 2, label %20 ]
10:
  indirectbr ptr %target, [label %20, label %30]
20:
  %merged = phi i32 [ 1, %1 ], [ 1, %1 ], [ 2, %10 ]
  callbr void asm "", "!i"() to label %30 [label %never]
30:
  invoke void (...) @sink(i32 %0) to label %done unwind label %landing
landing:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @7]
  resume { ptr, i32 } %caught
never:
  unreachable
done:
  ret i32 0
}

define void @funclets() personality ptr @personality {
entry:
  invoke void (...) @sink() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void (...) @sink() [ "funclet"(token %catch) ]
  catchret from %catch to label %done
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

define i32 @described(i32 %n) !dbg !12 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !13, !DIExpression(), !14)
    #dbg_value(!DIArgList(i32 %n, i32 2), !13, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !14)
    #dbg_label(!15, !14)
  store i32 %n, ptr %slot, !dbg !14
  ret i32 %n, !dbg !14
}

attributes #0 = { nounwind alignstack=16 memory(argmem: read, inaccessiblemem: write) "key"="value" "flag" }

!llvm.dbg.cu = !{!10}
!llvm.module.flags = !{!9}
!others = !{!0, !4}

!0 = !{!"text\0A", null, ptr @sink, !{}}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
!4 = !GenericDINode(tag: 3, header: "h", operands: {!0, null})
!9 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DICompileUnit(language: DW_LANG_C11, file: !11, emissionKind: FullDebug)
!11 = !DIFile(filename: "a.c", directory: "")
!12 = distinct !DISubprogram(name: "described", file: !11, type: !DISubroutineType(types: !{}), flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !10)
!13 = !DILocalVariable(name: "n", scope: !12, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!14 = !DILocation(line: 1, column: 2, scope: !12)
!15 = !DILabel(scope: !12, name: "start", file: !11, line: 1)
