// Coalesces two loads, prints why, and checks the rewrite: `cargo run --example coalesce`.

use oword::report::{Request, Session};

const PAIR: &str = "
define i64 @sum(ptr %p) {
  %a = load i64, ptr %p
  %q = getelementptr inbounds i64, ptr %p, i64 1
  %b = load i64, ptr %q
  %sum = add i64 %a, %b
  ret i64 %sum
}
";

fn main() -> Result<(), String> {
    let mut session = Session::new(PAIR);
    let request = Request { passes: Some("xe-gather-coalesce,dce".into()), ..Request::default() };

    let output = session.output(&request)?;
    assert!(output.contains("load <2 x i64>"));
    println!("{output}");

    let function = session.report(&request)?.function.ok_or("the text has an error")?;
    for remark in function.stages.iter().flat_map(|stage| &stage.remarks) {
        println!("{}: {}", remark.kind, remark.text);
    }
    println!("{}", session.check(&request)?);
    Ok(())
}
