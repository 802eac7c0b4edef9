//! Seeded numbers that are likely to find bugs.

use crate::analysis::arithmetic::float;
use crate::exec::Promises;
use crate::ir::{Constant, ConstantKind, FloatKind, Function, Int, Op, Type};
use fastrand::Rng;
use itertools::Itertools;

/// The numbers that a function mentions.
#[derive(Default)]
pub struct Favourites {
    ints: Vec<Int>,
    floats: Vec<f64>,
}

impl Favourites {
    pub fn of<'f>(functions: impl IntoIterator<Item = &'f Function>) -> Favourites {
        let mut favourites = Favourites::default();
        for f in functions {
            f.constants().for_each(|(_, constant)| favourites.add(constant));
            for inst in f.all_insts() {
                if let Op::Switch { cases, .. } = &f[inst].op {
                    favourites.ints.extend(cases.iter().map(|case| case.value.clone()));
                }
            }
        }
        favourites.ints = favourites.ints.into_iter().unique().collect();
        favourites
    }

    fn add(&mut self, constant: &Constant) {
        match (&constant.kind, constant.ty) {
            (ConstantKind::Int(value), _) => self.ints.push(value.clone()),
            (ConstantKind::Float(bits), Type::Float(kind)) => self.floats.push(float::to_f64(kind, bits)),
            _ => constant.children().iter().for_each(|child| self.add(child)),
        }
    }
}

/// The temper of one input. Plain ones come first, since they make the clearest counterexamples.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub numbers: Numbers,
    /// Many numbers are the boundary value with this index, so that each gets its turn.
    pub edge: Option<usize>,
    /// Pointers may point into the same object.
    pub aliases: bool,
    /// In how many of four cases the surroundings write an object when they may.
    pub meddling: u8,
    /// Globals hold anything at the start, not their initializers.
    pub scrambles_globals: bool,
    /// What `memcpy` reads first is made of pointers.
    pub copies_pointers: bool,
    /// Arguments may be null or poison, and calls may never return.
    pub is_hostile: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Numbers {
    /// Small and positive: short loops, exact floats.
    #[default]
    Plain,
    /// Also negative ones, and those that the function mentions.
    Varied,
    /// Also the ends of each range, and random bits.
    Wild,
}

pub struct Dice<'a> {
    pub random: Rng,
    pub style: Style,
    favourites: &'a Favourites,
    /// The last integer, which is sometimes repeated so that equality is tested.
    last: Int,
    is_first: bool,
}

impl<'a> Dice<'a> {
    /// The dice for the input number `variant`.
    pub fn new(variant: u32, favourites: &'a Favourites) -> Dice<'a> {
        let mut random = Rng::with_seed(variant.into());
        let mut one_in = |n: u32| variant >= 3 && random.u32(..n) == 0;
        let style = Style {
            numbers: if variant < 8 {
                Numbers::Plain
            } else {
                [Numbers::Plain, Numbers::Varied, Numbers::Varied, Numbers::Wild, Numbers::Wild]
                    [variant as usize % 5]
            },
            edge: (variant >= 8 && variant % 4 == 3).then_some(variant as usize / 4 % 8),
            aliases: one_in(3),
            meddling: [one_in(2), one_in(2), one_in(2), one_in(2)].map(u8::from).iter().sum::<u8>()
                * u8::from(!one_in(3)),
            scrambles_globals: one_in(2),
            copies_pointers: one_in(3),
            is_hostile: one_in(4),
        };
        Dice { random, style, favourites, last: Int::zero(64), is_first: variant < 40 }
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.random.u32(..n) == 0
    }

    /// A position in a list of `len` things, the same on every machine.
    pub fn position(&mut self, len: usize) -> usize {
        self.random.u32(..len.max(1) as u32) as usize
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.position(options.len())).cloned()
    }

    /// The bits of an integer or a float that keeps `promises`, if one is easy to find.
    /// `plain_limit` bounds the plain numbers.
    pub fn number(&mut self, ty: Type, width: u32, promises: &Promises, plain_limit: i64) -> Int {
        for _ in 0..8 {
            let edge = self.style.edge.filter(|_| std::mem::take(&mut self.is_first) || self.random.bool());
            let bits = match (edge, ty) {
                (Some(edge), Type::Float(kind)) => float_edge(kind, edge),
                (Some(edge), _) => int_edge(width, edge),
                (None, Type::Float(kind)) => self.float(kind, plain_limit),
                (None, _) => self.int(width, plain_limit),
            };
            if promises.allow(&bits) {
                return bits;
            }
        }
        let range = self.pick(&promises.ranges);
        range.map_or_else(
            || Int::zero(width),
            |(start, end)| if self.one_in(2) { start } else { end.sub(&Int::new(width, 1)) },
        )
    }

    /// Which kind of number comes next: the higher, the stranger.
    fn kind(&mut self) -> u32 {
        self.random.u32(..[1, 8, 14][self.style.numbers as usize])
    }

    fn int(&mut self, width: u32, plain_limit: i64) -> Int {
        let small = |value| Int::new(width, value);
        let nudge = small([-1, 0, 0, 1][self.position(4)]);
        self.last = match self.kind() {
            _ if width == 1 => Int::from_bool(self.random.bool()),
            0 => small(self.random.i64(1..=plain_limit)),
            1 => small(self.random.i64(0..=3)),
            2 => small(self.random.i64(0..=40)),
            3 => small(self.random.i64(-9..=0)),
            4 => self.last.sext_or_trunc(width),
            5..=7 => self
                .pick(&self.favourites.ints)
                .map_or(small(0), |known| known.sext_or_trunc(width))
                .add(&nudge),
            8 => int_edge(width, self.position(8)),
            9 => small(1).shl(self.random.u32(..width)).add(&nudge),
            10 => self.bits(width).ashr(self.random.u32(..width)),
            11 => small(self.random.i64(-300..=300)),
            _ => self.bits(width),
        };
        self.last.clone()
    }

    fn bits(&mut self, width: u32) -> Int {
        let words = (0..width.div_ceil(64).min(16)).map(|_| Int::unsigned(width, self.random.u64(..)));
        words.fold(Int::zero(width), |bits, word| bits.shl(64).or(&word))
    }

    fn float(&mut self, kind: FloatKind, plain_limit: i64) -> Int {
        let sign = if self.random.bool() { 1.0 } else { -1.0 };
        let value = match self.kind() {
            0 | 1 => self.random.i64(1..=plain_limit) as f64,
            2..=4 => sign * f64::from(self.random.u8(..40)) / 4.0,
            5 | 6 => self.pick(&self.favourites.floats).unwrap_or(sign * 0.0),
            8 | 9 => return float_edge(kind, self.position(8)),
            10 => libm::scalbn(sign * self.random.f64(), self.random.i32(-40..70)),
            _ => sign * self.random.f64() * 100.0,
        };
        float::from_f64(kind, value)
    }
}

fn int_edge(width: u32, index: usize) -> Int {
    let start = if index < 4 { Int::zero(width) } else { Int::signed_min(width) };
    start.add(&Int::new(width, [0, -1, 1, -2][index % 4]))
}

fn float_edge(kind: FloatKind, index: usize) -> Int {
    let one = Int::unsigned(kind.bits(), 1);
    match [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -1.0].get(index) {
        Some(&value) => float::from_f64(kind, value),
        None if kind.bits() > 64 => float::from_f64(kind, f64::MAX),
        // The largest number, and the smallest.
        None if index == 6 => float::from_f64(kind, f64::INFINITY).sub(&one),
        None => one,
    }
}
