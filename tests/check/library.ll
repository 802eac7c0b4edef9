; Functions and variables that an optimiser knows more of than one function shows.

@mode = internal global i32 0
@pair = internal global { i32, i32 } zeroinitializer
@last = internal global ptr null
@factor = global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

declare void @fill(ptr captures(none)) nounwind
declare void @show(ptr)

define internal void @start() {
  store i32 5, ptr @factor
  ret void
}

define internal i32 @scale(i32 %x, i32 %by) noinline {
  %y = mul i32 %x, %by
  ret i32 %y
}

define internal i32 @clear(ptr %p) noinline {
  store i32 0, ptr %p
  ret i32 7
}

define void @set(i1 %on, i32 %x, ptr %p) {
  %mode = select i1 %on, i32 1, i32 2
  store i32 %mode, ptr @mode
  store i32 %x, ptr @pair
  store ptr %p, ptr @last
  ret void
}

define i1 @is_unknown_mode() {
  %mode = load i32, ptr @mode
  %high = icmp ugt i32 %mode, 5
  ret i1 %high
}

define i32 @sum(ptr %p) {
  %second = load i32, ptr getelementptr (i8, ptr @pair, i64 4)
  %factor = load i32, ptr @factor
  %seven = call i32 @clear(ptr %p)
  %scaled = call i32 @scale(i32 %factor, i32 3)
  %part = add i32 %second, %seven
  %all = add i32 %part, %scaled
  ret i32 %all
}

define void @wrap() {
  %outer = alloca [4 x i64]
  %inner = alloca [2 x i64]
  %field = getelementptr inbounds i8, ptr %outer, i64 8
  call void @fill(ptr %inner)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %field, ptr align 4 %inner, i64 16, i1 false)
  call void @show(ptr %outer)
  ret void
}
