; passes: subcfg-formation
declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32)
declare void @lock()
declare void @unlock()
declare void @quiet() nosync
declare void @apply(ptr)
declare void @llvm.localescape(...)

define spir_kernel void @tickets(ptr %counter, ptr %out) {
  call void @lock()
  %ticket = load i32, ptr %counter ; remark: under a lock
  %next = add i32 %ticket, 1
  store i32 %next, ptr %counter
  call void @unlock()
  call void @_Z7barrierj(i32 1)
  %place = getelementptr i32, ptr %out, i32 %ticket
  store i32 1, ptr %place
  ret void
}

define spir_kernel void @no_lock(ptr %in, ptr %out) {
  call void @quiet()
  %shared = load i32, ptr %in ; remark: is uniform
  call void @_Z7barrierj(i32 1)
  %old = atomicrmw add ptr %out, i32 %shared monotonic
  ret void
}

define ptx_kernel void @inline_ptx(ptr %out) {
  %id = call i32 asm "mov.u32 $0, %tid.x;", "=r"() memory(none) ; remark: in inline assembly
  %place = getelementptr i32, ptr %out, i32 %id
  store i32 1, ptr %place
  ret void
}

define i64 @own_id() {
  %id = call i64 @_Z12get_local_idj(i32 0)
  ret i64 %id
}

define spir_kernel void @callback() {
  call void @apply(ptr @own_id) ; remark: may call back `@own_id`
  ret void
}

define spir_kernel void @escaped_frame() {
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot) ; remark: the frame of one work-item
  ret void
}
