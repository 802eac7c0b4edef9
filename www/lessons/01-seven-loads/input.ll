; Seven fields of one particle, read one by one.
define float @energy(ptr dereferenceable(128) %p) {
  %x = load float, ptr %p, align 4
  %y.p = getelementptr inbounds i8, ptr %p, i64 4
  %y = load float, ptr %y.p, align 4
  %z.p = getelementptr inbounds i8, ptr %p, i64 8
  %z = load float, ptr %z.p, align 4
  %vx.p = getelementptr inbounds i8, ptr %p, i64 32
  %vx = load float, ptr %vx.p, align 4
  %vy.p = getelementptr inbounds i8, ptr %p, i64 36
  %vy = load float, ptr %vy.p, align 4
  %mass.p = getelementptr inbounds i8, ptr %p, i64 72
  %mass = load float, ptr %mass.p, align 4
  %kind.p = getelementptr inbounds i8, ptr %p, i64 92
  %kind = load i32, ptr %kind.p, align 4
  %s0 = fadd float %x, %y
  %s1 = fadd float %s0, %z
  %s2 = fadd float %s1, %vx
  %s3 = fadd float %s2, %vy
  %weighted = fmul float %s3, %mass
  %factor = sitofp i32 %kind to float
  %energy = fmul float %weighted, %factor
  ret float %energy
}
