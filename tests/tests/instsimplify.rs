//! `instsimplify`: each rule on a small function, and the whole pass on real programs.

use oword_tests::{assert_verifies, fixture, have, ll_files, public_corpus, read, tool, transform};

const GLOBALS: &str = r#"
@g = global [4 x i32] zeroinitializer
@table = constant { i8, [2 x i32], [2 x i8], [2 x i32] } { i8 1, [2 x i32] [i32 5, i32 6], [2 x i8] c"hi", [2 x i32] zeroinitializer }
@replaceable = weak constant i32 1
"#;

/// What `%r` is after simplifying `body`, or `%r` if it stays.
fn simplified(ty: &str, body: &str) -> String {
    let params = "i32 %x, i32 %y, i8 %byte, i1 %c, float %real, ptr %p, <2 x i32> %pair";
    let text = format!(
        "{GLOBALS}define {ty} @f({params}) {{\nentry:\n{}\nret {ty} %r\n}}\n",
        body.replace("; ", "\n")
    );
    let output = transform(&text, "instsimplify");
    output.lines().find_map(|line| line.trim().strip_prefix(&format!("ret {ty} "))).unwrap().into()
}

#[track_caller]
fn assert_all(cases: &[(&str, &str, &str)]) {
    for (ty, body, expected) in cases {
        assert_eq!(simplified(ty, body), *expected, "{body}");
    }
}

#[test]
fn constants_fold() {
    assert_all(&[
        ("i32", "%a = mul i32 6, 7; %r = lshr i32 %a, 1", "21"),
        ("i8", "%r = add nsw i8 127, 1", "poison"),
        ("i32", "%a = fmul float 1.5, 4.0; %r = fptosi float %a to i32", "6"),
        ("i16", "%r = bitcast <2 x i8> <i8 1, i8 2> to i16", "513"),
        ("<2 x i8>", "%r = shl <2 x i8> <i8 1, i8 1>, <i8 3, i8 8>", "<i8 8, i8 poison>"),
        (
            "<2 x i8>",
            "%a = insertelement <2 x i8> poison, i8 5, i32 0; %r = shufflevector <2 x i8> %a, <2 x i8> <i8 7, i8 9>, <2 x i32> <i32 3, i32 0>",
            "<i8 9, i8 5>",
        ),
        (
            "<2 x i1>",
            "%r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i32(i32 6, i32 7)",
            "<i1 true, i1 false>",
        ),
        (
            "ptr",
            "%r = getelementptr inbounds i32, ptr @g, i64 2",
            "getelementptr inbounds (i32, ptr @g, i64 2)",
        ),
    ]);
}

#[test]
fn identities_fold() {
    assert_all(&[
        ("i32", "%a = mul i32 1, %x; %r = or i32 %a, 0", "%x"),
        ("i32", "%a = add i32 %y, %x; %r = sub i32 %a, %y", "%x"),
        ("i8", "%a = sext i8 %byte to i32; %r = trunc i32 %a to i8", "%byte"),
        ("i32", "%a = add i32 %x, 5; %r = add i32 -5, %a", "%x"),
        ("i32", "%a = and i32 %x, 12; %r = and i32 %a, 3", "0"),
        ("i32", "%a = and i32 %x, 12; %r = and i32 %a, 15", "%a"),
        ("i32", "%r = shl i32 %x, 32", "poison"),
        ("float", "%r = fadd float %real, -0.0", "%real"),
        ("i1", "%a = zext i1 %c to i32; %r = icmp ne i32 %a, 0", "%c"),
        ("i1", "%a = zext i8 %byte to i32; %r = icmp sgt i32 %a, -1", "true"),
        ("i1", "%a = or i32 %x, -8; %r = icmp slt i32 3, %a", "false"),
        ("i32", "%r = select i1 %c, i32 %x, i32 poison", "%x"),
        (
            "i32",
            "br label %l; l:; %r = phi i32 [ %x, %entry ], [ %r, %l ]; br i1 %c, label %l, label %e; e:",
            "%x",
        ),
    ]);
}

