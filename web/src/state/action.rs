//! What the user can do to the state.

use oword::link::Pass;
use oword::passes::Offer;

use super::selection::Target;
use super::{Aim, DialogKind, Errand, Layout, Pane, State, Tab, pipeline};

/// Rows count all passes of the pipeline, on or off.
#[derive(Clone)]
pub enum Action {
    Switch {
        row: usize,
        on: bool,
    },
    SetKnob {
        row: usize,
        knob: String,
        value: String,
    },
    Move {
        from: usize,
        to: usize,
    },
    Add(String),
    Remove(usize),
    ResetPipeline,
    /// Take up what a remark of the pass in `row` offers.
    Accept {
        row: usize,
        offer: Offer,
    },
    /// Start or stop comparing with the pipeline as it is now.
    Pin(bool),
    SetTitle(String),
    SetNote(String),
    SetAfter(String),
    SetGroupSize(Option<[u32; 3]>),
    SetArgument(usize, String),

    /// Run only these passes, for a step of a lesson. `stage` counts among them.
    Arrange {
        passes: Vec<Pass>,
        stage: Option<usize>,
    },
    /// Show the changes of one row, or of the whole pipeline.
    ShowStage(Option<usize>),
    /// Show the next or the previous stage.
    StepStage(isize),
    /// Show the check of one row or of the whole pipeline, with the instruction at fault lit.
    ShowCheck(Option<usize>),
    /// Show the Run tab with these arguments.
    Replay(Vec<String>),
    ShowFunction(String),
    ShowDump(usize),
    ShowTab(Tab),
    ShowLayout(Layout),
    HideDebug(bool),
    ShowPane(Pane),
    ShowDialog(Option<DialogKind>),
    Explain(Option<Vec<String>>),
    Notify(Option<String>),

    Hover(Target),
    Select(Target),
    /// The caret has moved to `at`, in the line `line`.
    Caret {
        at: u32,
        line: (u32, u32),
    },
    Ask(Errand),
}

impl Action {
    /// Whether this is work, worth a draft of its own, and not just looking around.
    pub fn is_work(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Switch { .. }
                | SetKnob { .. }
                | Move { .. }
                | Add(_)
                | Remove(_)
                | ResetPipeline
                | Accept { .. }
                | Pin(_)
                | SetTitle(_)
                | SetNote(_)
                | SetAfter(_)
                | SetGroupSize(_)
        )
    }
}

impl State {
    pub fn apply(&mut self, action: Action) {
        // Left to choose, the engine would turn to another function once the passes leave this one alone.
        if action.is_work() && self.results.placed_function().is_some() {
            self.aim.function.clone_from(&self.setup.function);
        }
        match action {
            Action::Switch { row, on } => self.switch_row(row, on),
            Action::SetKnob { row, knob, value } => self.set_knob(row, knob, value),
            Action::Move { from, to } => self.move_row(from, to),
            Action::Add(name) => self.add_row(&name),
            Action::Remove(row) => self.remove_row(row),
            Action::ResetPipeline => {
                self.setup.passes = pipeline::default(&self.table);
                self.renumber_rows(|_| None);
            }
            Action::Accept { row, offer } => self.accept_offer(row, offer),
            Action::Pin(pin) => self.setup.pinned = pin.then(|| self.setup.passes.clone()),
            Action::SetTitle(title) => self.setup.title = title,
            Action::SetNote(note) => self.setup.note = note,
            Action::SetAfter(text) => (self.setup.after, self.results.own.fresh) = (text, false),
            Action::SetGroupSize(size) => self.setup.group_size = size,
            Action::SetArgument(index, text) => {
                self.arguments.resize(self.arguments.len().max(index + 1), String::new());
                self.arguments[index] = text;
                self.results.runs.fresh = false;
            }

            Action::Arrange { passes, stage } => {
                self.renumber_rows(|_| None);
                (self.setup.passes, self.setup.stage, self.setup.pinned) = (passes, stage, None);
                self.sparse = true;
                self.complete_pipeline();
            }
            Action::ShowStage(row) => {
                (self.setup.stage, self.touched) = (row, row.or(self.touched));
                self.left_open.clear();
            }
            Action::StepStage(step) => self.step_stage(step),
            Action::ShowCheck(row) => {
                self.apply(Action::ShowStage(row));
                self.apply(Action::ShowTab(Tab::Check));
            }
            Action::Replay(arguments) => {
                self.results.runs.fresh &= self.arguments == arguments;
                self.arguments = arguments;
                self.apply(Action::ShowTab(Tab::Run));
            }
            Action::ShowFunction(name) => self.aim = Aim { function: Some(name), caret: None },
            Action::ShowDump(dump) => {
                self.setup.dump = Some(dump);
                self.aim = Aim { function: self.setup.function.clone(), caret: None };
            }
            Action::ShowTab(tab) => {
                (self.setup.tab, self.pane) = (<&str>::from(tab).to_owned(), Pane::Details);
                if tab == Tab::Check {
                    self.selected = Target::Nothing;
                }
            }
            Action::ShowLayout(layout) => self.setup.layout = <&str>::from(layout).to_owned(),
            Action::HideDebug(hide) => self.setup.hide_debug = hide,
            Action::ShowPane(pane) => self.pane = pane,
            Action::ShowDialog(dialog) => self.dialog = dialog,
            Action::Explain(words) => self.explained = words,
            Action::Notify(notice) => (self.notice, self.long_link) = (notice, None),

            Action::Hover(target) => self.hovered = target,
            Action::Select(target) => (self.selected, self.hovered) = (target, Target::Nothing),
            Action::Caret { at, line } => self.follow_caret(at, line),
            Action::Ask(errand) => self.ask(errand),
        }
    }

