; The first four words of a row of eight. The row starts on an OWORD boundary.
define i32 @first(ptr align 16 dereferenceable(32) %row) {
  %a = load i32, ptr %row, align 4
  %b.p = getelementptr inbounds i32, ptr %row, i64 1
  %b = load i32, ptr %b.p, align 4
  %c.p = getelementptr inbounds i32, ptr %row, i64 2
  %c = load i32, ptr %c.p, align 4
  %d.p = getelementptr inbounds i32, ptr %row, i64 3
  %d = load i32, ptr %d.p, align 4
  %left = add i32 %a, %b
  %right = add i32 %c, %d
  %product = mul i32 %left, %right
  ret i32 %product
}

; Four neighbours in the middle of such a row.
define i32 @window(ptr align 16 dereferenceable(32) %row) {
  %a.p = getelementptr inbounds i32, ptr %row, i64 2
  %a = load i32, ptr %a.p, align 4
  %b.p = getelementptr inbounds i32, ptr %row, i64 3
  %b = load i32, ptr %b.p, align 4
  %c.p = getelementptr inbounds i32, ptr %row, i64 4
  %c = load i32, ptr %c.p, align 4
  %d.p = getelementptr inbounds i32, ptr %row, i64 5
  %d = load i32, ptr %d.p, align 4
  %left = add i32 %a, %b
  %right = add i32 %c, %d
  %product = mul i32 %left, %right
  ret i32 %product
}
