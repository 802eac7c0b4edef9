//! How a value of some type lies in lanes and in memory.

use super::value::regroup;
use super::{Cell, Fault, Lane, Result, Val};
use crate::analysis::arithmetic::MAX_WIDTH;
use crate::ir::{Module, Type};

/// The most lanes that one value may have.
const MAX_LANES: usize = 1 << 16;

#[derive(Debug)]
pub struct Shape {
    pub ty: Type,
    /// The bytes that a load or store touches.
    pub size: u64,
    /// In the order of the lanes.
    pub parts: Vec<Part>,
    pub lanes: usize,
    big_endian: bool,
}

/// A scalar or a vector inside a value.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub offset: u64,
    /// Of one lane.
    pub ty: Type,
    pub width: u32,
    pub lanes: usize,
}

impl Part {
    pub fn size(self) -> u64 {
        (u64::from(self.width) * self.lanes as u64).div_ceil(8)
    }

    /// Whether its lanes share bytes, as those of `<8 x i1>` do.
    pub fn is_packed(self) -> bool {
        self.lanes > 1 && !self.width.is_multiple_of(8)
    }

    fn range(self) -> std::ops::Range<usize> {
        self.offset as usize..(self.offset + self.size()) as usize
    }
}

impl Shape {
    pub(super) fn of(module: &Module, ty: Type) -> Result<Shape> {
        let big_endian = module.data_layout().big_endian;
        let mut shape = Shape { ty, size: 0, parts: Vec::new(), lanes: 0, big_endian };
        if !matches!(ty, Type::Void | Type::Token | Type::Metadata | Type::Label) {
            shape.size = module.store_size(ty).ok_or_else(|| unsized_type(ty))?;
            shape.add(module, ty, 0)?;
        }
        Ok(shape)
    }

    fn add(&mut self, module: &Module, ty: Type, offset: u64) -> Result<()> {
        match ty {
            _ if module.store_size(ty) == Some(0) => Ok(()),
            Type::Array(array) => {
                let stride = module.alloc_size(array.element).ok_or_else(|| unsized_type(ty))?;
                (0..array.len).try_for_each(|index| self.add(module, array.element, offset + index * stride))
            }
            Type::Struct(_) | Type::Named(_) => {
                let (body, layout) =
                    module.struct_body(ty).zip(module.struct_layout(ty)).ok_or_else(|| unsized_type(ty))?;
                let mut fields = body.fields.iter().zip(&layout.offsets);
                fields.try_for_each(|(&field, start)| self.add(module, field, offset + start))
            }
            _ => {
                let (lane, lanes) = (ty.scalar(), ty.lanes().unwrap_or(1) as usize);
                let width = module.size_in_bits(lane).filter(|&bits| bits <= 64 || !lane.is_pointer());
                let width = width.ok_or_else(|| Fault::unsupported("a pointer of more than 64 bits"))? as u32;
                self.lanes = self.lanes.saturating_add(lanes);
                self.parts.push(Part { offset, ty: lane, width, lanes });
                match self.lanes <= MAX_LANES && width <= MAX_WIDTH && self.size <= 16 * MAX_LANES as u64 {
                    true => Ok(()),
                    false => Err(Fault::unsupported(format!("a value as large as `{}`", self.ty))),
                }
            }
        }
    }

    /// The part that each lane is in.
    pub fn lane_parts(&self) -> impl Iterator<Item = Part> {
        self.parts.iter().flat_map(|&part| std::iter::repeat_n(part, part.lanes))
    }

    /// The width of the first lane.
    pub fn width(&self) -> u32 {
        self.parts.first().map_or(0, |part| part.width)
    }

    #[inline]
    pub fn is_scalar(&self) -> bool {
        self.lanes == 1 && !self.ty.is_vector() && !self.ty.is_aggregate()
    }

    /// The value of this shape that has these lanes.
    pub fn collect(&self, lanes: impl IntoIterator<Item = Lane>) -> Val {
        match self.lanes {
            0 => Val::None,
            _ if self.is_scalar() => lanes.into_iter().next().map_or(Val::None, Val::One),
            _ => lanes.into_iter().collect(),
        }
    }

