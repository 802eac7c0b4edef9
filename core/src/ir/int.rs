//! Integers of any width, as LLVM has them: a row of bits that each operation reads as signed or
//! unsigned. Arithmetic wraps, and both operands of an operation have one width.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};
use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    bits: Bits,
}

/// Widths up to 64 are always `Small`, and wider ones never.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bits {
    /// Bits above the width are zero.
    Small(u64),
    /// The signed reading, so that `i8000000 -1` takes no more room than its text.
    Big(Box<BigInt>),
}

/// Defines wrapping operations by their forms for machine words and for big numbers.
macro_rules! wrapping {
    ($($name:ident: $small:expr, $big:expr;)*) => {$(
        #[inline]
        pub fn $name(&self, other: &Int) -> Int {
            match (&self.bits, &other.bits) {
                (&Bits::Small(a), &Bits::Small(b)) => Int::unsigned(self.width, $small(a, b)),
                _ => Int::from_big(self.width, $big(self.to_signed(), other.to_signed())),
            }
        }
    )*};
}

impl Int {
    /// The low `width` bits of `value`, extended with its sign if need be.
    #[inline]
    pub fn new(width: u32, value: i64) -> Int {
        if width <= 64 { Int::unsigned(width, value as u64) } else { Int::from_big(width, value.into()) }
    }

    /// The low `width` bits of `value`, extended with zeros if need be.
    #[inline]
    pub fn unsigned(width: u32, value: u64) -> Int {
        let bits = match width {
            0..64 => Bits::Small(value & ((1 << width) - 1)),
            64 => Bits::Small(value),
            _ => Bits::Big(Box::new(value.into())),
        };
        Int { width, bits }
    }

    /// `value` modulo 2^`width`.
    pub fn from_big(width: u32, value: BigInt) -> Int {
        if width <= 64 {
            let low = value.iter_u64_digits().next().unwrap_or(0);
            return Int::unsigned(width, if value.is_negative() { low.wrapping_neg() } else { low });
        }
        let signed = if value.bits() < width.into() {
            value
        } else {
            let sign = BigInt::one() << (width - 1);
            (&value & (&sign - 1u8)) - (value & sign)
        };
        Int { width, bits: Bits::Big(Box::new(signed)) }
    }

    pub fn from_bool(value: bool) -> Int {
        Int::unsigned(1, value.into())
    }

    pub fn zero(width: u32) -> Int {
        Int::unsigned(width, 0)
    }

    pub fn all_ones(width: u32) -> Int {
        Int::new(width, -1)
    }

    /// The most negative number: only the sign bit is set.
    pub fn signed_min(width: u32) -> Int {
        Int::unsigned(width, 1).shl(width - 1)
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The unsigned reading, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.bits {
            Bits::Small(bits) => Some(*bits),
            Bits::Big(bits) => bits.to_u64(),
        }
    }

