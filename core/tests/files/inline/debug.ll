; passes: inline
define i32 @inner(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !6, !DIExpression(), !7)
  %y = add i32 %x, 1, !dbg !7
  ret i32 %y, !dbg !7
}

define i32 @middle(i32 %x) !dbg !4 {
  %y = call i32 @inner(i32 %x), !dbg !8
  ret i32 %y, !dbg !8
}

define i32 @outer(i32 %x) !dbg !5 {
  %y = call i32 @middle(i32 %x), !dbg !9
  ret i32 %y, !dbg !9
}

define i32 @without_debug_info(i32 %x) {
  %y = call i32 @inner(i32 %x)
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "inner", type: !10, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "middle", type: !10, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "outer", type: !10, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "x", arg: 1, scope: !3)
!7 = !DILocation(line: 1, scope: !3)
!8 = !DILocation(line: 2, scope: !4)
!9 = !DILocation(line: 3, scope: !5)
!10 = !DISubroutineType(types: !{})
; ---- expected ----
; inline applied @middle: Inlined `@inner` (size 2): it is small.
; inline applied @outer: Inlined `@middle` (size 2): it is small.
; inline applied @without_debug_info: Inlined `@inner` (size 2): it is small.
; define i32 @inner(i32 %x) !dbg !3 {
;   #dbg_value(i32 %x, !6, !DIExpression(), !7)
;   %y = add i32 %x, 1, !dbg !7
;   ret i32 %y, !dbg !7
; }
;
; define i32 @middle(i32 %x) !dbg !4 {
;   #dbg_value(i32 %x, !6, !DIExpression(), !12)
;   %y.0 = add i32 %x, 1, !dbg !12
;   ret i32 %y.0, !dbg !8
; }
;
; define i32 @outer(i32 %x) !dbg !5 {
;   #dbg_value(i32 %x, !6, !DIExpression(), !15)
;   %y.0 = add i32 %x, 1, !dbg !15
;   ret i32 %y.0, !dbg !9
; }
;
; define i32 @without_debug_info(i32 %x) {
;   %y.0 = add i32 %x, 1
;   ret i32 %y.0
; }
;
; !llvm.dbg.cu = !{!0}
; !llvm.module.flags = !{!2}
;
; !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
; !1 = !DIFile(filename: "a.c", directory: "")
; !2 = !{i32 2, !"Debug Info Version", i32 3}
; !3 = distinct !DISubprogram(name: "inner", type: !10, spFlags: DISPFlagDefinition, unit: !0)
; !4 = distinct !DISubprogram(name: "middle", type: !10, spFlags: DISPFlagDefinition, unit: !0)
; !5 = distinct !DISubprogram(name: "outer", type: !10, spFlags: DISPFlagDefinition, unit: !0)
; !6 = !DILocalVariable(name: "x", arg: 1, scope: !3)
; !7 = !DILocation(line: 1, scope: !3)
; !8 = !DILocation(line: 2, scope: !4)
; !9 = !DILocation(line: 3, scope: !5)
; !10 = !DISubroutineType(types: !{})
; !11 = distinct !DILocation(line: 2, scope: !4)
; !12 = !DILocation(line: 1, scope: !3, inlinedAt: !11)
; !13 = distinct !DILocation(line: 3, scope: !5)
; !14 = distinct !DILocation(line: 2, scope: !4, inlinedAt: !13)
; !15 = !DILocation(line: 1, scope: !3, inlinedAt: !14)
; !16 = !DILocation(line: 2, scope: !4, inlinedAt: !13)
