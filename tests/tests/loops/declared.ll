; Debug information as LLVM 14 writes it at -O0: with calls of `llvm.dbg.declare`.
define i32 @f(i32 %n) !dbg !3 {
entry:
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  %seen = alloca i32, i32 3, align 4
  store i32 %n, i32* %n.addr, align 4
  call void @llvm.dbg.declare(metadata i32* %n.addr, metadata !6, metadata !DIExpression()), !dbg !9
  call void @llvm.dbg.declare(metadata i32* %seen, metadata !8, metadata !DIExpression()), !dbg !9
  call void @llvm.dbg.declare(metadata i32* %i, metadata !7, metadata !DIExpression()), !dbg !9
  store i32 0, i32* %i, align 4, !dbg !9
  br label %test, !dbg !9

test:
  %0 = load i32, i32* %i, align 4, !dbg !9
  %more = icmp slt i32 %0, 3, !dbg !9
  br i1 %more, label %body, label %end, !dbg !9

body:
  %1 = load i32, i32* %n.addr, align 4, !dbg !9
  %at = getelementptr i32, i32* %seen, i32 %0, !dbg !9
  store i32 %1, i32* %at, align 4, !dbg !9
  %next = add nsw i32 %0, 1, !dbg !9
  store i32 %next, i32* %i, align 4, !dbg !9
  br label %test, !dbg !9

end:
  %2 = load i32, i32* %seen, align 4, !dbg !9
  ret i32 %2, !dbg !9
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{!5, !5})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "n", arg: 1, scope: !3, file: !1, line: 1, type: !5)
!7 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 1, type: !5)
!8 = !DILocalVariable(name: "seen", scope: !3, file: !1, line: 1, type: !5)
!9 = !DILocation(line: 1, column: 1, scope: !3)
