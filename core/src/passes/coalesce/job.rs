//! One run over one function: its settings, and the analyses that every step shares.

use super::Direction;
use super::bytes::OWORD;
use super::origin::Origins;
use crate::analysis::address::Addresses;
use crate::analysis::alias::Aliases;
use crate::ir::{Function, Inst, Module};
use crate::passes::{Context, Defect};
use std::cell::{OnceCell, RefCell};

#[derive(Clone, Copy)]
pub struct Settings {
    pub direction: Direction,
    pub threshold: i64,
    /// In bytes.
    pub max_block: i64,
    pub packing: Packing,
    pub reach: Reach,
    pub wants_upstream: bool,
}

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Packing {
    Span,
    Tight,
    Aligned,
    /// The only packing for stores.
    Runs,
}

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Reach {
    Ispc,
    Extended,
}

impl Settings {
    pub fn for_stores(cx: &Context) -> Settings {
        Settings {
            direction: Direction::Store,
            threshold: cx.number("threshold"),
            max_block: cx.number("max-block") * OWORD,
            packing: Packing::Runs,
            reach: Reach::Extended,
            wants_upstream: cx.follows_upstream(),
        }
    }

    pub fn for_loads(cx: &Context) -> Settings {
        Settings {
            direction: Direction::Load,
            packing: cx.choice("packing").parse().expect("the table lists the packings"),
            reach: cx.choice("reach").parse().expect("the table lists the reaches"),
            ..Settings::for_stores(cx)
        }
    }

    pub fn noun(self) -> &'static str {
        if self.direction == Direction::Load { "load" } else { "store" }
    }

    /// Whether this is the published algorithm. Whatever goes beyond it has only the safe rules.
    pub fn is_published(self) -> bool {
        self.packing == Packing::Span && self.reach == Reach::Ispc
    }

    pub fn imitates_upstream(self) -> bool {
        self.wants_upstream && self.is_published()
    }
}

pub struct Job<'a> {
    pub cx: &'a Context<'a>,
    pub module: &'a Module,
    pub f: &'a Function,
    pub settings: Settings,
    pub addresses: &'a Addresses<'a>,
    pub aliases: &'a Aliases<'a>,
    pub origins: Origins<'a>,
    /// The first instruction in the text that may end an object's life.
    pub first_free: OnceCell<Option<Inst>>,
    /// Defects that were imitated for a member. They only bite if that member is then replaced.
    pub imitated: RefCell<Vec<(&'static Defect, Inst)>>,
}

impl<'a> Job<'a> {
    pub fn new(
        cx: &'a Context<'a>,
        f: &'a Function,
        settings: Settings,
        addresses: &'a Addresses<'a>,
        aliases: &'a Aliases<'a>,
    ) -> Job<'a> {
        let (origins, first_free, imitated) = (Origins::new(f), OnceCell::new(), RefCell::default());
        Job { cx, module: cx.module, f, settings, addresses, aliases, origins, first_free, imitated }
    }

    /// The same function under other settings, to see what they would achieve.
    pub fn trying(&self, settings: Settings) -> Job<'a> {
        let job = Job::new(self.cx, self.f, settings, self.addresses, self.aliases);
        Job { first_free: self.first_free.clone(), ..job }
    }

    /// Whether to take the safe way where `defect` threatens `member`.
    pub fn avoids(&self, defect: &'static Defect, member: Inst) -> bool {
        if self.settings.imitates_upstream() {
            self.imitated.borrow_mut().push((defect, member));
            return false;
        }
        self.mention(defect, member);
        true
    }

    /// Names a defect where there is no choice to make.
    pub fn mention(&self, defect: &Defect, inst: Inst) {
        if self.settings.is_published() {
            self.cx.avoids(defect, inst);
        }
    }
}
