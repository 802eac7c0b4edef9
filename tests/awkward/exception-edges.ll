; Exception edges, funclets, `callbr` and block addresses in and around loops that can be unrolled.
declare i32 @__CxxFrameHandler3(...)
declare void @t()
declare i32 @ti()
declare ptr @tp()
declare void @use(i32)

define i32 @f(ptr %p, i1 %c) personality ptr @__CxxFrameHandler3 {
entry:
  %s = alloca i32
  store i32 0, ptr %s
  br label %l
l:
  %i = phi i32 [0, %entry], [%n, %latch]
  store i32 %i, ptr %s
  %q = invoke ptr @tp() to label %m unwind label %cs
m:
  %a = load i32, ptr %q
  %q1 = getelementptr i32, ptr %q, i64 1
  %b = load i32, ptr %q1
  store i32 %b, ptr %s
  %r = invoke i32 @ti() to label %latch unwind label %cs
cs:
  %w = phi i32 [%i, %l], [%a, %m]
  %sw = catchswitch within none [label %h] unwind label %cl
h:
  %cp = catchpad within %sw [ptr null, i32 64, ptr null]
  %v = load i32, ptr %s
  call void @use(i32 %v) ["funclet"(token %cp)]
  catchret from %cp to label %e
cl:
  %cc = cleanuppad within none []
  call void @use(i32 %w) ["funclet"(token %cc)]
  call void @use(i32 %i) ["funclet"(token %cc)]
  cleanupret from %cc unwind to caller
latch:
  %z = phi i32 [%r, %m]
  %n = add i32 %i, 1
  %k = icmp ult i32 %n, 3
  br i1 %k, label %l, label %e
e:
  %o = load i32, ptr %s
  ret i32 %o
}

define i32 @inv(ptr %p) personality ptr @__CxxFrameHandler3 {
entry:
  %x = invoke i32 @ti() to label %l unwind label %pad
l:
  %i = phi i32 [0, %entry], [%n, %t]
  %acc = phi i32 [%x, %entry], [%y, %t]
  %n = add i32 %i, 1
  %k = icmp ult i32 %n, 3
  br i1 %k, label %t, label %e
t:
  %y = invoke i32 @ti() to label %l unwind label %pad
pad:
  %u = phi i32 [7, %entry], [%acc, %t]
  %lp = landingpad {ptr, i32} cleanup
  br label %e
e:
  %o = phi i32 [%u, %pad], [%acc, %l]
  ret i32 %o
}

define i32 @cb(i32 %x, ptr %d) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%n, %ok]
  %r = callbr i32 asm "", "=r,!i"() to label %ok [label %fw]
fw:
  br label %e
ok:
  %n = add i32 %i, 1
  %k = icmp ult i32 %n, 3
  br i1 %k, label %l, label %ib
ib:
  indirectbr ptr blockaddress(@cb, %fw2), [label %fw2, label %e]
fw2:
  br label %e
dead:
  br label %e
e:
  %o = phi i32 [%r, %fw], [1, %fw2], [2, %ib], [3, %dead]
  ret i32 %o
}
@ba = global ptr blockaddress(@cb, %dead)
