; A debug record is no use of its value: it follows a replacement, and outlives a deletion.
; passes: instsimplify,dce

; output: #dbg_value(i32 %a, !4
; output: #dbg_value(i32 poison, !4
; absent: %same
; absent: %dead
define i32 @f(i32 %a) !dbg !3 {
  %same = add i32 %a, 0
    #dbg_value(i32 %same, !4, !DIExpression(), !5)
  %dead = mul i32 %a, %a
    #dbg_value(i32 %dead, !4, !DIExpression(), !5)
  ret i32 %same
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !6, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DISubroutineType(types: !{})
