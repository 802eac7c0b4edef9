//! Facts about a function. An analysis only reads, and holds until the function changes.

pub(crate) mod address;
pub(crate) mod alias;
pub(crate) mod arithmetic;
pub mod cfg;
pub mod dominators;
pub(crate) mod effects;
pub mod kernel;
pub(crate) mod known_bits;
pub mod loops;
pub(crate) mod masked;
pub(crate) mod shapes;
pub mod trips;
