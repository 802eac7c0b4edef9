; A big-endian 32-bit layout, offsets that wrap, scalable vectors and types that are no plain bits.
target datalayout = "E-p:32:32-ni:7-p7:64:64"
%U = type opaque
@g = global [4 x i32] zeroinitializer
@t = constant {i8, [0 x i32], i32, <2 x i16>} {i8 1, [0 x i32] [], i32 5, <2 x i16> <i16 1, i16 2>}
@tl = thread_local global [4 x i32] zeroinitializer

define i32 @tab() {
  %a = load i32, ptr getelementptr (i8, ptr @t, i32 4)
  %b = load i32, ptr getelementptr (i8, ptr @t, i32 8)
  %c = add i32 %a, %b
  ret i32 %c
}

define void @ni(ptr %p, ptr noalias %o) {
  %q = getelementptr i8, ptr %p, i32 8
  %r = getelementptr i8, ptr %p, i32 16
  %a = load ptr addrspace(7), ptr %p
  %b = load ptr addrspace(7), ptr %q
  %c = load i1, ptr %r
  %d = load x86_fp80, ptr %q, align 1
  %e = load <3 x i1>, ptr %r
  %o1 = getelementptr i8, ptr %o, i32 8
  %o2 = getelementptr i8, ptr %o, i32 16
  store ptr addrspace(7) %a, ptr %o
  store ptr addrspace(7) %b, ptr %o1
  store i1 %c, ptr %o2
  ret void
}

define i64 @wrap(ptr %p) {
  %a = getelementptr i8, ptr %p, i32 2147483644
  %b = getelementptr i8, ptr %p, i32 -2147483648
  %c = getelementptr i8, ptr %p, i64 4294967300
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %z = load i16, ptr %c
  %w = load i8, ptr %p
  %s = add i32 %x, %y
  %e = zext i32 %s to i64
  store i16 %z, ptr @g
  store i8 %w, ptr getelementptr (i8, ptr @g, i32 2)
  ret i64 %e
}

define void @scal(ptr %p, i32 %n) {
  %s = alloca <vscale x 4 x i32>
  %a = getelementptr <vscale x 4 x i32>, ptr %p, i32 1
  %b = getelementptr <vscale x 4 x i32>, ptr %p, i32 0, i32 1
  %k = getelementptr [2 x <vscale x 4 x i32>], ptr @g, i32 0, i32 1
  %x = load <vscale x 4 x i32>, ptr %a
  %y = load i32, ptr %b
  %z = load i32, ptr %k
  %c = icmp eq <vscale x 4 x i32> %x, %x
  %one = udiv <vscale x 4 x i32> %x, %x
  %two = add <vscale x 4 x i32> splat (i32 1), splat (i32 1)
  %bc = bitcast <vscale x 4 x i32> splat (i32 1) to <vscale x 2 x i64>
  %ee = extractelement <vscale x 4 x i32> splat (i32 1), i32 9
  %sh = shufflevector <vscale x 4 x i32> %x, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %e2 = extractelement <vscale x 4 x i32> %sh, i32 1
  store <vscale x 4 x i1> %c, ptr %p
  store <vscale x 4 x i32> %one, ptr %s
  store <vscale x 4 x i32> %two, ptr %a
  store <vscale x 2 x i64> %bc, ptr %a
  store i32 %ee, ptr %b
  store i32 %e2, ptr %p
  store i32 %z, ptr %k
  store i32 %y, ptr %k
  ret void
}
declare ptr @mt(ptr)

define ptr @must(ptr %p) {
  %r = musttail call ptr @mt(ptr %p)
  ret ptr %r
}
declare void @se(ptr swifterror)
declare void @ia(ptr inalloca(i32))

define ptr @swift() {
  %s = alloca swifterror ptr
  %i = alloca inalloca i32
  store i32 1, ptr %i
  store ptr null, ptr %s
  %v = load ptr, ptr %s
  ret ptr %v
}

define void @targ(target("spirv.Event") %e, ptr %p) {
  %s = alloca target("spirv.Event")
  %v = load target("spirv.Event"), ptr %s
  store target("spirv.Event") %v, ptr %p
  %sel = select i1 poison, i32 1, i32 2
  %f = freeze i32 undef
  %u = sub i32 %f, %f
  %w = extractelement <2 x i32> <i32 1, i32 2>, i64 4294967296
  %bb = bitcast <1 x i32> <i32 7> to i32
  %bp = bitcast <1 x ptr> <ptr @g> to ptr
  %ppc = fadd ppc_fp128 0xM3FF00000000000000000000000000000, 0xM3FF00000000000000000000000000000
  %pb = bitcast ppc_fp128 %ppc to <2 x i64>
  store <2 x i64> %pb, ptr %p
  store i32 %w, ptr %bp
  store i32 %bb, ptr %bp
  ret void
}
