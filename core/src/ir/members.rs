//! The types inside an aggregate, and where indices lead.

use super::{Function, Module, StructType, Type, Value};
use std::fmt::Display;

impl Module {
    /// The fields of a literal or named struct.
    pub fn struct_body(&self, ty: Type) -> Option<&'static StructType> {
        match ty {
            Type::Struct(body) => Some(body.as_ref()),
            Type::Named(name) => Some(self.declarations().structs.get(&*name)?.body?.as_ref()),
            _ => None,
        }
    }

    /// The type of the field or element `index` of an aggregate.
    pub fn member_type(&self, aggregate: Type, index: u64) -> Option<Type> {
        match aggregate {
            Type::Array(array) => (index < array.len).then_some(array.element),
            _ => self.struct_body(aggregate)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// Where one index of a `getelementptr`, other than the first, leads inside `ty`.
    /// A struct needs a constant `index`.
    pub fn index_into(&self, ty: Type, index: Option<u64>) -> Option<Type> {
        match ty {
            Type::Array(array) => Some(array.element),
            Type::Vector(vector) => Some(vector.element),
            _ => self.member_type(ty, index?),
        }
    }

    /// The type that the `indices` of a `getelementptr` over `source` reach.
    pub fn indexed_type(&self, f: &Function, source: Type, indices: &[Value]) -> Option<Type> {
        let constant = |index: Value| f.as_splat_int(index)?.to_u64();
        indices.iter().skip(1).try_fold(source, |ty, &index| self.index_into(ty, constant(index)))
    }

    /// The type of a `getelementptr`: a pointer, or a vector of them if any operand is a vector.
    pub fn gep_type(&self, f: &Function, source: Type, base: Value, indices: &[Value]) -> Option<Type> {
        let base_type = f.type_of(base);
        let pointer = match base_type.scalar() {
            Type::TypedPtr(pointee) => {
                f.dialect().pointer_to(self.indexed_type(f, source, indices)?, pointee.space)
            }
            opaque => opaque,
        };
        let mut operand_types = indices.iter().map(|&index| f.type_of(index)).chain([base_type]);
        Some(operand_types.find(|ty| ty.is_vector()).map_or(pointer, |vector| vector.with_scalar(pointer)))
    }

    pub fn is_undefined_struct(&self, ty: Type) -> bool {
        matches!(ty, Type::Named(name) if !self.declarations().structs.contains_key(&*name))
    }

    /// Why `index` leads nowhere in `aggregate`.
    pub(crate) fn no_such_member(&self, aggregate: Type, index: &dyn Display) -> String {
        let (member, count) = match (aggregate, self.struct_body(aggregate)) {
            (Type::Array(array), _) => ("element", array.len),
            (_, Some(body)) => ("field", body.fields.len() as u64),
            _ if self.is_undefined_struct(aggregate) => {
                return format!(
                    "`{aggregate}` is never defined, so the type of its field {index} is unknown; paste its definition too"
                );
            }
            (Type::Named(_), None) => return format!("`{aggregate}` is opaque, so it has no fields"),
            (Type::Vector(_), _) => {
                return format!("`{aggregate}` needs `extractelement` or `insertelement`");
            }
            _ => return format!("`{aggregate}` has no parts for the index {index} to choose from"),
        };
        match count {
            0 => format!("`{aggregate}` has no {member}s"),
            1 => format!("`{aggregate}` has no {member} {index}, only {member} 0"),
            _ => format!(
                "`{aggregate}` has no {member} {index}; its {member}s are numbered 0 to {}",
                count - 1
            ),
        }
    }
}
