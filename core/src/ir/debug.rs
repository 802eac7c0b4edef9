//! Debug records, and the calls to `llvm.dbg.*` that came before them.
//!
//! Neither is an instruction here. Each hangs on the instruction that follows it and makes no use
//! of the values that it describes, so debug information cannot change what a pass decides. When a
//! described value is deleted, the record follows its replacement or becomes `undef`.

use super::Value;

/// The record as typed, cut around the local values in it.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugRecord(pub Vec<DebugPart>);

#[derive(Clone, Debug, PartialEq)]
pub enum DebugPart {
    Text(Box<str>),
    /// Printed with its type.
    Value(Value),
}

impl DebugRecord {
    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Value) {
        for part in &mut self.0 {
            if let DebugPart::Value(value) = part {
                *value = map(*value);
            }
        }
    }
}
