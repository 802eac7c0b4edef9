; ModuleID = 'source.cl'
source_filename = "source.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @reduce(ptr addrspace(1) noundef readonly align 4 captures(none) %in, ptr addrspace(1) noundef writeonly align 4 captures(none) %out, ptr addrspace(3) noundef align 4 captures(none) %tile) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
entry:
  %call.i = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %call1.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %in, i64 %call1.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  %arrayidx2.i = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i64 %call.i
  store i32 %0, ptr addrspace(3) %arrayidx2.i, align 4, !tbaa !3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call3.i = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %stride.0.i1 = lshr i64 %call3.i, 1
  %cmp.not.i2 = icmp eq i64 %stride.0.i1, 0
  br i1 %cmp.not.i2, label %for.cond.cleanup.i, label %for.body.i

for.cond.cleanup.i:                               ; preds = %if.end.i, %entry
  %cmp9.i = icmp eq i64 %call.i, 0
  br i1 %cmp9.i, label %if.then10.i, label %__clang_ocl_kern_imp_reduce.exit

for.body.i:                                       ; preds = %entry, %if.end.i
  %stride.0.i3 = phi i64 [ %stride.0.i, %if.end.i ], [ %stride.0.i1, %entry ]
  %cmp4.i = icmp ult i64 %call.i, %stride.0.i3
  br i1 %cmp4.i, label %if.then.i, label %if.end.i

if.then.i:                                        ; preds = %for.body.i
  %arrayidx5.i = getelementptr inbounds nuw i32, ptr addrspace(3) %arrayidx2.i, i64 %stride.0.i3
  %1 = load i32, ptr addrspace(3) %arrayidx5.i, align 4, !tbaa !3
  %2 = load i32, ptr addrspace(3) %arrayidx2.i, align 4, !tbaa !3
  %add7.i = add nsw i32 %2, %1
  store i32 %add7.i, ptr addrspace(3) %arrayidx2.i, align 4, !tbaa !3
  br label %if.end.i

if.end.i:                                         ; preds = %if.then.i, %for.body.i
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %stride.0.i = lshr i64 %stride.0.i3, 1
  %cmp.not.i = icmp eq i64 %stride.0.i, 0
  br i1 %cmp.not.i, label %for.cond.cleanup.i, label %for.body.i, !llvm.loop !11

if.then10.i:                                      ; preds = %for.cond.cleanup.i
  %3 = load i32, ptr addrspace(3) %tile, align 4, !tbaa !3
  %call12.i = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #4
  %arrayidx13.i = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %call12.i
  store i32 %3, ptr addrspace(1) %arrayidx13.i, align 4, !tbaa !3
  br label %__clang_ocl_kern_imp_reduce.exit

__clang_ocl_kern_imp_reduce.exit:                 ; preds = %for.cond.cleanup.i, %if.then10.i
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_reduce(ptr addrspace(1) noundef readonly align 4 captures(none) %in, ptr addrspace(1) noundef writeonly align 4 captures(none) %out, ptr addrspace(3) noundef align 4 captures(none) %tile) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
entry:
  %call = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %call1 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx = getelementptr inbounds nuw i32, ptr addrspace(1) %in, i64 %call1
  %0 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !3
  %arrayidx2 = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i64 %call
  store i32 %0, ptr addrspace(3) %arrayidx2, align 4, !tbaa !3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call3 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %stride.027 = lshr i64 %call3, 1
  %cmp.not28 = icmp eq i64 %stride.027, 0
  br i1 %cmp.not28, label %for.cond.cleanup, label %for.body

for.cond.cleanup:                                 ; preds = %if.end, %entry
  %cmp9 = icmp eq i64 %call, 0
  br i1 %cmp9, label %if.then10, label %if.end14

for.body:                                         ; preds = %entry, %if.end
  %stride.029 = phi i64 [ %stride.0, %if.end ], [ %stride.027, %entry ]
  %cmp4 = icmp ult i64 %call, %stride.029
  br i1 %cmp4, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  %arrayidx5 = getelementptr inbounds nuw i32, ptr addrspace(3) %arrayidx2, i64 %stride.029
  %1 = load i32, ptr addrspace(3) %arrayidx5, align 4, !tbaa !3
  %2 = load i32, ptr addrspace(3) %arrayidx2, align 4, !tbaa !3
  %add7 = add nsw i32 %2, %1
  store i32 %add7, ptr addrspace(3) %arrayidx2, align 4, !tbaa !3
  br label %if.end

if.end:                                           ; preds = %if.then, %for.body
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %stride.0 = lshr i64 %stride.029, 1
  %cmp.not = icmp eq i64 %stride.0, 0
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !11

if.then10:                                        ; preds = %for.cond.cleanup
  %3 = load i32, ptr addrspace(3) %tile, align 4, !tbaa !3
  %call12 = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #4
  %arrayidx13 = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %call12
  store i32 %3, ptr addrspace(1) %arrayidx13, align 4, !tbaa !3
  br label %if.end14

if.end14:                                         ; preds = %if.then10, %for.cond.cleanup
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #2

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i32 1, i32 1, i32 3}
!8 = !{!"none", !"none", !"none"}
!9 = !{!"int*", !"int*", !"int*"}
!10 = !{!"const", !"", !""}
!11 = distinct !{!11, !12}
!12 = !{!"llvm.loop.unroll.disable"}
