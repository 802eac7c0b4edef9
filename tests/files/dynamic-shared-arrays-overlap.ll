; passes: xe-gather-coalesce<reach=extended>,xe-store-coalesce
; CUDA puts every `extern __shared__` array at one address.
; absent: x i32>
@a = external addrspace(3) global [0 x i32], align 16
@b = external addrspace(3) global [0 x i32], align 16

define i32 @loads() {
  %x = load i32, ptr addrspace(3) @a
  store i32 5, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @b, i64 3)
  %y = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @a, i64 3)
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @stores() {
  store i32 1, ptr addrspace(3) @a
  %x = load i32, ptr addrspace(3) @b
  store i32 2, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @a, i64 1)
  ret i32 %x
}
