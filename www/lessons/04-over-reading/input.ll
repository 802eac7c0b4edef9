; ModuleID = 'source.c'
source_filename = "source.c"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local spir_func i32 @four(ptr noundef readonly captures(none) %v) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr %v, align 4, !tbaa !2
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %v, i64 4
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !2
  %mul = mul nsw i32 %1, %0
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %v, i64 8
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !2
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %v, i64 12
  %3 = load i32, ptr %arrayidx3, align 4, !tbaa !2
  %mul4 = mul nsw i32 %3, %2
  %add = add nsw i32 %mul4, %mul
  ret i32 %add
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local spir_func i32 @three(ptr noundef readonly captures(none) %v) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr %v, align 4, !tbaa !2
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %v, i64 4
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !2
  %mul = mul nsw i32 %1, %0
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %v, i64 8
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !2
  %add = add nsw i32 %mul, %2
  ret i32 %add
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local spir_func i32 @three_of_four(ptr noundef readonly align 4 captures(none) dereferenceable(16) %v) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr %v, align 4, !tbaa !2
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %v, i64 4
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !2
  %mul = mul nsw i32 %1, %0
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %v, i64 8
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !2
  %add = add nsw i32 %mul, %2
  ret i32 %add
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
