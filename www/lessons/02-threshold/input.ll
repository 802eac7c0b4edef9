; ModuleID = 'source.c'
source_filename = "source.c"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local spir_func i32 @shade(ptr noundef readonly captures(none) %p) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !6
  %green = getelementptr inbounds nuw i8, ptr %p, i64 4
  %1 = load i32, ptr %green, align 4, !tbaa !8
  %add = add nsw i32 %1, %0
  %alpha = getelementptr inbounds nuw i8, ptr %p, i64 12
  %2 = load i32, ptr %alpha, align 4, !tbaa !9
  %mul = mul nsw i32 %add, %2
  ret i32 %mul
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!llvm.module.flags = !{!0, !1}
!llvm.errno.tbaa = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{!3, !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C/C++ TBAA"}
!6 = !{!7, !3, i64 0}
!7 = !{!"Pixel", !3, i64 0, !3, i64 4, !3, i64 8, !3, i64 12}
!8 = !{!7, !3, i64 4}
!9 = !{!7, !3, i64 12}
