//! `xe-gather-coalesce`, `xe-store-coalesce` and `dce`.

mod dce;
mod generated;
mod packing;
mod patterns;
mod programs;
mod recorded;
mod remarks;
mod rules;

use oword::passes::Picture;
use oword::passes::coalesce::GroupPicture;
use oword::report::Stage;

const EXTENDED: &str = "xe-gather-coalesce<reach=extended;packing=tight>";
const STORES: &str = "xe-store-coalesce";

/// What the first of `passes` did to `function`.
fn stage(text: &str, passes: &str, function: &str) -> Stage {
    oword_tests::explain(text, passes, function).stages.swap_remove(0)
}

fn groups(stage: &Stage) -> Vec<&GroupPicture> {
    let pictures = stage.pictures.iter();
    pictures
        .filter_map(|picture| if let Picture::Blocks(group) = picture { Some(group) } else { None })
        .collect()
}

/// Each block that `passes` makes in `@f`, as "0 <4 x i32> align 4".
fn blocks(text: &str, passes: &str) -> Vec<String> {
    let stage = stage(text, passes, "f");
    let blocks = groups(&stage).into_iter().filter(|group| group.rewritten).flat_map(|group| &group.blocks);
    blocks.map(|block| format!("{} {} align {}", block.offset, block.ty, block.align)).collect()
}

/// `define void @f(params)`. In `body`, which `;` may part, `load i32 %p+8` and `store i32 1 %p+8` are
/// short for an access and its address.
fn function(params: &str, body: &str) -> String {
    let lines = body.split([';', '\n']).enumerate().map(|(n, line)| {
        let Some((access, (base, offset))) = line
            .trim()
            .rsplit_once(' ')
            .and_then(|(access, address)| Some((access, address.split_once('+')?)))
        else {
            return format!("  {}\n", line.trim());
        };
        let result = if access.starts_with("load") { format!("%v{n} = ") } else { String::new() };
        format!(
            "  %a{n} = getelementptr i8, ptr {base}, i64 {offset}\n  {result}{access}, ptr %a{n}, align 1\n"
        )
    });
    format!("define void @f({params}) {{\n{}  ret void\n}}\n", lines.collect::<String>())
}

/// Runs `work` on each of `items`, on two threads.
fn in_parallel<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for first in 0..2 {
            let work = &work;
            scope.spawn(move || items.iter().skip(first).step_by(2).for_each(work));
        }
    });
}
