//! The interpreter and the check.

mod programs;
