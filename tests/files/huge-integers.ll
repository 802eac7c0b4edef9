; Integers too wide to compute with stay as they are, while the narrow ones beside them are folded.
; passes: instsimplify,loop-unroll,shrink-switch
; output: %half = lshr i8388607 -1, 1
; output: store i32 3
; output: %next = add i8388607 %i, -7
define void @f(ptr %p) {
entry:
  %half = lshr i8388607 -1, 1
  store i8388607 %half, ptr %p
  %three = add i32 1, 2
  store i32 %three, ptr %p
  br label %loop

loop:
  %i = phi i8388607 [ 0, %entry ], [ %next, %loop ]
  %next = add i8388607 %i, -7
  %more = icmp ne i8388607 %next, -21
  br i1 %more, label %loop, label %done

done:
  ret void
}
