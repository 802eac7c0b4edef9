; Fills @memory, runs the generated kernels around its middle, and hashes all that they wrote.
@memory = global [8192 x i32] zeroinitializer, align 16
@out = global [128 x i32] zeroinitializer, align 16
@hash = global i32 0

define void @mix(ptr %words, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %at = getelementptr i32, ptr %words, i32 %i
  %word = load i32, ptr %at
  %old = load i32, ptr @hash
  %scaled = mul i32 %old, 31
  %new = add i32 %scaled, %word
  store i32 %new, ptr @hash
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @main() {
entry:
  br label %fill
fill:
  %i = phi i32 [ 0, %entry ], [ %i.next, %fill ]
  %at = getelementptr i32, ptr @memory, i32 %i
  %mixed = mul i32 %i, -1640531535
  ; No half or float in it is a NaN.
  %word = and i32 %mixed, -1073758209
  store i32 %word, ptr %at
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 8192
  br i1 %more, label %fill, label %run
run:
  %base = getelementptr i32, ptr @memory, i32 4099
  ; CALLS
  call void @mix(ptr @memory, i32 8192)
  %hash = load i32, ptr @hash
  ret i32 %hash
}
