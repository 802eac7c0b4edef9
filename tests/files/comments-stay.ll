; An untouched function comes out as typed. In a changed one, comments follow their instructions.

; output: define   i32 @untouched( i32 %a ) { ret i32 %a }
define   i32 @untouched( i32 %a ) { ret i32 %a }

; output: ; the first half
; output: %a = extractelement <2 x i64> %block0, i64 0 ; low
; output: %b = extractelement <2 x i64> %block0, i64 1 ; high
; output: ret i64 %sum ; done
define i64 @changed(ptr %p) {
  ; the first half
  %a = load i64, ptr %p ; low
  %q = getelementptr i64, ptr %p, i64 1
  %b = load i64, ptr %q ; high
  %sum = add i64 %a, %b
  ret i64 %sum ; done
}
