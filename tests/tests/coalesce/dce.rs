use crate::function;
use oword_tests::transform;

fn survives(instruction: &str, declarations: &str) -> bool {
    let text = function("ptr %p, i32 %n", instruction) + declarations;
    transform(&text, "dce").contains(instruction)
}

#[test]
fn a_chain_goes_with_its_last_link() {
    let text = function("ptr %p", "load i32 %p+4; %sum = add i32 %v0, 1");
    assert_eq!(transform(&text, "dce"), "define void @f(ptr %p) {\n  ret void\n}\n");
}

#[test]
fn effects_stay() {
    for instruction in [
        "store i32 0, ptr %p, align 4",
        "%x = load volatile i32, ptr %p, align 4",
        "%x = load atomic i32, ptr %p acquire, align 4",
        "fence release",
        "call void @llvm.assume(i1 false)",
        "call void asm sideeffect \"nop\", \"\"()",
    ] {
        assert!(survives(instruction, "declare void @llvm.assume(i1)"), "{instruction}");
    }
}

#[test]
fn a_call_goes_only_if_it_writes_nothing_and_returns() {
    let stays =
        |attributes| survives("%x = call i32 @g(ptr %p)", &format!("declare i32 @g(ptr) {attributes}"));
    assert!(!stays("readonly nounwind willreturn"));
    assert!(!stays("#0\nattributes #0 = { nounwind willreturn memory(argmem: read) }"));
    assert!(stays("readonly nounwind"));
    assert!(stays("memory(none) willreturn"));
    assert!(stays("memory(read, errnomem: write) nounwind willreturn"));
    assert!(!survives("%x = call i32 @llvm.smax.i32(i32 %n, i32 0)", ""));
}
