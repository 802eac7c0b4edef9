//! The operations that are left, against the threshold: one step, with a dot at the present setting.

use oword::passes::coalesce::{Direction, GroupPicture};
use yew::Html;

use crate::pictures::canvas::{Area, Canvas, text_width};

const PLOT: Area = Area { left: 28, top: 28, width: 176, height: 66 };

pub fn draw(group: &GroupPicture) -> Html {
    let Some(saving) = group.saving else { return Html::default() };
    let step = saving + 1;
    let (low, high) = (group.threshold.min(saving).min(0), group.threshold.max(step));
    let high = high + ((high - low) / 3).max(1);
    let (planned, all) = (group.operations_at(saving), group.operations_at(step));
    let x = |threshold: i64| {
        PLOT.left + 6 + ((threshold - low) * i64::from(PLOT.width - 6) / (high - low)) as i32
    };
    let y =
        |operations: u32| PLOT.bottom() - (operations as i32 * (PLOT.height - 4) / planned.max(all) as i32);

    let title = match group.direction {
        Direction::Load => "Loads left, by threshold",
        Direction::Store => "Stores left, by threshold",
    };
    let mut canvas = Canvas::default();
    canvas.text("dim strong", 0, 10, title);
    canvas.path("rule", format!("M{} {}v{}h{}", PLOT.left, PLOT.top, PLOT.height, PLOT.width));
    canvas.path("curve", format!("M{} {}H{}V{}H{}", PLOT.left, y(planned), x(step), y(all), PLOT.right()));
    canvas.grow_to(PLOT.right(), PLOT.bottom());

    // The present values are always labelled, and the others where there is room.
    let (now, left) = (group.threshold, group.operations());
    canvas.rect("dot", Area::new(x(now) - 4, y(left) - 4, 8, 8));
    for operations in [planned, all] {
        if operations == left || (y(operations) - y(left)).abs() >= 11 {
            canvas.text("dim end", PLOT.left - 6, y(operations), &operations.to_string());
        }
    }
    canvas.text("strong middle", x(now), PLOT.bottom() + 11, &now.to_string());
    if (x(step) - x(now)).abs() > text_width(&now.to_string()) + 4 {
        canvas.text("dim middle", x(step), PLOT.bottom() + 11, &step.to_string());
    }
    canvas.into_svg(&format!("{title}: {planned} up to {saving}, and {all} from {step}. It is now {now}."))
}
