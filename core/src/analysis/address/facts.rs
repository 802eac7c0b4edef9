//! What declarations promise about an address: its alignment, and the bytes that exist there.

use super::{Addresses, Root, Sum};
use crate::analysis::known_bits::known_bits;
use crate::ir::{Attributes, Inst, Metadata, Op, Value};

/// What is promised about a root pointer.
#[derive(Default)]
struct Promise {
    align: Option<u64>,
    bytes: Option<u64>,
}

impl Addresses<'_> {
    /// A power of two that divides `sum`.
    pub fn alignment(&self, sum: &Sum) -> u64 {
        let root = self.promise(&sum.root).align.unwrap_or(1).max(1).trailing_zeros();
        let terms = sum.terms.iter().map(|term| {
            term.scale.trailing_zeros() + known_bits(self.module, self.f, term.value).trailing_zeros()
        });
        1 << terms.fold(root, u32::min)
    }

    /// How many bytes exist from `root` on, for as long as its object lives.
    pub fn size(&self, root: &Root) -> Option<u64> {
        self.promise(root).bytes
    }

    fn promise(&self, root: &Root) -> Promise {
        match *root {
            Root::Local(Value::Param(param)) => self.promise_of_attributes(&self.f.param(param).attributes),
            Root::Local(Value::Inst(inst)) => self.promise_of_result(inst),
            Root::Local(Value::Const(_)) => Promise::default(),
            Root::Constant(ref constant) => {
                let global = constant.as_global().and_then(|name| self.module.global(name.as_str()));
                let Some(variable) = global.and_then(|global| global.as_variable()) else {
                    return Promise::default();
                };
                Promise {
                    align: variable.attributes.number("align").or_else(|| self.module.abi_align(variable.ty)),
                    bytes: self
                        .module
                        .store_size(variable.ty)
                        .filter(|_| !variable.prefix.has("extern_weak")),
                }
            }
        }
    }

    fn promise_of_result(&self, inst: Inst) -> Promise {
        match &self.f[inst].op {
            Op::Alloca { ty, count, align, .. } => {
                let count = count.map_or(Some(1), |count| self.f.as_int(count)?.to_u64());
                Promise {
                    align: align.or_else(|| self.module.abi_align(*ty)),
                    bytes: count.and_then(|count| self.module.alloc_size(*ty)?.checked_mul(count)),
                }
            }
            Op::Load { .. } => Promise {
                align: self.attached_number(inst, "align"),
                bytes: self.attached_number(inst, "dereferenceable"),
            },
            op => op.as_call().map(|call| self.promise_of_attributes(&call.prefix)).unwrap_or_default(),
        }
    }

    fn promise_of_attributes(&self, attributes: &Attributes) -> Promise {
        let copied = || self.module.store_size(attributes.get("byval")?.ty?);
        Promise {
            align: attributes.number("align"),
            bytes: attributes.number("dereferenceable").max(copied()),
        }
    }

    /// The 16 of `!align !{i64 16}`.
    fn attached_number(&self, inst: Inst, kind: &str) -> Option<u64> {
        let Metadata::Tuple(members) = self.module.metadata(self.f[inst].metadata.get(kind)?.node()?)? else {
            return None;
        };
        let [Metadata::Constant(number)] = &members[..] else { return None };
        number.as_int()?.to_u64()
    }
}
