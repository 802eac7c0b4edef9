clang-22 -O2 --target=thumbv8.1m.main -mcpu=cortex-m55 -mfloat-abi=softfp \
  -fno-ident -fno-discard-value-names -S -emit-llvm source.c -o input.ll
