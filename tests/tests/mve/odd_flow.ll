declare ptr @table()
declare <4 x i32> @first()
declare i32 @personality(...)

; The base exists only on the edge into the loop, so nothing ahead of the loop may read it.
define <4 x i32> @base_from_invoke(i1 %more) personality ptr @personality {
entry:
  %base = invoke ptr @table() to label %loop unwind label %failed
loop:
  %iv = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %iv.next, %loop ]
  %p = getelementptr i32, ptr %base, <4 x i32> %iv
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  %iv.next = add <4 x i32> %iv, splat (i32 4)
  br i1 %more, label %loop, label %exit
exit:
  ret <4 x i32> %v
failed:
  %exception = landingpad i32 cleanup
  resume i32 %exception
}

define <4 x i32> @start_from_invoke(ptr %base, i1 %more) personality ptr @personality {
entry:
  %start = invoke <4 x i32> @first() to label %loop unwind label %failed
loop:
  %iv = phi <4 x i32> [ %start, %entry ], [ %iv.next, %loop ]
  %index = mul <4 x i32> %iv, splat (i32 3)
  %p = getelementptr i32, ptr %base, <4 x i32> %index
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  %iv.next = add <4 x i32> %iv, splat (i32 4)
  br i1 %more, label %loop, label %exit
exit:
  ret <4 x i32> %v
failed:
  %exception = landingpad i32 cleanup
  resume i32 %exception
}

define void @rings(ptr %base) {
entry:
  ret void
dead:
  %ring = getelementptr i32, <4 x ptr> %ring, <4 x i32> splat (i32 1)
  %p = getelementptr i32, <4 x ptr> %ring, i32 1
  %index = add <4 x i32> %index, %v
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> %v)
  %q = getelementptr i32, ptr %base, <4 x i32> %index
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %v, <4 x ptr> align 4 %q, <4 x i1> splat (i1 true))
  %r = getelementptr i8, ptr %base, <4 x i32> %wide
  %narrow = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %r, <4 x i1> splat (i1 true), <4 x i8> poison)
  %wide = zext <4 x i8> %narrow to <4 x i32>
  %s = getelementptr i32, ptr %base, <4 x i32> %own
  %own = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %s, <4 x i1> splat (i1 true), <4 x i32> poison)
  br label %dead
}

define <vscale x 4 x i32> @scalable(<vscale x 4 x ptr> %p, <vscale x 4 x i1> %mask) {
  %v = call <vscale x 4 x i32> @llvm.masked.gather.nxv4i32.nxv4p0(<vscale x 4 x ptr> align 4 %p, <vscale x 4 x i1> %mask, <vscale x 4 x i32> poison)
  ret <vscale x 4 x i32> %v
}
