//! `getelementptr`: strides worked out once, and the promises of `inbounds`, `nusw` and `nuw`.

use super::shape::unsized_type;
use super::{Choices, Lane, Result};
use crate::ir::{Constant, Flags, Module, Type};
use std::ops::RangeInclusive;

/// `I` says where to find an index.
pub(super) struct Gep<I> {
    flags: Flags,
    index_bits: u32,
    /// Each adds its index times its stride. A struct's field has no index, only its offset.
    terms: Vec<(Option<I>, u64)>,
}

impl<I: Copy> Gep<I> {
    /// Each index comes with its value if it is a constant.
    pub fn new<'c>(
        module: &Module,
        flags: Flags,
        source: Type,
        result: Type,
        indices: impl IntoIterator<Item = (I, Option<&'c Constant>)>,
    ) -> Result<Gep<I>> {
        let (mut terms, mut outer) = (Vec::new(), None);
        for (index, constant) in indices {
            let number = constant.and_then(|constant| constant.splat()?.as_int()?.to_u64());
            let inner = outer.map_or(Some(source), |outer| module.index_into(outer, number));
            let inner = inner.ok_or_else(|| unsized_type(outer.unwrap_or(source)))?;
            match outer.filter(|&outer| module.struct_body(outer).is_some()).zip(number) {
                _ if number == Some(0) => {}
                Some((outer, field)) => {
                    terms.push((
                        None,
                        module.struct_layout(outer).ok_or_else(|| unsized_type(outer))?.offsets
                            [field as usize],
                    ));
                }
                None => {
                    terms.push((Some(index), module.alloc_size(inner).ok_or_else(|| unsized_type(inner))?))
                }
            }
            outer = Some(inner);
        }
        let flags = if flags.contains(Flags::INBOUNDS) { flags | Flags::NUSW } else { flags };
        Ok(Gep {
            flags,
            index_bits: module.data_layout().index_bits(result.address_space().unwrap_or(0)),
            terms,
        })
    }

    pub fn is_inbounds(&self) -> bool {
        self.flags.contains(Flags::INBOUNDS)
    }

    pub fn indices(&self) -> impl Iterator<Item = I> {
        self.terms.iter().filter_map(|(index, _)| *index)
    }

    /// `bounds` holds the addresses that an `inbounds` pointer may pass through, if they are known.
    #[inline]
    pub fn apply<'l>(
        &self,
        choices: &Choices,
        base: &Lane,
        bounds: Option<RangeInclusive<u64>>,
        index_at: impl Fn(I) -> &'l Lane,
    ) -> Lane {
        let bits = self.index_bits;
        let (max, half) = (u64::MAX >> (64 - bits), 1i128 << (bits - 1));
        let (signed, unsigned) = (self.flags.contains(Flags::NUSW), self.flags.contains(Flags::NUW));
        let start = base.address() & max;
        let (mut offset, mut is_broken, mut is_plain) = (0i128, false, true);
        for &(index, stride) in &self.terms {
            let mut term = i128::from(stride);
            if let Some(index) = index.map(&index_at) {
                let count = index.bits.sext_or_trunc(bits);
                is_broken |= index.width() > bits
                    && (signed && count.sext_or_trunc(index.width()) != index.bits
                        || unsigned && count.zext_or_trunc(index.width()) != index.bits);
                is_plain &= index.is_plain();
                term *= i128::from(count.to_i64().unwrap_or_default());
            }
            offset = offset.wrapping_add(term);
            let address = offset.wrapping_add(start.into());
            let wraps = !(0..=max.into()).contains(&address);
            is_broken |=
                signed && (wraps || !(-half..half).contains(&term) || !(-half..half).contains(&offset));
            is_broken |= unsigned && (wraps || term < 0);
            let is_outside = |bounds: &RangeInclusive<u64>| {
                !bounds.contains(&start) || !bounds.contains(&(address as u64))
            };
            is_broken |= term != 0 && bounds.as_ref().is_some_and(is_outside);
        }
        if is_broken {
            return Lane::poison(base.width());
        }
        let mut result = Lane::pointer(
            base.width(),
            base.address() & !max | start.wrapping_add(offset as u64) & max,
            base.object,
        );
        result.marks = base.marks;
        if base.flaw().is_some() {
            result = choices.derive(result, [base]);
        }
        if is_plain { result } else { choices.derive(result, self.indices().map(index_at)) }
    }
}
