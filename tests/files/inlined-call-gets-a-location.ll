; passes: subcfg-formation
; output: @leaf(i64 %x.s0), !dbg !DILocation(line: 0, scope: !4)
declare i64 @_Z12get_local_idj(i32)

define void @leaf(i64 %id) !dbg !5 {
  ret void
}

define void @without_debug_info() {
  %id = call i64 @_Z12get_local_idj(i32 0)
  call void @leaf(i64 %id)
  ret void
}

define spir_kernel void @kernel() !dbg !4 {
  call void @without_debug_info()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "kernel.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "kernel", unit: !0, spFlags: DISPFlagDefinition, type: !3)
!5 = distinct !DISubprogram(name: "leaf", unit: !0, spFlags: DISPFlagDefinition, type: !3)
