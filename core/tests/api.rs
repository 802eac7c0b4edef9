//! The way through the IR that the crate's front page describes.

use oword::analysis::{cfg::Cfg, dominators::Dominators};
use oword::check::{Options, Verdict, compare};
use oword::passes::{Pipeline, Surroundings};

#[test]
fn a_function_is_read_examined_rewritten_and_compared() {
    let before = oword::read("define i8 @f(i8 %a) {\n  %b = add i8 %a, 0\n  ret i8 %b\n}").unwrap();
    let (mut f, mut after) = ((*before.body("f").unwrap()).clone(), before.clone());
    assert!(Dominators::new(&Cfg::new(&f)).dominates(f.entry(), f.entry()));

    let pipeline: Pipeline = "instsimplify".parse().unwrap();
    pipeline.run(&mut f, &mut after, Surroundings::default(), |_, _, _| ()).unwrap();
    assert_eq!(f.all_insts().count(), 1);

    let comparison = compare(&before, &after.with_body(f.into()), "f", &Options::default());
    assert!(matches!(comparison.verdict, Verdict::Agreed { .. }), "{comparison:?}");
}
