//! Widening. Sign extension keeps distinct values distinct, so if the condition and every case get
//! the same one, each value still goes where it went.

use super::{Switch, picture, summarize};
use crate::ir::{BinOp, CastOp, Cursor, Function, Op, Type, Value};
use crate::passes::toolbox::dead::delete_unused;
use crate::passes::{Context, Remark};
use crate::text::print::operand;

pub fn widen(f: &mut Function, cx: &Context) {
    let switches = Switch::all(f);
    let mut changes = Vec::new();
    for switch in &switches {
        let (old, new) = (switch.width, supported_width(switch.width));
        if new == old {
            cx.remark(|| {
                Remark::declined(
                    switch.inst,
                    format!("`i{old}` is 1 bit or a power of two from 8 up, so it stays."),
                )
            });
            continue;
        }
        let source = untruncated(f, switch.condition).filter(|_| !cx.follows_upstream());
        let mut cursor = Cursor::before(f, switch.inst);
        let condition = match source {
            Some(source) => extend_by_shifts(&mut cursor, source, old, new),
            None => switch.resized_condition(&mut cursor, new),
        };
        let number = if changes.is_empty() { String::new() } else { changes.len().to_string() };
        cursor.named(condition, format!(".condSExt{number}"));
        switch.retype(f, condition, new);
        picture::draw(f, cx, switch, Ok(condition), new);
        cx.remark(|| explain(f, switch, source, new).related_to(condition.as_inst()));
        changes.push((old, new));
    }

    let widened = switches.iter().filter(|switch| supported_width(switch.width) != switch.width);
    delete_unused(cx.module, f, widened.clone().map(|switch| switch.condition));
    widened.for_each(|switch| name_shortcomings(f, cx, switch));
    summarize(cx, &switches, &changes, "no odd width");
}

fn supported_width(width: u32) -> u32 {
    if width == 1 { 1 } else { width.next_power_of_two().max(8) }
}

/// What `condition` was truncated from, if that has a supported width.
fn untruncated(f: &Function, condition: Value) -> Option<Value> {
    let &Op::Cast { op: CastOp::Trunc, value } = f.op_of(condition)? else { return None };
    f.type_of(value).int_width().filter(|&width| supported_width(width) == width).map(|_| value)
}

/// The low `old` bits of `source`, sign-extended to `new` bits without passing through the odd type.
fn extend_by_shifts(cursor: &mut Cursor, source: Value, old: u32, new: u32) -> Value {
    let low = cursor.cast(CastOp::Trunc, source, Type::Int(new));
    if low != source {
        cursor.named(low, ".condLow");
    }
    let distance = cursor.f.int(Type::Int(new), (new - old).into());
    let high = cursor.binary(BinOp::Shl, low, distance);
    cursor.named(high, ".condHigh");
    cursor.binary(BinOp::AShr, high, distance)
}

fn explain(f: &Function, switch: &Switch, source: Option<Value>, new: u32) -> Remark {
    let old = switch.width;
    let mut text = format!("`i{old}` becomes `i{new}`: the condition and each case are sign-extended.");
    if let Some(source) = source {
        text += &format!(
            " Two shifts of `{}` by {} do that without the odd type.",
            operand(f, source),
            new - old
        );
    }
    Remark::applied(switch.inst, text)
}

fn name_shortcomings(f: &Function, cx: &Context, switch: &Switch) {
    let (old, new) = (switch.width, supported_width(switch.width));
    if new > 64 {
        let text = || format!("Back ends that reject `i{old}` are unlikely to accept `i{new}`.");
        cx.remark(|| Remark::warning(switch.inst, text()).with_code("wider-than-64"));
    }
    if matches!(switch.condition, Value::Const(_)) || !f.is_used(switch.condition) {
        return;
    }
    cx.remark(|| {
        let name = operand(f, switch.condition);
        let remark = if cx.follows_upstream() && untruncated(f, switch.condition).is_some() {
            let text = format!(
                "The `trunc` to `i{old}` in `{name}` stays, to feed the `sext`. The safe rules do without it."
            );
            Remark::note(switch.inst, text).with_code("odd-type-survives").offering_knob("rules", "safe")
        } else {
            let text = format!(
                "An odd type remains: `{name}` is still an `i{old}`, since only switches are widened."
            );
            Remark::note(switch.inst, text).with_code("switch-only")
        };
        remark.related_to(switch.condition.as_inst())
    });
}
