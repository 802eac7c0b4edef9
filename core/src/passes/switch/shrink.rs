//! Narrowing. Leading bits that are the same in the condition and in every case decide nothing.

use super::{Switch, picture, summarize};
use crate::analysis::known_bits::known_bits;
use crate::ir::{Cursor, DataLayout, Function};
use crate::passes::toolbox::promote::is_loaded_from_slot;
use crate::passes::{Context, Remark};
use crate::text::print::operand;

/// How many leading bits are `bit`.
#[derive(Clone, Copy)]
struct Leading {
    bit: u8,
    /// As far as is known.
    in_condition: u32,
    /// In the condition and in every case.
    shared: u32,
}

pub fn shrink(f: &mut Function, cx: &Context) {
    let switches = Switch::all(f);
    let mut changes = Vec::new();
    for switch in &switches {
        let leading = leading_bits(f, cx, switch);
        let (old, new) = (switch.width, switch.width - leading.shared);
        if new == old || new == 0 {
            cx.remark(|| no_gain(f, cx, switch, leading));
            continue;
        }
        let finding =
            || format!("The condition and every case start with {} bits of {}", leading.shared, leading.bit);
        if let Some(objection) = objection(cx.choice("policy"), cx.module.data_layout(), old, new) {
            let text = || format!("{}, so `i{new}` would do. {objection}", finding());
            cx.remark(|| Remark::declined(switch.inst, text()).offering_knob("policy", "llvm7"));
            picture::draw(f, cx, switch, Err(objection), new);
            continue;
        }
        let mut cursor = Cursor::before(f, switch.inst);
        let condition = switch.resized_condition(&mut cursor, new);
        cursor.named(condition, "trunc");
        switch.retype(f, condition, new);
        picture::draw(f, cx, switch, Ok(condition), new);
        let text = || format!("{}, so `i{old}` becomes `i{new}`.", finding());
        cx.remark(|| Remark::applied(switch.inst, text()).related_to(condition.as_inst()));
        changes.push((old, new));
    }
    summarize(cx, &switches, &changes, "nothing to narrow");
}

fn leading_bits(f: &Function, cx: &Context, switch: &Switch) -> Leading {
    let known = known_bits(cx.module, f, switch.condition);
    let bit = u8::from(known.leading_ones() > 0);
    let in_condition = known.leading_zeros().max(known.leading_ones());
    let in_cases = switch.cases.iter().map(|case| match bit {
        0 => case.value.leading_zeros(),
        _ => case.value.not().leading_zeros(),
    });
    Leading { bit, in_condition, shared: in_cases.fold(in_condition, u32::min) }
}

/// Why the LLVM named by `policy` would not go from `old` bits to `new`.
fn objection(policy: &str, layout: &DataLayout, old: u32, new: u32) -> Option<String> {
    let is_native = |width| width == 1 || layout.native_widths.contains(&width);
    let is_common = |width| matches!(width, 8 | 16 | 32);
    let virtue = match policy {
        _ if is_native(new) || is_common(new) => return None,
        "llvm15" | "llvm22" if is_native(old) => "native",
        "llvm22" if is_common(old) => "common",
        _ => return None,
    };
    let version = policy.trim_start_matches("llvm");
    Some(format!(
        "LLVM {version} keeps the {virtue} `i{old}`, as `i{new}` is neither native nor 8, 16 or 32 bits wide."
    ))
}

fn no_gain(f: &Function, cx: &Context, switch: &Switch, leading: Leading) -> Remark {
    let Leading { bit, in_condition, shared } = leading;
    let name = operand(f, switch.condition);
    let declined = |text: String| Remark::declined(switch.inst, text).related_to(switch.condition.as_inst());
    if shared > 0 {
        declined(format!("All {shared} bits of `{name}` are known, so nothing would be left to test."))
    } else if in_condition > 0 {
        declined(format!(
            "`{name}` starts with {in_condition} bits of {bit}, but a case starts with {}.",
            1 - bit
        ))
    } else if is_loaded_from_slot(cx.module, f, switch.condition) {
        declined(format!("`{name}` is still loaded from a stack slot, so none of its bits is known."))
            .offering_pass("mem2reg")
    } else {
        declined(format!("The top bit of `{name}` is not known, so all {} bits matter.", switch.width))
    }
}
