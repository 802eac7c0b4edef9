# The input is recorded output of ISPC 1.17.0, less its ident and triple. To get such IR:
ispc source.ispc --target=avx512skx-i32x8 -O2 --emit-llvm-text --no-discard-value-names \
  --opt=disable-handle-pseudo-memory-ops --opt=disable-coalescing -o input.ll
