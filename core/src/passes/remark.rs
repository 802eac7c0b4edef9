//! What a pass says about its decisions.

use super::{coalesce, mve, scalarize_iv, subcfg, switch};
use crate::ir::Inst;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub kind: RemarkKind,
    /// The instruction concerned, or none for the function as a whole.
    pub inst: Option<Inst>,
    /// Other instructions that the text mentions.
    pub related: Vec<Inst>,
    /// A sentence with the cause and the real numbers. Code stands between backticks.
    pub text: String,
    /// The name of the defect, refusal or warning, where the manual gives it one.
    pub code: Option<String>,
    pub offer: Option<Offer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RemarkKind {
    Applied,
    Declined,
    Note,
    Warning,
    /// The published pass goes wrong here, and so did this run.
    Defect,
}

/// A change of settings that would get further.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Offer {
    SwitchOn {
        pass: String,
    },
    /// A knob of the pass that made the remark.
    SetKnob {
        knob: String,
        value: String,
    },
}

/// The data behind one picture. Drawing it is the page's job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Picture {
    Blocks(coalesce::GroupPicture),
    Lanes(mve::AccessPicture),
    Counter(scalarize_iv::TracePicture),
    Switch(switch::SwitchPicture),
    Kernel(subcfg::KernelPicture),
}

impl Remark {
    pub fn new(kind: RemarkKind, inst: impl Into<Option<Inst>>, text: impl Into<String>) -> Remark {
        Remark { kind, inst: inst.into(), related: Vec::new(), text: text.into(), code: None, offer: None }
    }

    pub fn applied(inst: impl Into<Option<Inst>>, text: impl Into<String>) -> Remark {
        Remark::new(RemarkKind::Applied, inst, text)
    }

    pub fn declined(inst: impl Into<Option<Inst>>, text: impl Into<String>) -> Remark {
        Remark::new(RemarkKind::Declined, inst, text)
    }

    pub fn note(inst: impl Into<Option<Inst>>, text: impl Into<String>) -> Remark {
        Remark::new(RemarkKind::Note, inst, text)
    }

    pub fn warning(inst: impl Into<Option<Inst>>, text: impl Into<String>) -> Remark {
        Remark::new(RemarkKind::Warning, inst, text)
    }

    pub fn related_to(mut self, insts: impl IntoIterator<Item = Inst>) -> Remark {
        self.related.extend(insts);
        self
    }

    /// With one more sentence.
    pub(super) fn adding(self, sentence: &str) -> Remark {
        Remark { text: format!("{} {sentence}", self.text), ..self }
    }

    pub fn with_code(self, code: &str) -> Remark {
        Remark { code: Some(code.into()), ..self }
    }

    pub fn offering_pass(self, pass: &str) -> Remark {
        Remark { offer: Some(Offer::SwitchOn { pass: pass.into() }), ..self }
    }

    pub fn offering_knob(self, knob: &str, value: &str) -> Remark {
        Remark { offer: Some(Offer::SetKnob { knob: knob.into(), value: value.into() }), ..self }
    }
}
