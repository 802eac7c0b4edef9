//! Sizes, alignments and offsets of types.
//!
//! Nothing is guessed. The answer is `None` for a struct that is opaque or never defined, for a
//! scalable vector, for a type with no size, and for a size that overflows.

use super::{Module, StructType, Type};
use internment::Intern;
use std::sync::{Arc, OnceLock};

/// `%name = type ...`
#[derive(Debug, Default)]
pub struct NamedStruct {
    /// `None` for `opaque`.
    pub body: Option<Intern<StructType>>,
    layout: OnceLock<Option<Arc<StructLayout>>>,
}

#[derive(Debug)]
pub struct StructLayout {
    pub offsets: Vec<u64>,
    /// With the padding at the end.
    pub size: u64,
    pub align: u64,
}

impl NamedStruct {
    pub fn new(body: Option<Intern<StructType>>) -> NamedStruct {
        NamedStruct { body, layout: OnceLock::new() }
    }
}

impl Module {
    pub fn struct_layout(&self, ty: Type) -> Option<Arc<StructLayout>> {
        let compute = || self.lay_out(self.struct_body(ty)?).map(Arc::new);
        match ty {
            Type::Named(name) => self.declarations().structs.get(&*name)?.layout.get_or_init(compute).clone(),
            _ => compute(),
        }
    }

    fn lay_out(&self, body: &StructType) -> Option<StructLayout> {
        let mut layout = StructLayout { offsets: Vec::with_capacity(body.fields.len()), size: 0, align: 1 };
        for &field in &body.fields {
            let (size, align) = self.size_and_align(field)?;
            let align = if body.packed { 1 } else { align };
            let offset = layout.size.checked_next_multiple_of(align)?;
            layout.offsets.push(offset);
            layout.size = offset.checked_add(size)?;
            layout.align = layout.align.max(align);
        }
        layout.size = layout.size.checked_next_multiple_of(layout.align)?;
        Some(layout)
    }

    /// The bits in a value: 1 for `i1`, 96 for `<3 x float>`.
    pub fn size_in_bits(&self, ty: Type) -> Option<u64> {
        match ty {
            Type::Ptr(_) | Type::TypedPtr(_) => {
                Some(self.data_layout().pointer_bits(ty.address_space()?).into())
            }
            Type::Vector(vector) => Some(self.size_in_bits(vector.element)? * u64::from(ty.lanes()?)),
            Type::Array(array) => self.alloc_size(array.element)?.checked_mul(array.len)?.checked_mul(8),
            Type::Struct(_) | Type::Named(_) => self.struct_layout(ty)?.size.checked_mul(8),
            _ => ty.primitive_bits(),
        }
    }

    /// The bytes that a load or store touches.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        Some(self.size_in_bits(ty)?.div_ceil(8))
    }

    /// The distance between neighbours in an array.
    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        Some(self.size_and_align(ty)?.0)
    }

    pub fn abi_align(&self, ty: Type) -> Option<u64> {
        Some(self.size_and_align(ty)?.1)
    }

    /// Both at once, so that nested types are walked only once.
    fn size_and_align(&self, ty: Type) -> Option<(u64, u64)> {
        let layout = self.data_layout();
        let (size, align) = match ty {
            Type::Array(array) => {
                let (stride, align) = self.size_and_align(array.element)?;
                (stride.checked_mul(array.len)?, align)
            }
            Type::Struct(_) | Type::Named(_) => {
                let least = if self.struct_body(ty)?.packed { 1 } else { layout.aggregate_align };
                self.struct_layout(ty).map(|fields| (fields.size, fields.align.max(least)))?
            }
            _ => {
                let bits = self.size_in_bits(ty)?;
                let align = match ty {
                    Type::Int(_) => layout.int_align(bits),
                    Type::Float(_) => layout.float_align(bits),
                    Type::Ptr(_) | Type::TypedPtr(_) => layout.pointer_align(ty.address_space()?),
                    _ => layout.vector_align(bits),
                };
                (bits.div_ceil(8), align)
            }
        };
        Some((size.checked_next_multiple_of(align)?, align))
    }
}