    fn switch_row(&mut self, row: usize, on: bool) {
        let open = self.open_row();
        if let Some(pass) = self.setup.passes.get_mut(row) {
            pass.on = on;
            self.switched.push(pass.name.clone());
            self.touch(if on { Some(row) } else { open });
        }
    }

    fn set_knob(&mut self, row: usize, knob: String, value: String) {
        if let Some(pass) = self.setup.passes.get_mut(row) {
            pass.knobs.insert(knob, value);
            self.touch(Some(row));
        }
    }

    fn touch(&mut self, row: Option<usize>) {
        self.left_open.extend(self.open_row().filter(|open| !self.left_open.contains(open)));
        self.touched = row;
    }

    fn move_row(&mut self, from: usize, to: usize) {
        if from.max(to) < self.setup.passes.len() {
            let pass = self.setup.passes.remove(from);
            self.setup.passes.insert(to, pass);
            self.renumber_rows(|row| {
                let without = row - usize::from(row > from);
                Some(if row == from { to } else { without + usize::from(without >= to) })
            });
        }
    }

    /// A pass that is there already is wanted a second time, so it goes last.
    fn add_row(&mut self, name: &str) {
        let Some(info) = self.table.iter().find(|info| info.name == name) else { return };
        let place = match self.row_of(name) {
            Some(_) => self.setup.passes.len(),
            None => pipeline::natural_place(&self.setup.passes, name, &self.table),
        };
        self.setup.passes.insert(place, pipeline::row(info, true));
        self.renumber_rows(|row| Some(row + usize::from(row >= place)));
        self.touched = Some(place);
    }

    fn remove_row(&mut self, gone: usize) {
        if gone < self.setup.passes.len() {
            self.setup.passes.remove(gone);
            self.renumber_rows(|row| (row != gone).then(|| row - usize::from(row > gone)));
        }
    }

    fn renumber_rows(&mut self, renumber: impl Fn(usize) -> Option<usize>) {
        self.setup.stage = self.setup.stage.and_then(&renumber);
        self.touched = self.touched.and_then(&renumber);
        self.left_open.clear();
    }

    fn accept_offer(&mut self, row: usize, offer: Offer) {
        match offer {
            Offer::SetKnob { knob, value } => self.set_knob(row, knob, value),
            // The pass helps only if it runs before the one that asked for it.
            Offer::SwitchOn { pass } => {
                if self.row_of(&pass).is_none() {
                    self.add_row(&pass);
                }
                let Some(helper) = self.row_of(&pass) else { return };
                self.setup.passes[helper].on = true;
                self.move_row(helper, helper.min(row));
                self.touched = None;
            }
        }
    }

    fn step_stage(&mut self, step: isize) {
        let rows = (0..self.setup.passes.len()).filter(|&row| self.setup.passes[row].on);
        let stops: Vec<_> = [None].into_iter().chain(rows.map(Some)).collect();
        let here = stops.iter().position(|&stop| stop == self.row_on_view()).unwrap_or(0);
        self.apply(Action::ShowStage(
            stops[(here as isize + step).rem_euclid(stops.len() as isize) as usize],
        ));
    }

    fn follow_caret(&mut self, at: u32, (from, to): (u32, u32)) {
        self.apply(Action::Select(Target::Line(from, to)));
        let inside =
            self.function().is_some_and(|function| (function.place.from..=function.place.to).contains(&at));
        if !(inside && self.results.places_hold && self.results.function.fresh) {
            self.aim = Aim { function: self.setup.function.clone(), caret: Some(at) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(names: &[&str]) -> State {
        let mut state = State { table: oword::report::passes(), ..State::default() };
        names.iter().for_each(|name| state.apply(Action::Add(name.to_string())));
        state
    }

    fn names(state: &State) -> Vec<&str> {
        state.setup.passes.iter().map(|pass| pass.name.as_str()).collect()
    }

    #[test]
    fn the_stage_on_view_follows_its_pass() {
        let mut state = state(&["dce", "mem2reg", "widen-switch"]);
        assert_eq!(names(&state), ["mem2reg", "widen-switch", "dce"]);
        state.apply(Action::ShowStage(Some(1)));
        for action in [Action::Move { from: 0, to: 2 }, Action::Move { from: 0, to: 1 }, Action::Remove(0)] {
            state.apply(action);
            assert_eq!(names(&state)[state.row_on_view().unwrap()], "widen-switch");
        }
    }

    #[test]
    fn an_offered_pass_runs_before_the_pass_that_asked() {
        let offer = Offer::SwitchOn { pass: "mem2reg".into() };
        let mut absent = state(&["widen-switch"]);
        absent.apply(Action::Accept { row: 0, offer: offer.clone() });
        assert_eq!(names(&absent), ["mem2reg", "widen-switch"]);

        let mut late = state(&["mem2reg", "widen-switch"]);
        late.apply(Action::Move { from: 0, to: 1 });
        late.apply(Action::Accept { row: 0, offer });
        assert_eq!(names(&late), ["mem2reg", "widen-switch"]);
    }
}
