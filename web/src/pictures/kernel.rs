//! A kernel cut at its barriers, and where each value that outlives one is kept.

use std::sync::Arc;

use oword::passes::subcfg::{KeptValue, KernelPicture, Place};
use oword::wording::{counted, shorten};
use yew::prelude::*;

use super::canvas::{Area, Canvas, LINE, text_width, wrap};
use super::graph::GraphView;
use super::words::{AsText, heading};
use crate::widgets::paragraph;

/// In a panel that is wide enough, the graph stands beside the values and takes this share.
const WIDE_ENOUGH: i32 = 800;
const GRAPH_PERCENT: i32 = 40;
const CELL: i32 = 20;
const MOST_VALUES: usize = 100;

pub fn view(kernel: &KernelPicture, width: i32) -> Html {
    let is_wide = width >= WIDE_ENOUGH;
    let [x, y, z] = kernel.group_size;
    let mut sentence = match kernel.barriers.len() {
        0 => "No barrier cuts it, so it is one loop over the work-items.".into(),
        barriers => format!(
            "It is cut at {}. Each part, S0 to S{barriers}, becomes a loop over the work-items.",
            counted(barriers, "barrier")
        ),
    };
    if kernel.bytes_in_arrays != "0" {
        let (bytes, in_arrays) = (&kernel.bytes, &kernel.bytes_in_arrays);
        sentence += &format!(
            " In a group of {x}×{y}×{z}, the values that cross take {bytes} B, against {in_arrays} B with all in arrays."
        );
    }
    let as_text = |value: &KeptValue| {
        let shape = format!("{}. {}", value.shape, value.why_shape);
        let storage = format!("{}. {}", value.storage, value.why_storage);
        vec![
            format!("`{} {}`", value.ty, value.name),
            shape,
            storage,
            value.cells.join(" "),
            value.bytes.clone(),
        ]
    };
    html! {
        <>
            { heading("good", &counted(kernel.sub_cfgs.len(), "sub-CFG"), &sentence) }
            <div class={classes!("kernel", is_wide.then_some("wide"))}>
                <GraphView title="Sub-CFGs" graph={Arc::new(kernel.graph.clone())} />
                if kernel.values.is_empty() {
                    { paragraph("muted", "No value crosses a barrier, so nothing has to be kept.") }
                } else {
                    <div>
                        { draw_values(kernel, if is_wide { width * (100 - GRAPH_PERCENT) / 100 - 20 } else { width }) }
                        <AsText
                            columns={&["Value", "Shape", "Kept", "First work-items", "Bytes"][..]}
                            rows={kernel.values.iter().map(as_text).collect::<Vec<_>>()}
                        />
                    </div>
                }
            </div>
        </>
    }
}

fn draw_values(kernel: &KernelPicture, width: i32) -> Html {
    let values = &kernel.values[..kernel.values.len().min(MOST_VALUES)];
    let widest = |texts: &mut dyn Iterator<Item = &String>| {
        texts.map(|text| text_width(&shorten(text, 16))).fold(0, i32::max)
    };
    let left = widest(&mut values.iter().flat_map(|value| [&value.name, &value.shape])).max(63) + 12;
    let cell_width =
        widest(&mut values.iter().flat_map(|value| &value.cells).chain(&kernel.items)).max(24) + 10;
    let columns = kernel.items.len().min(((width - left - 136) / cell_width).max(2) as usize);
    let column = |index: usize, top: i32| Area::new(left + index as i32 * cell_width, top, cell_width, CELL);

    let mut canvas = Canvas::default();
    canvas.text("dim", 0, 8, "work-item");
    for (index, item) in kernel.items[..columns].iter().enumerate() {
        canvas.text("fixed dim middle", column(index, 0).middle(), 8, item);
    }
    for value in values {
        let top = canvas.bottom() + 10;
        canvas.line("rule faint", (0, top - 5), (width - 4, top - 5));
        let description =
            format!("{} {}: {}, {}, {} bytes", value.ty, value.name, value.shape, value.storage, value.bytes);
        canvas.mark(&[value.inst], description, |canvas| {
            canvas.text("fixed name", 0, top + CELL / 2, &shorten(&value.name, 16));
            canvas.text("dim", 0, top + CELL + 10, &shorten(&value.shape, 16));
            let (class, words) = storage(value.storage);
            if matches!(value.storage, Place::Uniform | Place::Single) {
                let shared = Area { width: columns as i32 * cell_width, ..column(0, top) };
                canvas.cell(class, shared.inset(1, 0), value.cells.first().map_or("", |text| text));
            } else {
                for (index, text) in value.cells.iter().take(columns).enumerate() {
                    canvas.cell(class, column(index, top).inset(1, 0), &shorten(text, 16));
                }
            }
            canvas.text(
                "strong",
                column(columns, top).left + 8,
                top + CELL / 2,
                &format!("{words}, {} B", value.bytes),
            );
            let why = format!("{} {}", value.why_shape, value.why_storage).replace('`', "");
            for (index, line) in wrap(&why, width - left - 4).iter().enumerate() {
                canvas.text("dim", left, top + CELL + 10 + index as i32 * LINE, line);
            }
        });
    }
    if values.len() < kernel.values.len() {
        canvas.footnote(&format!("and {} more: see the text", kernel.values.len() - values.len()));
    }
    draw_totals(&mut canvas, kernel, width);
    canvas.finish("The values that cross a barrier")
}

/// Two bars: the bytes that are needed, and those that arrays for everything would need.
fn draw_totals(canvas: &mut Canvas, kernel: &KernelPicture, width: i32) {
    let number = |text: &str| text.parse::<u128>().unwrap_or(0);
    let most = number(&kernel.bytes_in_arrays).max(number(&kernel.bytes));
    let bars = [("as kept", "used", &kernel.bytes), ("all in arrays", "plain", &kernel.bytes_in_arrays)];
    for (name, class, bytes) in bars.into_iter().filter(|_| most > 0) {
        let length = (number(bytes) * (width - 170).max(60) as u128 / most) as i32;
        let bar = Area::new(84, canvas.bottom() + if class == "used" { 14 } else { 3 }, length.max(1), 12);
        canvas.text("dim", 0, bar.top + 6, name);
        canvas.rect(class, bar);
        canvas.text("strong", bar.right() + 6, bar.top + 6, &format!("{bytes} B"));
    }
}

/// The class of a value's cells, and their meaning.
fn storage(place: Place) -> (&'static str, &'static str) {
    match place {
        Place::Reused => ("gap", "reused"),
        Place::Uniform => ("made", "one slot"),
        Place::Recomputed => ("maybe", "recomputed"),
        Place::Array => ("used", "array"),
        Place::Single => ("made", "one alloca"),
        Place::Widened => ("used", "widened"),
    }
}
