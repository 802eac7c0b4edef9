//! Enums, trait objects, slices, checked arithmetic, atomics and unwinding.
use std::sync::atomic::{AtomicUsize, Ordering};
pub static CALLS: AtomicUsize = AtomicUsize::new(0);
pub enum Expr {
    Num(i64),
    Neg(Box<Expr>),
    Div(Box<Expr>, Box<Expr>),
}
pub trait Area {
    fn area(&self) -> f32;
}
pub struct Circle(pub f32);
impl Area for Circle {
    fn area(&self) -> f32 {
        3.14159 * self.0 * self.0
    }
}
#[inline(never)]
pub fn eval(e: Expr) -> Option<i64> {
    CALLS.fetch_add(1, Ordering::Relaxed);
    match e {
        Expr::Num(n) => Some(n),
        Expr::Neg(a) => Some(-eval(*a)?),
        Expr::Div(a, b) => eval(*a)?.checked_div(eval(*b)?),
    }
}
#[inline(never)]
pub fn boxed(r: f32) -> Box<dyn Area> {
    Box::new(Circle(r))
}
#[inline(never)]
pub fn checksum(data: &[u32], at: usize) -> u128 {
    let mut s = 0u32;
    for x in data {
        s = s.wrapping_add(x.rotate_left(3));
    }
    s as u128 * data[at] as u128
}
#[inline(never)]
pub fn größe(a: &dyn Area) -> u8 {
    a.area() as u8
}
