//! Which versions of LLVM a text was written for.

use super::scan::code;
use crate::ir::{Dialect, is_name_byte};

/// The first pointer type decides, and LLVM reads a text that has both kinds as opaque throughout.
/// A text with none is taken to be as old as its words allow.
pub fn dialect(text: &str) -> Dialect {
    const NEWER_THAN_TYPED_POINTERS: [&[u8]; 8] =
        [b"memory", b"nofpclass", b"range", b"splat", b"disjoint", b"nneg", b"samesign", b"dbg_value"];
    let is_boundary = |&byte: &u8| !is_name_byte(byte) && !b"%@!:*".contains(&byte);
    let mut oldest = Dialect::TypedPointers;
    for word in code(text).flat_map(|(_, code)| code.split(is_boundary)) {
        match word {
            b"ptr" => return Dialect::OpaquePointers,
            b"poison" if oldest == Dialect::TypedPointers => oldest = Dialect::TypedPointersAndPoison,
            _ if word.contains(&b'*') => return Dialect::TypedPointers,
            _ if NEWER_THAN_TYPED_POINTERS.contains(&word) => oldest = Dialect::OpaquePointers,
            _ => {}
        }
    }
    oldest
}
