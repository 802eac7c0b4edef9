; Unreachable code that is defined by itself.
target triple = "thumbv8.1m.main-none-none-eabi"
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr>, i32, <4 x i1>, <4 x i32>)
declare void @llvm.masked.scatter.v4i32.v4p0(<4 x i32>, <4 x ptr>, i32, <4 x i1>)

define void @f(ptr %p) {
  ret void
d:
  %a = getelementptr i32, ptr %b, i32 1
  %b = getelementptr i32, ptr %a, i32 %i
  %i = add i32 %j, 0
  %j = or i32 %i, 0
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %self = load ptr, ptr %self
  %s2 = getelementptr i8, ptr %self, i32 8
  %self2 = load ptr, ptr %s2
  store ptr %self2, ptr %self
  store i32 %x, ptr %b
  store i32 %y, ptr %a
  %v = getelementptr i32, <4 x ptr> %v, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %g = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %v, i32 4, <4 x i1> splat (i1 true), <4 x i32> %g)
  %w = getelementptr i32, ptr %p, <4 x i32> %h
  %h = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %w, i32 4, <4 x i1> zeroinitializer, <4 x i32> %h)
  %sh = shufflevector <4 x i32> %ie, <4 x i32> %sh, <4 x i32> <i32 4, i32 5, i32 0, i32 7>
  %ie = insertelement <4 x i32> %sh, i32 %ee, i32 0
  %ee = extractelement <4 x i32> %ie, i32 0
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %ie, <4 x ptr> %v, i32 4, <4 x i1> splat (i1 true))
  %t = trunc i32 %z to i3
  %z = zext i3 %t to i32
  %slot = alloca i32
  store i32 %ld, ptr %slot
  %ld = load i32, ptr %slot
  %p1 = getelementptr i32, ptr %p, i32 1
  store i32 %l1, ptr %p
  store i32 %l0, ptr %p1
  %l0 = load i32, ptr %p
  %l1 = load i32, ptr %p1
  switch i3 %t, label %d [i3 1, label %d2]
d2:
  %ph = phi i32 [%ph2, %d]
  %ph2 = add i32 %ph, 1
  br label %d3
d3:
  br label %d4
d4:
  br label %d3
nopred:
  %e = phi i32 [%e, %nopred]
  br label %nopred
}
