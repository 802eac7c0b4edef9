//! All that the page knows, and the actions that change it. Nothing here touches the browser.

mod action;
mod jobs;
pub mod pipeline;
mod results;
pub mod selection;

use std::rc::Rc;

use oword::check::{Comparison, Culprit, Verdict};
use oword::ir::Inst;
use oword::link::Setup;
use oword::report::{FunctionReport, PassInfo, Request, Stage};
use strum::{EnumIter, EnumString, IntoStaticStr};

pub use action::Action;
pub use jobs::Errand;
pub use results::{Dated, Results};
use selection::Target;

#[derive(Default)]
pub struct State {
    /// What a link or a draft stores beside the text.
    pub setup: Setup,
    /// The table of passes. It is empty until the engine has started.
    pub table: Vec<PassInfo>,
    pub results: Results,
    /// Whether `setup` names only the passes that matter, and the others are still to be listed, switched off.
    sparse: bool,
    aim: Aim,
    /// The request that the last report answered.
    reported: Option<Request>,
    /// The row of the pipeline that the user last worked on.
    touched: Option<usize>,
    /// Rows worked on before it. Closing one would move the control under the mouse.
    left_open: Vec<usize>,
    /// The passes that the user has switched, which an embedded page lists even while they are off.
    pub switched: Vec<String>,
    hovered: Target,
    selected: Target,
    /// What the user has typed for the parameters of the function on view.
    pub arguments: Vec<String>,
    /// Text that the user has asked the engine for.
    pub errand: Option<Errand>,
    /// The pane that a narrow screen shows.
    pub pane: Pane,
    pub dialog: Option<DialogKind>,
    /// The words that the glossary is open at. It may lie over another dialog.
    pub explained: Option<Vec<String>>,
    /// A problem that stays in sight until it is dismissed.
    pub notice: Option<String>,
    /// The length of the link just copied, if chat tools may cut it off.
    pub long_link: Option<usize>,
}

/// How the function on view was chosen. It is kept apart from `setup.function`, which the engine's answer
/// sets, so that an answer does not change its own question.
#[derive(Default)]
struct Aim {
    function: Option<String>,
    caret: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, EnumIter, IntoStaticStr)]
pub enum Pane {
    Passes,
    Input,
    Changes,
    #[default]
    Details,
}

/// Links hold these names.
#[derive(Clone, Copy, Default, PartialEq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Tab {
    #[default]
    Picture,
    Flow,
    Remarks,
    Check,
    Run,
    Own,
}

/// Links hold these names.
#[derive(Clone, Copy, Default, PartialEq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Layout {
    #[default]
    Unified,
    Split,
    Output,
}

#[derive(Clone, PartialEq)]
pub enum DialogKind {
    Share,
    Shortcuts,
    PassHelp(String),
}

impl State {
    /// Starts afresh for another text.
    pub fn open(&mut self, setup: Setup, sparse: bool) {
        let aim = Aim { function: setup.function.clone(), caret: None };
        *self = State {
            setup,
            sparse,
            aim,
            table: std::mem::take(&mut self.table),
            pane: self.pane,
            ..State::default()
        };
        self.complete_pipeline();
    }

    fn complete_pipeline(&mut self) {
        let (setup, table) = (&mut self.setup, &self.table);
        if table.is_empty() {
            return;
        }
        if std::mem::take(&mut self.sparse) {
            let all_default = setup.passes.is_empty();
            for info in table {
                if setup.passes.iter().all(|pass| pass.name != info.name) {
                    let place = pipeline::natural_place(&setup.passes, &info.name, table);
                    setup.passes.insert(place, pipeline::row(info, all_default && info.on_by_default));
                    setup.stage = setup.stage.map(|row| row + usize::from(place <= row));
                }
            }
        }
        pipeline::fill_knobs(&mut setup.passes, table);
        setup.pinned.iter_mut().for_each(|pinned| pipeline::fill_knobs(pinned, table));
    }

    pub fn tab(&self) -> Tab {
        self.setup.tab.parse().unwrap_or_default()
    }

    pub fn layout(&self) -> Layout {
        self.setup.layout.parse().unwrap_or_default()
    }

