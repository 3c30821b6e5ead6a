; passes: fuse-generators
declare ptr @irstep.generator(ptr, ...)
declare { i1, i64 } @irstep.next(ptr)
declare void @irstep.yield(i64)

define internal void @pair(i64 %x) !dbg !4 {
  %slot = alloca i64
  store i64 %x, ptr %slot, !dbg !6
  %double = add i64 %x, %x, !dbg !6
  call void @irstep.yield(i64 %double), !dbg !6
  %old = load i64, ptr %slot, !dbg !6
  %triple = add i64 %double, %old, !dbg !6
  call void @irstep.yield(i64 %triple), !dbg !6
  ret void, !dbg !6
}

define i64 @last(i64 %x) !dbg !5 {
entry:
  %g = call ptr (ptr, ...) @irstep.generator(ptr @pair, i64 %x), !dbg !7
  br label %loop, !dbg !7
loop:
  %seen = phi i64 [ 0, %entry ], [ %item, %loop ]
  %step = call { i1, i64 } @irstep.next(ptr %g), !dbg !7
  %got = extractvalue { i1, i64 } %step, 0, !dbg !7
  %item = extractvalue { i1, i64 } %step, 1, !dbg !7
  br i1 %got, label %loop, label %done, !dbg !7
done:
  ret i64 %seen, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Python, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "pair.py", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "pair", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "last", file: !1, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 2, scope: !4)
!7 = !DILocation(line: 6, scope: !5)
; ---- expected ----
; fuse-generators applied @pair: Removed `@pair`: all its generators are fused.
; fuse-generators applied @last: Fused `%g`, a generator of `@pair`: it has one consumer, and a state says where it goes on.
; declare ptr @irstep.generator(ptr, ...)
;
; declare { i1, i64 } @irstep.next(ptr)
;
; declare void @irstep.yield(i64)
;
; define i64 @last(i64 %x) !dbg !5 {
; entry:
;   %slot = alloca i64
;   br label %loop.0, !dbg !7
;
; loop.0:
;   br label %pair.start, !dbg !7
;
; loop:
;   %seen = phi i64 [ %pair.value.0, %pair.item ]
;   switch i32 %pair.state.0, label %pair.resume [
;     i32 2, label %pair.resume.0
;   ], !dbg !7
;
; pair.start:
;   store i64 %x, ptr %slot, !dbg !9
;   %double = add i64 %x, %x, !dbg !9
;   br label %pair.item, !dbg !9
;
; pair.resume:
;   %old = load i64, ptr %slot, !dbg !9
;   %triple = add i64 %double, %old, !dbg !9
;   br label %pair.item, !dbg !9
;
; pair.resume.0:
;   br label %pair.end, !dbg !7
;
; pair.end:
;   br label %pair.item.0, !dbg !7
;
; pair.item.0:
;   br label %done, !dbg !7
;
; pair.item:
;   %pair.state.0 = phi i32 [ 1, %pair.start ], [ 2, %pair.resume ]
;   %pair.value.0 = phi i64 [ %double, %pair.start ], [ %triple, %pair.resume ]
;   br label %loop, !dbg !7
;
; done:
;   ret i64 %seen, !dbg !7
; }
;
; !llvm.dbg.cu = !{!0}
; !llvm.module.flags = !{!2}
;
; !0 = distinct !DICompileUnit(language: DW_LANG_Python, file: !1, emissionKind: LineTablesOnly)
; !1 = !DIFile(filename: "pair.py", directory: "")
; !2 = !{i32 2, !"Debug Info Version", i32 3}
; !3 = !DISubroutineType(types: !{})
; !4 = distinct !DISubprogram(name: "pair", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
; !5 = distinct !DISubprogram(name: "last", file: !1, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
; !6 = !DILocation(line: 2, scope: !4)
; !7 = !DILocation(line: 6, scope: !5)
; !8 = distinct !DILocation(line: 6, scope: !5)
; !9 = !DILocation(line: 2, scope: !4, inlinedAt: !8)
