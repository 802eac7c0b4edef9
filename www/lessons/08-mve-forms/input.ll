target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-none-none-eabi"

; Four words, at offsets that count bytes.
define <4 x i32> @bytes(ptr %base) {
  %ptrs = getelementptr i8, ptr %base, <4 x i32> <i32 12, i32 0, i32 24, i32 4>
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %ptrs, <4 x i1> splat (i1 true), <4 x i32> poison)
  ret <4 x i32> %v
}

; Four words of one table.
define <4 x i32> @table(ptr %base) {
  %ptrs = getelementptr i32, ptr %base, <4 x i32> <i32 5, i32 0, i32 7, i32 2>
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %ptrs, <4 x i1> splat (i1 true), <4 x i32> poison)
  ret <4 x i32> %v
}

; The first word of four records, each of 12 bytes.
define <4 x i32> @records(ptr %base, <4 x i32> %index) {
  %ptrs = getelementptr [3 x i32], ptr %base, <4 x i32> %index
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %ptrs, <4 x i1> splat (i1 true), <4 x i32> poison)
  ret <4 x i32> %v
}

; Four linked lists, followed for three links. A link is word 5 of its node.
define <4 x i32> @lists(ptr %base) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %node = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %node.next, %loop ]
  %link = add <4 x i32> %node, splat (i32 5)
  %ptrs = getelementptr i32, ptr %base, <4 x i32> %link
  %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %ptrs, <4 x i1> splat (i1 true), <4 x i32> poison)
  %node.next = and <4 x i32> %v, splat (i32 15)
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i.next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret <4 x i32> %node.next
}

; Two doubles of one table.
define <2 x double> @doubles(ptr %base) {
  %ptrs = getelementptr double, ptr %base, <2 x i32> <i32 5, i32 0>
  %v = call <2 x double> @llvm.masked.gather.v2f64.v2p0(<2 x ptr> align 8 %ptrs, <2 x i1> splat (i1 true), <2 x double> poison)
  ret <2 x double> %v
}

declare <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr>, <4 x i1>, <4 x i32>)
declare <2 x double> @llvm.masked.gather.v2f64.v2p0(<2 x ptr>, <2 x i1>, <2 x double>)
