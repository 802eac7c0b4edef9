# The input is ISPC 1.17.0's output, less its ident and triple. These options keep the gathers in it.
ispc source.ispc --target=avx512skx-i32x8 -O2 --emit-llvm-text --no-discard-value-names \
  --opt=disable-handle-pseudo-memory-ops --opt=disable-coalescing -o input.ll