#[test]
fn lanes_and_fields_are_traced() {
    assert_all(&[
        (
            "i32",
            "%a = insertelement <2 x i32> %pair, i32 %x, i32 0; %b = shufflevector <2 x i32> %pair, <2 x i32> %a, <2 x i32> <i32 0, i32 2>; %r = extractelement <2 x i32> %b, i32 1",
            "%x",
        ),
        (
            "<2 x i32>",
            "%r = shufflevector <2 x i32> poison, <2 x i32> %pair, <2 x i32> <i32 2, i32 3>",
            "%pair",
        ),
        (
            "i32",
            "%a = insertvalue { i32, i32 } poison, i32 %x, 0; %b = insertvalue { i32, i32 } %a, i32 %y, 1; %r = extractvalue { i32, i32 } %b, 0",
            "%x",
        ),
    ]);
}

#[test]
fn constant_tables_are_read() {
    assert_all(&[
        ("i32", "%a = getelementptr i32, ptr @table, i64 2; %r = load i32, ptr %a", "6"),
        ("i8", "%a = getelementptr i8, ptr @table, i64 13; %r = load i8, ptr %a", "105"),
        ("i32", "%a = getelementptr i32, ptr @table, i64 5; %r = load i32, ptr %a", "0"),
        ("i32", "%a = getelementptr i32, ptr @table, i64 6; %r = load i32, ptr %a", "%r"),
        ("i32", "%a = getelementptr i8, ptr @table, i64 5; %r = load i32, ptr %a, align 1", "%r"),
        ("i8", "%r = load volatile i8, ptr @table", "%r"),
        ("i32", "%r = load i32, ptr @g", "%r"),
        ("i32", "%r = load i32, ptr @replaceable", "%r"),
    ]);
}

#[test]
fn near_misses_stay() {
    assert_all(&[
        ("i32", "%r = sub i32 0, %x", "%r"),
        ("i32", "%a = sub i32 %y, %x; %r = add i32 %a, %y", "%r"),
        ("i32", "%a = and i32 %x, 12; %r = and i32 %a, 7", "%r"),
        ("i32", "%r = shl i32 %x, 31", "%r"),
        ("i32", "%r = sdiv i32 1, 0", "%r"),
        ("float", "%r = fadd float %real, 0.0", "%r"),
        ("float", "%r = fdiv float 0.0, 0.0", "%r"),
        ("i32", "%r = select i1 %c, i32 %x, i32 undef", "%r"),
        ("i32", "%r = freeze i32 poison", "%r"),
        ("i1", "%a = sext i8 %byte to i32; %r = icmp sgt i32 %a, -1", "%r"),
        (
            "i32",
            "%a = insertelement <2 x i32> zeroinitializer, i32 %x, i32 %y; %r = extractelement <2 x i32> %a, i32 1",
            "%r",
        ),
        ("<2 x ptr>", "%r = getelementptr i32, ptr %p, <2 x i32> zeroinitializer", "%r"),
        ("<4000000 x i8>", "%r = add <4000000 x i8> splat (i8 1), splat (i8 2)", "%r"),
        ("i32", "ret i32 0; dead:; %r = add i32 %r, 0", "0"),
    ]);
}

const PASSES: &str = "mem2reg,instsimplify";

#[test]
fn programs_print_the_same() {
    if !have(&["lli-22"]) {
        return;
    }
    for path in ll_files(fixture("corpus/programs")) {
        let text = read(&path);
        let [before, after] = [&text, &transform(&text, PASSES)].map(|ir| tool("lli-22", &["-O0"], ir));
        assert_eq!((after.status, after.stdout), (before.status, before.stdout), "{}", path.display());
    }
}

#[test]
fn real_modules_still_verify() {
    const VERIFIERS: [&str; 3] = ["opt-22", "opt-15", "opt-14"];
    if !have(&VERIFIERS) {
        return;
    }
    for path in [Some(fixture("corpus/compilers")), public_corpus()].into_iter().flatten().flat_map(ll_files)
    {
        let text = read(&path);
        let output = transform(&text, PASSES);
        if output != text {
            let reads_input = |opt: &&str| tool(opt, &["-disable-output"], &text).status.success();
            assert_verifies(
                VERIFIERS.into_iter().find(reads_input).unwrap(),
                &output,
                &path.display().to_string(),
            );
        }
    }
}

#[test]
fn a_denormal_operand_is_left_to_the_processor() {
    assert_all(&[
        ("i1", "%r = fcmp oeq float 0x36A0000000000000, 0.0", "%r"),
        ("i1", "%r = fcmp oeq float 0x3810000000000000, 0.0", "false"),
    ]);
}
