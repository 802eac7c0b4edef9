; ModuleID = 'source.c'
source_filename = "source.c"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local spir_func i32 @no_store(ptr noundef readonly captures(none) %p) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !2
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %p, i64 4
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !2
  %mul = mul nsw i32 %1, %0
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %p, i64 8
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !2
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %p, i64 12
  %3 = load i32, ptr %arrayidx3, align 4, !tbaa !2
  %mul4 = mul nsw i32 %3, %2
  %add = add nsw i32 %mul4, %mul
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %p, i64 16
  %4 = load i32, ptr %arrayidx5, align 4, !tbaa !2
  %arrayidx6 = getelementptr inbounds nuw i8, ptr %p, i64 20
  %5 = load i32, ptr %arrayidx6, align 4, !tbaa !2
  %mul7 = mul nsw i32 %5, %4
  %arrayidx8 = getelementptr inbounds nuw i8, ptr %p, i64 24
  %6 = load i32, ptr %arrayidx8, align 4, !tbaa !2
  %arrayidx9 = getelementptr inbounds nuw i8, ptr %p, i64 28
  %7 = load i32, ptr %arrayidx9, align 4, !tbaa !2
  %mul10 = mul nsw i32 %7, %6
  %add11 = add nsw i32 %mul10, %mul7
  %xor = xor i32 %add11, %add
  ret i32 %xor
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func i32 @may_alias(ptr noundef readonly captures(none) %p, ptr noundef writeonly captures(none) initializes((0, 4)) %out) local_unnamed_addr #1 {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !2
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %p, i64 4
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !2
  %mul = mul nsw i32 %1, %0
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %p, i64 8
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !2
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %p, i64 12
  %3 = load i32, ptr %arrayidx3, align 4, !tbaa !2
  %mul4 = mul nsw i32 %3, %2
  %add = add nsw i32 %mul4, %mul
  store i32 %add, ptr %out, align 4, !tbaa !2
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %p, i64 16
  %4 = load i32, ptr %arrayidx5, align 4, !tbaa !2
  %arrayidx6 = getelementptr inbounds nuw i8, ptr %p, i64 20
  %5 = load i32, ptr %arrayidx6, align 4, !tbaa !2
  %mul7 = mul nsw i32 %5, %4
  %arrayidx8 = getelementptr inbounds nuw i8, ptr %p, i64 24
  %6 = load i32, ptr %arrayidx8, align 4, !tbaa !2
  %arrayidx9 = getelementptr inbounds nuw i8, ptr %p, i64 28
  %7 = load i32, ptr %arrayidx9, align 4, !tbaa !2
  %mul10 = mul nsw i32 %7, %6
  %add11 = add nsw i32 %mul10, %mul7
  ret i32 %add11
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func i32 @no_alias(ptr noalias noundef readonly captures(none) %p, ptr noalias noundef writeonly captures(none) initializes((0, 4)) %out) local_unnamed_addr #1 {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !2
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %p, i64 4
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !2
  %mul = mul nsw i32 %1, %0
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %p, i64 8
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !2
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %p, i64 12
  %3 = load i32, ptr %arrayidx3, align 4, !tbaa !2
  %mul4 = mul nsw i32 %3, %2
  %add = add nsw i32 %mul4, %mul
  store i32 %add, ptr %out, align 4, !tbaa !2
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %p, i64 16
  %4 = load i32, ptr %arrayidx5, align 4, !tbaa !2
  %arrayidx6 = getelementptr inbounds nuw i8, ptr %p, i64 20
  %5 = load i32, ptr %arrayidx6, align 4, !tbaa !2
  %mul7 = mul nsw i32 %5, %4
  %arrayidx8 = getelementptr inbounds nuw i8, ptr %p, i64 24
  %6 = load i32, ptr %arrayidx8, align 4, !tbaa !2
  %arrayidx9 = getelementptr inbounds nuw i8, ptr %p, i64 28
  %7 = load i32, ptr %arrayidx9, align 4, !tbaa !2
  %mul10 = mul nsw i32 %7, %6
  %add11 = add nsw i32 %mul10, %mul7
  ret i32 %add11
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!llvm.module.flags = !{!0, !1}
!llvm.errno.tbaa = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{!3, !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C/C++ TBAA"}
