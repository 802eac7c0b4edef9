clang-22 -O1 --target=spir64 \
  -fno-ident -fno-discard-value-names -S -emit-llvm source.cl -o input.ll
