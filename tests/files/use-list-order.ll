; A use-list order counts uses, so it cannot outlive a rewrite.
; passes: dce
; absent: uselistorder

@g = global i32 0

define void @f() {
  %unused = load i32, ptr @g
  store i32 1, ptr @g
  store i32 2, ptr @g
  ret void
}

uselistorder ptr @g, { 2, 0, 1 }
