//! What a pass may read, and where it reports.

use super::{Picture, Remark, RemarkKind, Step};
use crate::ir::{Edit, Function, Global, Inst, Module, Span};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::sync::Arc;

/// Shared by reference, so that planning code can explain itself while it only reads.
///
/// Words and pictures are passed as closures, and are made only if somebody will read them.
pub struct Context<'a> {
    pub module: &'a Module,
    step: &'a Step,
    group_size: Option<[u32; 3]>,
    line_of: Option<&'a dyn Fn(Span) -> u32>,
    findings: RefCell<Findings>,
    /// The defects that the safe rules avoided. They are told after what the pass did.
    asides: RefCell<Vec<Remark>>,
    defects_named: RefCell<FxHashSet<(&'static str, Inst)>>,
}

/// What a run needs to know besides the function, its module and the knobs.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub group_size: Option<[u32; 3]>,
    /// The line, in the user's text, of a span of this function. Absent when nobody is reading.
    pub line_of: Option<&'a dyn Fn(Span) -> u32>,
}

/// All that a run of a pass leaves, besides its function.
#[derive(Clone, Default)]
pub struct Findings {
    pub summary: Option<String>,
    pub remarks: Vec<Remark>,
    pub pictures: Vec<Picture>,
    pub edits: Vec<Edit>,
}

/// A condition that the published pass forgets to test.
pub struct Defect {
    pub name: &'static str,
    /// Finishes the sentence "The published pass ...".
    effect: &'static str,
    is_imitated: bool,
}

impl Defect {
    /// One that `rules=upstream` reproduces.
    pub const fn imitated(name: &'static str, effect: &'static str) -> Defect {
        Defect { name, effect, is_imitated: true }
    }

    /// A crash, a hang or invalid IR, which both rule sets avoid.
    pub const fn fatal(name: &'static str, effect: &'static str) -> Defect {
        Defect { name, effect, is_imitated: false }
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(module: &'a Module, step: &'a Step, surroundings: Surroundings<'a>) -> Context<'a> {
        let Surroundings { group_size, line_of } = surroundings;
        Context {
            module,
            step,
            group_size,
            line_of,
            findings: RefCell::default(),
            asides: RefCell::default(),
            defects_named: RefCell::default(),
        }
    }

    pub(super) fn finish(self) -> Findings {
        let mut findings = self.findings.into_inner();
        findings.remarks.extend(self.asides.into_inner());
        findings
    }

    // Knobs

    pub fn choice(&self, knob: &str) -> &'a str {
        self.step.knobs().find(|(name, _)| *name == knob).expect("the table gives the pass this knob").1
    }

    pub fn number(&self, knob: &str) -> i64 {
        self.choice(knob).parse().expect("the knob takes numbers")
    }

    pub fn is_on(&self, knob: &str) -> bool {
        self.choice(knob) == "on"
    }

    /// The work-group size that the user chose for kernels, if any.
    pub fn group_size(&self) -> Option<[u32; 3]> {
        self.group_size
    }

    /// Whether `rules=upstream` is set. A pass without that knob is always safe.
    pub fn follows_upstream(&self) -> bool {
        self.step.knobs().any(|knob| knob == ("rules", "upstream"))
    }

    /// Ask this where the hazard behind `defect` is really present at `inst`: it says whether to
    /// take the safe way, and names the defect in a remark either way.
    ///
    /// ```text
    /// if offsets_are_too_wide && cx.avoids(&OFFSET_TRUNCATED, access) { return Err(...) }
    /// ```
    pub fn avoids(&self, defect: &Defect, inst: Inst) -> bool {
        let Defect { name, effect, is_imitated } = *defect;
        let (kind, outcome) = match (self.follows_upstream(), is_imitated) {
            (true, true) => (RemarkKind::Defect, "With `rules=upstream`, so does this run."),
            (true, false) => (RemarkKind::Warning, "That is never imitated: the safe rule applies."),
            (false, _) => (RemarkKind::Note, "The safe rules avoid that."),
        };
        if self.is_explaining() && self.defects_named.borrow_mut().insert((name, inst)) {
            let remark =
                Remark::new(kind, inst, format!("The published pass {effect}. {outcome}")).with_code(name);
            if kind == RemarkKind::Note {
                self.asides.borrow_mut().push(remark)
            } else {
                self.remark(|| remark)
            }
        }
        kind != RemarkKind::Defect
    }

    // Explanations

    /// Whether remarks and pictures are wanted. It must never change a decision.
    pub fn is_explaining(&self) -> bool {
        self.line_of.is_some()
    }

    pub fn remark(&self, make: impl FnOnce() -> Remark) {
        if let Some(remark) = self.is_explaining().then(make) {
            self.findings.borrow_mut().remarks.push(remark);
        }
    }

    pub fn picture(&self, make: impl FnOnce() -> Picture) {
        if let Some(picture) = self.is_explaining().then(make) {
            self.findings.borrow_mut().pictures.push(picture);
        }
    }

    /// What the pass did, in a few words for its card: "7 loads → 2", "no kernel here".
    pub fn summarize(&self, make: impl FnOnce() -> String) {
        if let Some(summary) = self.is_explaining().then(make) {
            self.findings.borrow_mut().summary = Some(summary);
        }
    }

    /// The line where `inst`, or what it stands for, was typed.
    pub fn line(&self, f: &Function, inst: Inst) -> Option<u32> {
        Some(self.line_of?(f.place(inst)?))
    }

    /// "the store on line 14"
    pub fn mention(&self, f: &Function, inst: Inst) -> String {
        let opcode = f[inst].op.opcode();
        match self.line(f, inst) {
            Some(line) => format!("the {opcode} on line {line}"),
            None => format!("a new {opcode}"),
        }
    }

    // The module

    /// Asks for a change to the module. Later passes see it; this one does not.
    pub fn edit_module(&self, edit: Edit) {
        self.findings.borrow_mut().edits.push(edit);
    }

    /// Asks for `global` to be declared, unless the name exists.
    pub fn declare(&self, global: Global) {
        self.edit_module(Edit::Declare(Arc::new(global)));
    }
}
