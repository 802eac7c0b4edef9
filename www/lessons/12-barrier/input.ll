; ModuleID = 'source.cl'
source_filename = "source.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @mirror(ptr addrspace(1) noundef align 4 captures(none) %data, ptr addrspace(3) noundef align 4 captures(none) %tile, ptr addrspace(1) noundef readonly align 4 captures(none) %gain) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
entry:
  %call.i = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %0 = load i32, ptr addrspace(1) %gain, align 4, !tbaa !3
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %data, i64 %call.i
  %1 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  %arrayidx1.i = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i64 %call.i
  store i32 %1, ptr addrspace(3) %arrayidx1.i, align 4, !tbaa !3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call2.i = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %2 = xor i64 %call.i, -1
  %3 = getelementptr i32, ptr addrspace(3) %tile, i64 %call2.i
  %arrayidx4.i = getelementptr i32, ptr addrspace(3) %3, i64 %2
  %4 = load i32, ptr addrspace(3) %arrayidx4.i, align 4, !tbaa !3
  %mul.i = mul nsw i32 %4, %0
  %add.i = add nsw i32 %mul.i, %1
  store i32 %add.i, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_mirror(ptr addrspace(1) noundef align 4 captures(none) %data, ptr addrspace(3) noundef align 4 captures(none) %tile, ptr addrspace(1) noundef readonly align 4 captures(none) %gain) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
entry:
  %call = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %0 = load i32, ptr addrspace(1) %gain, align 4, !tbaa !3
  %arrayidx = getelementptr inbounds nuw i32, ptr addrspace(1) %data, i64 %call
  %1 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !3
  %arrayidx1 = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i64 %call
  store i32 %1, ptr addrspace(3) %arrayidx1, align 4, !tbaa !3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call2 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %2 = xor i64 %call, -1
  %3 = getelementptr i32, ptr addrspace(3) %tile, i64 %call2
  %arrayidx4 = getelementptr i32, ptr addrspace(3) %3, i64 %2
  %4 = load i32, ptr addrspace(3) %arrayidx4, align 4, !tbaa !3
  %mul = mul nsw i32 %4, %0
  %add = add nsw i32 %mul, %1
  store i32 %add, ptr addrspace(1) %arrayidx, align 4, !tbaa !3
  ret void
}

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @last(ptr addrspace(1) noundef readonly align 4 captures(none) %data, ptr addrspace(3) noundef align 4 captures(none) %tile, ptr addrspace(1) noundef writeonly align 4 captures(none) %out) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !11 {
entry:
  %call.i = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %data, i64 %call.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  %arrayidx2.i = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i64 %call.i
  store i32 %0, ptr addrspace(3) %arrayidx2.i, align 4, !tbaa !3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call3.i = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %1 = getelementptr i32, ptr addrspace(3) %tile, i64 %call3.i
  %arrayidx4.i = getelementptr i8, ptr addrspace(3) %1, i64 -4
  %2 = load i32, ptr addrspace(3) %arrayidx4.i, align 4, !tbaa !3
  %call5.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx6.i = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %call5.i
  store i32 %2, ptr addrspace(1) %arrayidx6.i, align 4, !tbaa !3
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_last(ptr addrspace(1) noundef readonly align 4 captures(none) %data, ptr addrspace(3) noundef align 4 captures(none) %tile, ptr addrspace(1) noundef writeonly align 4 captures(none) %out) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !11 {
entry:
  %call = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %arrayidx = getelementptr inbounds nuw i32, ptr addrspace(1) %data, i64 %call
  %0 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !3
  %arrayidx2 = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i64 %call
  store i32 %0, ptr addrspace(3) %arrayidx2, align 4, !tbaa !3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call3 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %1 = getelementptr i32, ptr addrspace(3) %tile, i64 %call3
  %arrayidx4 = getelementptr i8, ptr addrspace(3) %1, i64 -4
  %2 = load i32, ptr addrspace(3) %arrayidx4, align 4, !tbaa !3
  %call5 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx6 = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %call5
  store i32 %2, ptr addrspace(1) %arrayidx6, align 4, !tbaa !3
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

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
!7 = !{i32 1, i32 3, i32 1}
!8 = !{!"none", !"none", !"none"}
!9 = !{!"int*", !"int*", !"int*"}
!10 = !{!"", !"", !"const"}
!11 = !{!"", !"", !""}
