; As LLVM 14 wrote gathers and scatters: with pointee types, and casts between them.
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0i32(<4 x i32*>, i32, <4 x i1>, <4 x i32>)
declare <4 x i16> @llvm.masked.gather.v4i16.v4p0i16(<4 x i16*>, i32, <4 x i1>, <4 x i16>)
declare void @llvm.masked.scatter.v4i32.v4p0i32(<4 x i32>, <4 x i32*>, i32, <4 x i1>)

define <4 x i32> @bytes(i8* %base, <4 x i1> %mask, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %iv = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %iv.next, %loop ]
  %offsets = mul <4 x i32> %iv, <i32 12, i32 12, i32 12, i32 12>
  %bytes = getelementptr i8, i8* %base, <4 x i32> %offsets
  %words = bitcast <4 x i8*> %bytes to <4 x i32*>
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0i32(<4 x i32*> %words, i32 4, <4 x i1> %mask, <4 x i32> undef)
  %iv.next = add <4 x i32> %iv, <i32 4, i32 4, i32 4, i32 4>
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret <4 x i32> %v
}

define <4 x i32> @merged(i32* %base, <4 x i1> %mask) {
  %inner = getelementptr i32, i32* %base, <4 x i32> <i32 0, i32 3, i32 6, i32 9>
  %outer = getelementptr i32, <4 x i32*> %inner, i32 1
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0i32(<4 x i32*> %outer, i32 0, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %v
}

define void @pointers(<4 x i32*> %to, <4 x i32> %data, <4 x i1> %mask) {
  call void @llvm.masked.scatter.v4i32.v4p0i32(<4 x i32> %data, <4 x i32*> %to, i32 4, <4 x i1> <i1 true, i1 true, i1 true, i1 true>)
  ret void
}

define <4 x i16> @null_base(<4 x i16*> %from, <4 x i1> %mask, <4 x i16> %otherwise) {
  %v = call <4 x i16> @llvm.masked.gather.v4i16.v4p0i16(<4 x i16*> %from, i32 2, <4 x i1> %mask, <4 x i16> %otherwise)
  ret <4 x i16> %v
}