    /// The signed reading, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match &self.bits {
            Bits::Small(bits) => Some((bits << (64 - self.width)) as i64 >> (64 - self.width)),
            Bits::Big(bits) => bits.to_i64(),
        }
    }

    pub fn to_unsigned(&self) -> BigInt {
        match &self.bits {
            Bits::Small(bits) => (*bits).into(),
            Bits::Big(bits) if bits.is_negative() => &**bits + (BigInt::one() << self.width),
            Bits::Big(bits) => (**bits).clone(),
        }
    }

    pub fn to_signed(&self) -> BigInt {
        match &self.bits {
            Bits::Small(_) => self.to_i64().unwrap_or_default().into(),
            Bits::Big(bits) => (**bits).clone(),
        }
    }

    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match &self.bits {
            Bits::Small(bits) => index < 64 && bits >> index & 1 == 1,
            Bits::Big(bits) => index < self.width && bits.bit(index.into()),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width - 1)
    }

    pub fn count_ones(&self) -> u32 {
        match &self.bits {
            Bits::Small(bits) => bits.count_ones(),
            Bits::Big(bits) if bits.is_negative() => self.width - self.not().count_ones(),
            Bits::Big(bits) => bits.magnitude().count_ones() as u32,
        }
    }

    pub fn leading_zeros(&self) -> u32 {
        match &self.bits {
            Bits::Small(bits) => bits.leading_zeros() - (64 - self.width),
            Bits::Big(bits) if bits.is_negative() => 0,
            Bits::Big(bits) => self.width - bits.bits() as u32,
        }
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.bits {
            Bits::Small(bits) => bits.trailing_zeros().min(self.width),
            Bits::Big(bits) => bits.trailing_zeros().map_or(self.width, |zeros| zeros as u32),
        }
    }

    wrapping! {
        add: u64::wrapping_add, |a, b| a + b;
        sub: u64::wrapping_sub, |a, b| a - b;
        mul: u64::wrapping_mul, |a, b| a * b;
        and: |a, b| a & b, |a, b| a & b;
        or: |a, b| a | b, |a, b| a | b;
        xor: |a, b| a ^ b, |a, b| a ^ b;
    }

    pub fn not(&self) -> Int {
        self.xor(&Int::all_ones(self.width))
    }

    pub fn neg(&self) -> Int {
        Int::zero(self.width).sub(self)
    }

    /// The unsigned quotient and remainder, unless `divisor` is zero.
    pub fn udiv_rem(&self, divisor: &Int) -> Option<(Int, Int)> {
        let quotient = match (self.to_u64(), divisor.to_u64()) {
            (_, Some(0)) => return None,
            (Some(a), Some(b)) => Int::unsigned(self.width, a / b),
            _ => Int::from_big(self.width, self.to_unsigned() / divisor.to_unsigned()),
        };
        let remainder = self.sub(&quotient.mul(divisor));
        Some((quotient, remainder))
    }

    /// The signed quotient, rounded towards zero, and remainder, unless `divisor` is zero.
    pub fn sdiv_rem(&self, divisor: &Int) -> Option<(Int, Int)> {
        let signed = |value: &Int, negative: bool| if negative { value.neg() } else { value.clone() };
        let (a, b) = (self.is_negative(), divisor.is_negative());
        let (quotient, remainder) = signed(self, a).udiv_rem(&signed(divisor, b))?;
        Some((signed(&quotient, a != b), signed(&remainder, a)))
    }

    /// Shifts here are total: an `amount` of the width or more shifts every bit out.
    #[inline]
    pub fn shl(&self, amount: u32) -> Int {
        match self.bits {
            Bits::Small(bits) => Int::unsigned(self.width, bits.unbounded_shl(amount)),
            Bits::Big(_) => Int::from_big(self.width, self.to_signed() << amount.min(self.width)),
        }
    }

    #[inline]
    pub fn lshr(&self, amount: u32) -> Int {
        match self.bits {
            Bits::Small(bits) => Int::unsigned(self.width, bits.unbounded_shr(amount)),
            Bits::Big(_) => Int::from_big(self.width, self.to_unsigned() >> amount),
        }
    }

    pub fn ashr(&self, amount: u32) -> Int {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// Truncates, or extends with zeros.
    #[inline]
    pub fn zext_or_trunc(&self, width: u32) -> Int {
        self.to_u64().map_or_else(|| Int::from_big(width, self.to_unsigned()), |v| Int::unsigned(width, v))
    }

    /// Truncates, or extends with the sign.
    #[inline]
    pub fn sext_or_trunc(&self, width: u32) -> Int {
        self.to_i64().map_or_else(|| Int::from_big(width, self.to_signed()), |v| Int::new(width, v))
    }

    #[inline]
    pub fn cmp_unsigned(&self, other: &Int) -> Ordering {
        match (&self.bits, &other.bits) {
            (Bits::Small(a), Bits::Small(b)) => a.cmp(b),
            _ => (self.is_negative(), self.to_signed()).cmp(&(other.is_negative(), other.to_signed())),
        }
    }

    #[inline]
    pub fn cmp_signed(&self, other: &Int) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.cmp_unsigned(other))
    }
}

/// As LLVM prints it: `true`, `false` or signed decimal.
impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.to_i64() {
            _ if self.width == 1 => self.bit(0).fmt(out),
            Some(small) => small.fmt(out),
            None => self.to_signed().fmt(out),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "i{} {self}", self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_arithmetic_agrees_with_i128() {
        let mut random = fastrand::Rng::with_seed(1);
        let int = |value: i128| Int::from_big(128, value.into());
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| random.i128(..) >> random.u32(..128));
            let shift = random.u32(..128);
            assert_eq!(int(a).add(&int(b)), int(a.wrapping_add(b)));
            assert_eq!(int(a).mul(&int(b)), int(a.wrapping_mul(b)));
            assert_eq!(int(a).xor(&int(b)), int(a ^ b));
            assert_eq!(int(a).ashr(shift), int(a >> shift));
            assert_eq!(int(a).shl(shift), int(a << shift));
            assert_eq!(int(a).lshr(shift).to_unsigned(), (a as u128 >> shift).into());
            assert_eq!(int(a).zext_or_trunc(70).sext_or_trunc(128), int(a << 58 >> 58));
            assert_eq!(Int::from_big(64, a.into()), Int::new(64, a as i64));
            let counts =
                [Int::count_ones, Int::leading_zeros, Int::trailing_zeros].map(|count| count(&int(a)));
            assert_eq!(counts, [a.count_ones(), a.leading_zeros(), a.trailing_zeros()]);
            assert_eq!(int(a).cmp_unsigned(&int(b)), (a as u128).cmp(&(b as u128)));
            assert_eq!(int(a).cmp_signed(&int(b)), a.cmp(&b));
            assert_eq!(int(a).sext_or_trunc(7), Int::new(7, a as i64));
            let division = (b != 0).then(|| (int(a.wrapping_div(b)), int(a.wrapping_rem(b))));
            assert_eq!(int(a).sdiv_rem(&int(b)), division);
        }
    }

    #[test]
    fn narrow_values_print_signed() {
        assert_eq!(Int::unsigned(3, 7).to_string(), "-1");
        assert_eq!(Int::signed_min(64).to_string(), i64::MIN.to_string());
        assert_eq!(Int::from_bool(true).to_string(), "true");
    }
}
