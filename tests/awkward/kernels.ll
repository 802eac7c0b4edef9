; Kernels whose barriers meet tokens, exceptions, odd allocas and irreducible cycles.
declare void @_Z7barrierj(i32) convergent
declare i64 @_Z12get_local_idj(i32)
declare i32 @pers(...)
declare void @t()
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.anchor()
declare void @cv() convergent
declare void @llvm.va_start.p0(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
%S = type {i32, i32}

define void @byv(ptr byval(%S) %s) {
  store i32 9, ptr %s
  call void @_Z7barrierj(i32 1)
  ret void
}

define spir_kernel void @k_byval(ptr noalias %o, ptr byval(%S) %s) {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %t = trunc i64 %i to i32
  %old = load i32, ptr %s
  %new = add i32 %old, %t
  store i32 %new, ptr %s
  call void @byv(ptr byval(%S) %s)
  %v = load i32, ptr %s
  %q = getelementptr i32, ptr %o, i64 %i
  store i32 %v, ptr %q
  ret void
}

define spir_kernel void @k_scal(ptr %o) {
  %a = alloca <vscale x 4 x i32>
  %i = call i64 @_Z12get_local_idj(i32 0)
  %q = getelementptr i32, ptr %o, i64 %i
  %v = load <vscale x 4 x i32>, ptr %q
  store <vscale x 4 x i32> %v, ptr %a
  call void @_Z7barrierj(i32 1)
  %w = load volatile <vscale x 4 x i32>, ptr %a
  store <vscale x 4 x i32> %v, ptr %q
  ret void
}

define spir_kernel void @k_tok(ptr %o) convergent {
  %t = call token @llvm.experimental.convergence.entry()
  call void @_Z7barrierj(i32 1) ["convergencectrl"(token %t)]
  call void @cv() ["convergencectrl"(token %t)]
  ret void
}

define spir_kernel void @k_tok2(ptr %o) convergent {
  %t = call token @llvm.experimental.convergence.entry()
  call void @cv() ["convergencectrl"(token %t)]
  ret void
}

define spir_kernel void @k_inv(ptr %o) personality ptr @pers {
  invoke void @_Z7barrierj(i32 1) to label %a unwind label %b
a:
  ret void
b:
  %l = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %l
}

define void @thrower() personality ptr @pers {
  invoke void @t() to label %a unwind label %b
a:
  call void @_Z7barrierj(i32 1)
  ret void
b:
  %l = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %l
}

define spir_kernel void @k_inl() {
  call void @thrower()
  ret void
}

define void @mt() {
  call void @_Z7barrierj(i32 1)
  musttail call void @t()
  ret void
}

define spir_kernel void @k_mt() {
  call void @mt()
  call void @t()
  ret void
}

define void @va(i32 %n, ...) {
  %l = alloca [32 x i8]
  call void @llvm.va_start.p0(ptr %l)
  call void @_Z7barrierj(i32 1)
  ret void
}

define spir_kernel void @k_va() {
  call void (i32, ...) @va(i32 1, i32 2)
  ret void
}

define spir_kernel void @k_mis() {
  call i32 @mt(i32 1)
  ret void
}

define spir_kernel void @k_dyn(ptr noalias %o) memory(argmem: readwrite) {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %sp = call ptr @llvm.stacksave.p0()
  %a = alloca i64, i32 3, align 64
  %z = alloca {}
  %b = alloca <3 x i1>
  call void @llvm.lifetime.start.p0(ptr %a)
  store i64 %i, ptr %a, align 64
  %c = trunc i64 %i to i3
  %cv = bitcast i3 %c to <3 x i1>
  %ag = insertvalue {i1, [2 x i64]} zeroinitializer, i64 %i, 1, 1
  call void @_Z7barrierj(i32 1)
  %v = load i64, ptr %a, align 64
  call void @llvm.lifetime.end.p0(ptr %a)
  %q = getelementptr {i1, [2 x i64]}, ptr %o, i64 %v
  store {i1, [2 x i64]} %ag, ptr %q
  store <3 x i1> %cv, ptr %q
  store {} zeroinitializer, ptr %z
  call void @llvm.stackrestore.p0(ptr %sp)
  ret void
}

define spir_kernel void @k_ba(ptr %o) {
  call void @_Z7barrierj(i32 1)
  indirectbr ptr blockaddress(@k_ba, %a), [label %a]
a:
  ret void
}

define spir_kernel void @k_irr(ptr noalias %o, i1 %c, i1 %d) {
e:
  %i = call i64 @_Z12get_local_idj(i32 0)
  br i1 %c, label %a, label %b
a:
  %x = phi i64 [%i, %e], [%y1, %b]
  %n = phi i64 [0, %e], [%m1, %b]
  call void @_Z7barrierj(i32 1)
  br label %b
b:
  %y = phi i64 [%x, %a], [1, %e]
  %m = phi i64 [%n, %a], [1, %e]
  %y1 = mul i64 %y, 3
  %m1 = add i64 %m, 1
  %k = icmp ult i64 %m1, 4
  br i1 %k, label %a, label %z
z:
  %q = getelementptr i64, ptr %o, i64 %i
  store i64 %y1, ptr %q
  ret void
}
