//! One or two read-only listings of a function, tied to the selection.

use std::rc::Rc;

use oword::ir::Inst;
use oword::report::FunctionReport;
use yew::prelude::*;

use super::Pointing;
use super::rows::{self, Meaning, Side};
use crate::glue::{self, Listing, ListingEvent};
use crate::identity::Identity;
use crate::state::selection;

#[derive(Clone, PartialEq)]
pub struct Column {
    pub heading: String,
    pub function: Identity<FunctionReport>,
    pub side: Side,
    /// The function that this output is compared with.
    pub rival: Option<Identity<FunctionReport>>,
    /// Whether the selection's ids are this function's. If not, only typed instructions are the same ones.
    pub linked: bool,
}

#[derive(Properties, PartialEq)]
pub struct ListingsProps {
    pub columns: Vec<Column>,
    pub lit: Rc<[Inst]>,
    pub pointing: Pointing,
}

#[derive(Default)]
pub struct Listings {
    boxes: [NodeRef; 2],
    shown: Vec<Shown>,
    opened_folds: Vec<usize>,
    /// Whether the rows must be laid out again.
    outdated: bool,
    /// Whether the mouse is here, in which case nothing may scroll under it.
    pointed_at: bool,
}

struct Shown {
    listing: Listing,
    rows: Vec<Meaning>,
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.listing.destroy();
    }
}

impl Component for Listings {
    type Message = (usize, ListingEvent);
    type Properties = ListingsProps;

    fn create(_: &Context<Self>) -> Self {
        Listings::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &ListingsProps) -> bool {
        let columns = &context.props().columns;
        if old.columns[0].function.name != columns[0].function.name {
            self.opened_folds.clear();
            self.shown.clear();
        }
        self.outdated |= old.columns != *columns;
        true
    }

    fn update(&mut self, context: &Context<Self>, (index, event): Self::Message) -> bool {
        let ListingsProps { columns, pointing, .. } = context.props();
        let meaning = |row: usize| self.shown.get(index)?.rows.get(row).copied();
        let insts = |row: Option<usize>| match (row.and_then(meaning), columns.get(index)) {
            (Some(Meaning::Code(Some(inst))), Some(column)) if column.linked => vec![inst],
            (Some(Meaning::Code(Some(inst))), Some(column)) => selection::typed(&column.function, inst),
            _ => Vec::new(),
        };
        match event {
            ListingEvent::Hover(row) => {
                self.pointed_at = row.is_some();
                pointing.on_hover.emit(insts(row));
            }
            ListingEvent::Caret(row) => pointing.on_select.emit(insts(Some(row))),
            ListingEvent::Press(row) => {
                if let Some(Meaning::Fold(fold)) = meaning(row) {
                    self.opened_folds.push(fold);
                    self.outdated = true;
                }
            }
        }
        self.outdated
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let columns = &context.props().columns;
        html! {
            <div class="sides">
                for (column, node) in columns.iter().zip(&self.boxes) {
                    <div class="pane">
                        <p class="strip" title={column.heading.clone()}>{ &column.heading }</p>
                        <div class="code" ref={node} />
                    </div>
                }
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _first: bool) {
        let ListingsProps { columns, lit, .. } = context.props();
        if self.shown.len() != columns.len() {
            self.create_listings(context);
        }
        let outdated = std::mem::take(&mut self.outdated);
        for (shown, column) in self.shown.iter_mut().zip(columns) {
            if outdated {
                let mut sheet = rows::lay_out(&column.function, column.side, &self.opened_folds);
                if let Some(rival) = &column.rival {
                    sheet.mark_lines_not_in(rival, if column.linked { '+' } else { '-' });
                }
                shown.listing.show(&sheet.text, &sheet.signs, &sheet.numbers, &sheet.words);
                shown.rows = sheet.rows;
            }
            let lit = if column.linked { lit.clone() } else { selection::lit_in_twin(&column.function, lit) };
            let is_lit =
                |row: &Meaning| matches!(row, Meaning::Code(Some(inst)) if lit.binary_search(inst).is_ok());
            let lit_rows: Vec<u32> =
                (0..).zip(&shown.rows).filter(|(_, row)| is_lit(row)).map(|(index, _)| index).collect();
            shown.listing.light(&lit_rows, !self.pointed_at);
        }
    }
}

impl Listings {
    fn create_listings(&mut self, context: &Context<Self>) {
        let count = context.props().columns.len();
        let labels: &[&str] = if count == 1 { &["Changes"] } else { &["Left side", "Right side"] };
        self.shown.clear();
        for (index, label) in labels.iter().enumerate() {
            let tell = glue::listener(context.link().callback(move |event| (index, event)));
            let parent = self.boxes[index].cast().expect("each column has been drawn");
            self.shown.push(Shown {
                listing: Listing::new(&parent, label, glue::glossary(), tell),
                rows: Vec::new(),
            });
        }
        if let [left, right] = &self.shown[..] {
            left.listing.follow(&right.listing);
            right.listing.follow(&left.listing);
        }
        self.outdated = true;
    }
}
