clang-22 -O2 --target=x86_64-linux-gnu \
  -fno-ident -fno-discard-value-names -S -emit-llvm source.c -o input.ll
