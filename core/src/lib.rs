//! oword
