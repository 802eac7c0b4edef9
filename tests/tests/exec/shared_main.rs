//! The checks of a whole module share one run of `@main`, and must say what each would say alone.

use oword::report::{Request, Session, check_modules};
use oword_tests::module;

/// Only `@main` gets `@rare` past its test, and it never calls `@idle`.
const PROGRAM: &str = "
define i32 @rare(i32 %x) {
  %square = mul i32 %x, %x
  %is_hit = icmp eq i32 %square, 1522756
  br i1 %is_hit, label %hit, label %miss
hit:
  %same = add i32 %x, 0
  %result = sub i32 %same, 1
  ret i32 %result
miss:
  ret i32 0
}
define i32 @common(i32 %x) {
  %same = add i32 %x, 0
  %result = mul i32 %same, 3
  ret i32 %result
}
define i1 @idle(i1 %x) {
  %same = or i1 %x, false
  ret i1 %same
}
define i32 @main() {
  %a = call i32 @rare(i32 1234)
  %b = call i32 @common(i32 %a)
  ret i32 %b
}
";

#[test]
fn passes_get_the_verdicts_of_single_checks() {
    let request = Request { passes: Some("instsimplify".into()), ..Request::default() };
    let mut session = Session::new(PROGRAM);
    let checks = session.check_all(&request).unwrap();
    assert_eq!(checks.len(), 4);
    for check in checks {
        let alone = Request { function: Some(check.name.clone()), ..request.clone() };
        assert_eq!(check.comparison, session.check(&alone).unwrap(), "@{}", check.name);
    }
}

#[test]
fn two_modules_get_the_verdicts_of_single_checks() {
    let right = PROGRAM
        .replace("sub i32 %same, 1", "add i32 %same, -1")
        .replace("mul i32 %same", "mul i32 %x")
        .replace("ret i1 %same", "ret i1 %x");
    let wrong = right.replace("%same, -1", "%same, -2");
    for (after, culprits) in [(right, &[][..]), (wrong, &["rare"])] {
        let checks = check_modules(&module(PROGRAM), &module(&after), None);
        let differing = checks.iter().filter(|check| check.comparison.differs());
        assert_eq!(differing.map(|check| check.name.as_str()).collect::<Vec<_>>(), culprits);
        for check in checks {
            assert_eq!(check.comparison, super::check(PROGRAM, &after, &check.name), "@{}", check.name);
            assert_eq!(check.comparison.unreached, [], "@{}", check.name);
        }
    }
}
