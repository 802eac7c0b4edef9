//! Facts about a function. An analysis only reads, and holds until the function changes.

pub mod address;
pub mod alias;
pub mod arithmetic;
pub mod cfg;
pub mod dominators;
pub mod effects;
pub mod kernel;
pub mod known_bits;
pub mod loops;
pub mod masked;
pub mod shapes;
pub mod trips;
