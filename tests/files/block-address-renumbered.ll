; Deleting %2 renumbers the blocks, so whatever holds their addresses must follow.
; passes: dce

; output: [ptr blockaddress(@jump, %3), ptr blockaddress(@jump, %4)]
@targets = global [2 x ptr] [ptr blockaddress(@jump, %4), ptr blockaddress(@jump, %5)]

; output: ret ptr blockaddress(@jump, %4)
define ptr @elsewhere() {
  ret ptr blockaddress(@jump, %5)
}

; output: select i1 %0, ptr blockaddress(@jump, %3), ptr blockaddress(@jump, %4)
; output: 3:
; output: ret i32 1
define i32 @jump(i1 %0) {
  %2 = add i32 1, 2 ; remark: Nothing uses `%2`
  %3 = select i1 %0, ptr blockaddress(@jump, %4), ptr blockaddress(@jump, %5)
  indirectbr ptr %3, [label %4, label %5]
4:
  ret i32 1
5:
  ret i32 2
}
