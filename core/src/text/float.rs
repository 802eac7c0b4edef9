//! LLVM writes a `float` as the `double` of the same value. These convert the bits, and keep the
//! payload of a NaN, which the processor's own conversion may not.

const PAYLOAD_SHIFT: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
const FLOAT_PAYLOAD: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;

pub fn widen_float_bits(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63 | f64::INFINITY.to_bits() | u64::from(bits & FLOAT_PAYLOAD) << PAYLOAD_SHIFT
}

/// The `float` with exactly this value, if there is one.
pub fn narrow_double_bits(bits: u64) -> Option<u32> {
    let value = f64::from_bits(bits);
    let payload = (bits >> PAYLOAD_SHIFT) as u32 & FLOAT_PAYLOAD;
    let nan = ((bits >> 63) as u32) << 31 | f32::INFINITY.to_bits() | payload;
    let narrow = if value.is_nan() { nan } else { (value as f32).to_bits() };
    (widen_float_bits(narrow) == bits).then_some(narrow)
}