    /// The last good result for the function on view.
    pub fn function(&self) -> Option<&Rc<FunctionReport>> {
        self.results.function.value.as_ref()
    }

    /// Whether the caret, and not a link or the picker, last chose the function on view.
    pub fn follows_caret(&self) -> bool {
        self.aim.caret.is_some()
    }

    /// The first row of the pass `name`.
    pub fn row_of(&self, name: &str) -> Option<usize> {
        self.setup.passes.iter().position(|pass| pass.name == name)
    }

    /// The row whose changes are on view; none for the whole pipeline, which is also what gets compared.
    pub fn row_on_view(&self) -> Option<usize> {
        let is_on = |row: &usize| self.setup.passes.get(*row).is_some_and(|pass| pass.on);
        self.setup.stage.filter(is_on).filter(|_| self.setup.pinned.is_none())
    }

    /// What the pass in a row did.
    pub fn stage(&self, row: usize) -> Option<&Stage> {
        let stage = self.function()?.stages.get(pipeline::stage_of(&self.setup.passes, row)?)?;
        (stage.pass == self.setup.passes[row].name).then_some(stage)
    }

    /// The rows on view, each with what its pass did.
    pub fn stages_on_view(&self) -> impl Iterator<Item = (usize, &Stage)> {
        let rows = self.row_on_view().map_or(0..self.setup.passes.len(), |row| row..row + 1);
        rows.filter_map(|row| Some((row, self.stage(row)?)))
    }

    /// The row whose pictures are shown: the one being worked on, or else the one with most to show.
    pub fn pictured_row(&self) -> Option<usize> {
        let pictured = self.stages_on_view().filter(|(_, stage)| !stage.pictures.is_empty());
        pictured.min_by_key(|&(row, stage)| (Some(row) != self.touched, !stage.changed)).map(|(row, _)| row)
    }

    pub fn shows_knobs(&self, row: usize) -> bool {
        self.open_row() == Some(row) || self.left_open.contains(&row)
    }

    /// The row that is being worked on.
    pub fn open_row(&self) -> Option<usize> {
        self.touched.or(self.row_on_view()).or_else(|| self.pictured_row())
    }

    /// The check of one row, or of the whole pipeline.
    pub fn check(&self, row: Option<usize>) -> Option<&Dated<Comparison>> {
        let stage = match row {
            Some(row) => Some(pipeline::stage_of(&self.setup.passes, row)?),
            None => None,
        };
        self.results.checks.iter().find(|(checked, _)| *checked == stage).map(|(_, check)| check)
    }

    /// The row whose check speaks for the pipeline: a difference in any pass outranks agreement on the whole.
    pub fn judged_row(&self) -> Option<usize> {
        (0..self.setup.passes.len()).find(|&row| self.differs(row)).filter(|_| self.setup.pinned.is_none())
    }

    pub fn differs(&self, row: usize) -> bool {
        self.check(Some(row)).and_then(|check| check.value.as_ref()).is_some_and(Comparison::differs)
    }

    /// The check of the user's own version, while that is on view.
    pub fn own_check(&self) -> Option<&Dated<Result<Comparison, String>>> {
        (self.tab() == Tab::Own && !self.setup.after.trim().is_empty()).then_some(&self.results.own)
    }

    /// The instruction of the function on view that the check of `row` blames.
    pub fn culprit(&self, row: Option<usize>) -> Option<&Culprit> {
        let Verdict::Differs(example) = &self.check(row).filter(|it| it.fresh)?.value.as_ref()?.verdict
        else {
            return None;
        };
        example.culprit.as_ref().filter(|culprit| self.setup.function.as_ref() == Some(&culprit.function))
    }

    pub fn selected(&self) -> &Target {
        &self.selected
    }

    /// The instructions to light up everywhere, in order: those pointed at, or else chosen, or else at fault.
    pub fn lit(&self) -> Rc<[Inst]> {
        let Some(function) = self.function() else { return Rc::default() };
        let lit = |target| Some(selection::lit(function, target)).filter(|lit| !lit.is_empty());
        let at_fault = || self.culprit(self.row_on_view()).map(|culprit| vec![culprit.inst]);
        lit(&self.hovered).or_else(|| lit(&self.selected)).or_else(at_fault).unwrap_or_default().into()
    }
}
