; passes: simplifycfg
; A loop token must be the first convergent call of its block, even once the loop is gone.
; output: br label %head
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()

define void @f() convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %head
head:
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  br i1 false, label %head, label %exit
exit:
  ret void
}
