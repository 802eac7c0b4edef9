; LLVM has no constant `getelementptr` over a type that holds a scalable vector.
; passes: instsimplify
; output: %second = getelementptr [2 x <vscale x 4 x i32>]

@g = external global i32

define ptr @f() {
  %second = getelementptr [2 x <vscale x 4 x i32>], ptr @g, i32 0, i32 1
  ret ptr %second
}
