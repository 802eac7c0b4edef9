; Each function reports its own first error, and the others are still transformed.

define i32 @typo(i32 %count) {
  ret i32 %cuont ; error: did you mean `%count`?
}

; absent: %unused
define void @fine() {
  %unused = add i8 1, 2
  ret void
}

define i32 @opcode(i32 %a) {
  %b = mull i32 %a, %a ; error: did you mean `mul`?
  ret i32 %b
}
