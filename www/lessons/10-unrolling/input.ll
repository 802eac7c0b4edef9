; ModuleID = 'source.c'
source_filename = "source.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i32 @blur(ptr noundef readonly captures(none) %weights) local_unnamed_addr #0 {
entry:
  br label %while.body

while.body:                                       ; preds = %entry, %while.body
  %total.09 = phi i32 [ 0, %entry ], [ %add3, %while.body ]
  %tap.08 = phi i32 [ 2, %entry ], [ %2, %while.body ]
  %vecinit = insertelement <2 x i32> poison, i32 %tap.08, i64 0
  %vecinit1 = shufflevector <2 x i32> %vecinit, <2 x i32> poison, <2 x i32> zeroinitializer
  %add = add <2 x i32> %vecinit1, <i32 -2, i32 1>
  %mul = mul nsw i32 %total.09, 7
  %0 = extractelement <2 x i32> %add, i64 0
  %idxprom = sext i32 %0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %weights, i64 %idxprom
  %1 = load i32, ptr %arrayidx, align 4, !tbaa !4
  %add3 = add nsw i32 %1, %mul
  %2 = extractelement <2 x i32> %add, i64 1
  %cmp = icmp slt i32 %2, 6
  br i1 %cmp, label %while.body, label %while.end, !llvm.loop !8

while.end:                                        ; preds = %while.body
  ret i32 %add3
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
