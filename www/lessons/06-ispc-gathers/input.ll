source_filename = "deinterleave.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"

declare void @__pseudo_masked_store_float(<8 x float>* nocapture, <8 x float>, <8 x i1>) local_unnamed_addr #0

; Function Attrs: nofree nounwind readonly
declare <8 x float> @__pseudo_gather_base_offsets32_float(i8*, i32, <8 x i32>, <8 x i1>) local_unnamed_addr #1

; Function Attrs: nounwind
define void @deinterleave___un_3C_unf_3E_un_3C_unf_3E_un_3C_Cunf_3E_(float* noalias nocapture %left, float* noalias nocapture %right, float* noalias %stereo, <8 x i1> %__mask) local_unnamed_addr #2 {
allocas:
  %stereo_load_ptr2int_2void = bitcast float* %stereo to i8*
  %stereo_load_offset_load28 = tail call <8 x float> @__pseudo_gather_base_offsets32_float(i8* %stereo_load_ptr2int_2void, i32 1, <8 x i32> <i32 0, i32 8, i32 16, i32 24, i32 32, i32 40, i32 48, i32 56>, <8 x i1> %__mask), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  %stereo_load9_offset_load32 = tail call <8 x float> @__pseudo_gather_base_offsets32_float(i8* %stereo_load_ptr2int_2void, i32 1, <8 x i32> <i32 4, i32 12, i32 20, i32 28, i32 36, i32 44, i32 52, i32 60>, <8 x i1> %__mask), !filename !6, !first_line !10, !first_column !8, !last_line !10, !last_column !11
  %ptrcast = bitcast float* %left to <8 x float>*
  tail call void @__pseudo_masked_store_float(<8 x float>* %ptrcast, <8 x float> %stereo_load_offset_load28, <8 x i1> %__mask) #4, !filename !6, !first_line !12, !first_column !13, !last_line !12, !last_column !14
  %ptrcast48 = bitcast float* %right to <8 x float>*
  tail call void @__pseudo_masked_store_float(<8 x float>* %ptrcast48, <8 x float> %stereo_load9_offset_load32, <8 x i1> %__mask) #4, !filename !6, !first_line !13, !first_column !13, !last_line !13, !last_column !15
  ret void
}

; Function Attrs: nofree nounwind
define void @deinterleave(float* noalias nocapture %left, float* noalias nocapture %right, float* noalias %stereo) local_unnamed_addr #3 {
allocas:
  %stereo_load_ptr2int_2void = bitcast float* %stereo to i8*
  %stereo_load_offset_load19 = tail call <8 x float> @__pseudo_gather_base_offsets32_float(i8* %stereo_load_ptr2int_2void, i32 1, <8 x i32> <i32 0, i32 8, i32 16, i32 24, i32 32, i32 40, i32 48, i32 56>, <8 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  %stereo_load6_offset_load23 = tail call <8 x float> @__pseudo_gather_base_offsets32_float(i8* %stereo_load_ptr2int_2void, i32 1, <8 x i32> <i32 4, i32 12, i32 20, i32 28, i32 36, i32 44, i32 52, i32 60>, <8 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>), !filename !6, !first_line !10, !first_column !8, !last_line !10, !last_column !11
  %ptrcast = bitcast float* %left to <8 x float>*
  store <8 x float> %stereo_load_offset_load19, <8 x float>* %ptrcast, align 4, !filename !6, !first_line !12, !first_column !13, !last_line !12, !last_column !14
  %ptrcast41 = bitcast float* %right to <8 x float>*
  store <8 x float> %stereo_load6_offset_load23, <8 x float>* %ptrcast41, align 4, !filename !6, !first_line !13, !first_column !13, !last_line !13, !last_column !15
  ret void
}

attributes #0 = { "min-legal-vector-width"="256" "prefer-vector-width"="256" }
attributes #1 = { nofree nounwind readonly "min-legal-vector-width"="256" "prefer-vector-width"="256" }
attributes #2 = { nounwind "min-legal-vector-width"="256" "prefer-vector-width"="256" }
attributes #3 = { nofree nounwind "min-legal-vector-width"="256" "prefer-vector-width"="256" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!2, !3, !4, !5}

!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 7, !"PIC Level", i32 2}
!4 = !{i32 7, !"uwtable", i32 1}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{!"deinterleave.ispc"}
!7 = !{i32 2}
!8 = !{i32 15}
!9 = !{i32 39}
!10 = !{i32 3}
!11 = !{i32 43}
!12 = !{i32 4}
!13 = !{i32 5}
!14 = !{i32 23}
!15 = !{i32 24}
