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