    /// Makes each lane from its width.
    pub fn fill(&self, make: impl Fn(u32) -> Lane) -> Val {
        self.collect(self.parts.iter().flat_map(|part| std::iter::repeat_n(make(part.width), part.lanes)))
    }

    pub fn fits(&self, value: &Val) -> bool {
        value.lanes().iter().map(Lane::width).eq(self.lane_parts().map(|part| part.width))
    }

    /// The value that `cells` hold.
    #[inline(always)]
    pub fn decode(&self, cells: &[Cell]) -> Val {
        if self.is_scalar() {
            self.decode_lane(cells, self.parts[0].width).into()
        } else {
            self.decode_parts(cells)
        }
    }

    fn decode_parts(&self, cells: &[Cell]) -> Val {
        let mut lanes = Vec::with_capacity(self.lanes);
        for &part in &self.parts {
            let cells = &cells[part.range()];
            if part.is_packed() {
                lanes.extend(self.unpack(cells, part.width, part.lanes));
            } else {
                lanes.extend(
                    cells.chunks(cells.len() / part.lanes).map(|cells| self.decode_lane(cells, part.width)),
                );
            }
        }
        self.collect(lanes)
    }

    #[inline(always)]
    fn decode_lane(&self, cells: &[Cell], width: u32) -> Lane {
        let object = cells[0].object;
        if width > 64 || cells.iter().any(|cell| cell.flaw.is_some() || cell.object != object) {
            return self.unpack(cells, width, 1).swap_remove(0);
        }
        let append = |word: u64, cell: &Cell| word << 8 | u64::from(cell.byte);
        let word = if self.big_endian { cells.iter().fold(0, append) } else { cells.iter().rfold(0, append) };
        Lane::pointer(width, word, object)
    }

    fn unpack(&self, cells: &[Cell], width: u32, count: usize) -> Vec<Lane> {
        let bytes: Vec<Lane> = cells.iter().map(|cell| cell.to_lane()).collect();
        let lanes = regroup(&bytes, width, self.big_endian);
        let padding = if self.big_endian { lanes.len() - count } else { 0 };
        lanes.into_iter().skip(padding).take(count).map(Lane::spread_poison).collect()
    }

    /// Writes `value` into `cells`. Padding becomes undefined.
    #[inline]
    pub fn encode(&self, value: &Val, cells: &mut [Cell]) {
        match value {
            Val::One(lane) => self.encode_lane(lane, cells),
            _ => self.encode_parts(value, cells),
        }
    }

    fn encode_parts(&self, value: &Val, cells: &mut [Cell]) {
        cells.fill(Cell::UNDEF);
        let mut rest = value.lanes();
        for &part in &self.parts {
            let (lanes, cells) = (rest.split_off(..part.lanes).unwrap_or_default(), &mut cells[part.range()]);
            if part.is_packed() {
                self.pack(lanes, cells);
            } else {
                let each = cells.len() / part.lanes;
                lanes
                    .iter()
                    .zip(cells.chunks_mut(each))
                    .for_each(|(lane, cells)| self.encode_lane(lane, cells));
            }
        }
    }

    #[inline]
    fn encode_lane(&self, lane: &Lane, cells: &mut [Cell]) {
        if lane.width() > 64 || lane.flaw().is_some() {
            return self.pack(std::slice::from_ref(lane), cells);
        }
        for (cell, byte) in cells.iter_mut().zip(lane.address().to_le_bytes()) {
            *cell = Cell { object: lane.object, ..Cell::of(byte) };
        }
        if self.big_endian {
            cells.reverse();
        }
    }

    fn pack(&self, lanes: &[Lane], cells: &mut [Cell]) {
        for (cell, byte) in cells.iter_mut().zip(regroup(lanes, 8, self.big_endian)) {
            *cell = Cell::from_lane(&byte);
        }
    }
}

pub(super) fn unsized_type(ty: Type) -> Box<Fault> {
    match ty {
        Type::Vector(vector) if vector.scalable => Fault::unsupported("a scalable vector"),
        _ => Fault::unsupported(format!("the type `{ty}` without a known size")),
    }
}
