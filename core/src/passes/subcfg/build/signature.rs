//! Taking from the signature what was true only of one work-item.

use crate::analysis::kernel::Convention;
use crate::ir::{Attribute, Attributes, Function, Module};

/// The output reads the launch globals, and one work-item's accesses may meet another's.
const MEMORY_PROMISES: [&str; 7] = [
    "memory",
    "readnone",
    "readonly",
    "writeonly",
    "argmemonly",
    "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly",
];

pub fn unmark(module: &Module, f: &mut Function) {
    let is_false_now = |attribute: &Attribute| MEMORY_PROMISES.contains(&attribute.name());
    f.edit_signature(|signature| {
        signature.prefix.0.retain(|attribute| Convention::of_attribute(attribute).is_none());
        signature.params.iter_mut().for_each(|param| param.attributes.remove("noalias"));
        // Other functions may share a group, so one that has such a promise is written out here.
        for attribute in std::mem::take(&mut signature.attributes.0) {
            let alone = Attributes(vec![attribute]);
            if module.expand(&alone).any(is_false_now) {
                signature
                    .attributes
                    .0
                    .extend(module.expand(&alone).filter(|kept| !is_false_now(kept)).map(written_out));
            } else {
                signature.attributes.0.extend(alone.0);
            }
        }
    });
}

/// A group spells two attributes differently from a signature.
fn written_out(attribute: &Attribute) -> Attribute {
    match attribute.name() {
        "alignstack" => Attribute::new(&format!("alignstack({})", attribute.argument())),
        "align" => Attribute::new(&format!("align {}", attribute.argument())),
        _ => attribute.clone(),
    }
}
