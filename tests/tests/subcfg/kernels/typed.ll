; Model-written, for LLVM 14: the annotation spelling, a byval callee, a padded alloca and each kind of home.
%pair = type { i32, i32 }

@__acpp_cbs_local_id_x = external global i64
@__acpp_cbs_group_id_x = external global i64
@kernel.tag = private constant [18 x i8] c"hipsycl_nd_kernel\00", section "llvm.metadata"
@barrier.tag = private constant [16 x i8] c"hipsycl_barrier\00", section "llvm.metadata"
@llvm.global.annotations = appending global [2 x { i8*, i8*, i8*, i32, i8* }] [{ i8*, i8*, i8*, i32, i8* } { i8* bitcast (void (i32*, i32)* @k to i8*), i8* getelementptr inbounds ([18 x i8], [18 x i8]* @kernel.tag, i32 0, i32 0), i8* null, i32 1, i8* null }, { i8*, i8*, i8*, i32, i8* } { i8* bitcast (void ()* @wait to i8*), i8* getelementptr inbounds ([16 x i8], [16 x i8]* @barrier.tag, i32 0, i32 0), i8* null, i32 2, i8* null }], section "llvm.metadata"

define void @wait() convergent {
  ret void
}

define i32 @bump(%pair* byval(%pair) %copy) {
  %first = getelementptr %pair, %pair* %copy, i32 0, i32 0
  %old = load i32, i32* %first
  %new = add i32 %old, 1
  store i32 %new, i32* %first
  call void @wait()
  %again = load i32, i32* %first
  ret i32 %again
}

define void @k(i32* %out, i32 %n) {
  %local = alloca %pair, align 16
  %id = load i64, i64* @__acpp_cbs_local_id_x
  %group = load i64, i64* @__acpp_cbs_group_id_x
  %start = mul i64 %group, 16
  %base = getelementptr i32, i32* %out, i64 %start
  %own = getelementptr i32, i32* %base, i64 %id
  %twice = add i32 %n, %n
  %mine = load i32, i32* %own
  %field = getelementptr %pair, %pair* %local, i32 0, i32 0
  store i32 %mine, i32* %field
  %bumped = call i32 @bump(%pair* byval(%pair) %local)
  %kept = load i32, i32* %field
  %product = mul i32 %bumped, %kept
  %sum = add i32 %product, %twice
  store i32 %sum, i32* %own
  ret void
}
