; ModuleID = 'source.c'
source_filename = "source.c"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local spir_func i32 @ends(ptr noundef readonly captures(none) %p) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !2
  %tail = getelementptr inbounds nuw i8, ptr %p, i64 240
  %1 = load i32, ptr %tail, align 4, !tbaa !2
  %mul = mul nsw i32 %1, %0
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %p, i64 4
  %2 = load i32, ptr %arrayidx3, align 4, !tbaa !2
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %p, i64 244
  %3 = load i32, ptr %arrayidx5, align 4, !tbaa !2
  %mul6 = mul nsw i32 %3, %2
  %add = add nsw i32 %mul6, %mul
  %arrayidx8 = getelementptr inbounds nuw i8, ptr %p, i64 8
  %4 = load i32, ptr %arrayidx8, align 4, !tbaa !2
  %arrayidx10 = getelementptr inbounds nuw i8, ptr %p, i64 248
  %5 = load i32, ptr %arrayidx10, align 4, !tbaa !2
  %mul11 = mul nsw i32 %5, %4
  %add12 = add nsw i32 %add, %mul11
  %arrayidx14 = getelementptr inbounds nuw i8, ptr %p, i64 12
  %6 = load i32, ptr %arrayidx14, align 4, !tbaa !2
  %arrayidx16 = getelementptr inbounds nuw i8, ptr %p, i64 252
  %7 = load i32, ptr %arrayidx16, align 4, !tbaa !2
  %mul17 = mul nsw i32 %7, %6
  %add18 = add nsw i32 %add12, %mul17
  ret i32 %add18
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
