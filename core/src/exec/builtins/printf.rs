//! The format strings of C's `printf`.

use crate::analysis::arithmetic::float;
use crate::exec::{Fault, Lane, Machine, Result, Val};
use crate::ir::{Int, Type};

/// The largest width or precision.
const MAX_DIGITS: usize = 10_000;

/// What stands between `%` and the letter.
#[derive(Default)]
struct Specification {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// The width that `h` or `hh` cuts an integer to.
    narrowed: Option<u32>,
    is_long: bool,
}

/// A converted value: any zeros that pad it go between its two parts.
struct Field {
    prefix: &'static str,
    body: Vec<u8>,
    takes_zeros: bool,
}

pub(super) fn format(machine: &mut Machine, format: &Lane, args: &[Val], types: &[Type]) -> Result<Vec<u8>> {
    let format = machine.string(format, usize::MAX)?;
    let (mut rest, mut text) = (&format[..], Vec::new());
    let mut args = args.iter().zip(types.iter().copied());
    let mut next = |machine: &mut Machine, fits: fn(Type) -> bool| -> Result<(Lane, Type)> {
        let (value, ty) = args.next().ok_or_else(|| Fault::undefined("gives `printf` too few arguments"))?;
        let lane = fits(ty).then(|| value.scalar()).ok_or_else(|| {
            Fault::undefined(format!("gives `printf` a `{ty}` that its format does not expect"))
        })?;
        let choices = &mut machine.state.choices;
        match ty {
            Type::Ptr(_) | Type::TypedPtr(_) => choices.follow(lane, "prints")?,
            _ => choices.decide(lane, "prints")?,
        };
        Ok((lane.clone(), ty))
    };
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        let spec = Specification::read(&mut rest, || {
            Ok(next(machine, Type::is_int)?.0.bits.to_i64().unwrap_or(i64::MAX))
        })?;
        let plain = |body| Field { prefix: "", body, takes_zeros: false };
        let field = match rest.split_off_first().copied().unwrap_or(b' ') {
            b'%' => plain(vec![b'%']),
            b'c' => plain(vec![next(machine, Type::is_int)?.0.address() as u8]),
            b's' => {
                let (start, _) = next(machine, Type::is_pointer)?;
                plain(machine.string(&start, spec.precision.unwrap_or(usize::MAX))?)
            }
            b'p' => {
                let (pointer, _) = next(machine, Type::is_pointer)?;
                let address = machine.state.choices.decide(&pointer, "prints")?.to_unsigned();
                plain(if pointer.bits.is_zero() { "(nil)".into() } else { format!("{address:#x}").into() })
            }
            letter @ (b'd' | b'i' | b'u' | b'o' | b'x' | b'X') => {
                spec.integer(letter, &next(machine, |ty| ty.is_int() || ty.is_pointer())?.0.bits)
            }
            letter @ (b'f' | b'F' | b'e' | b'E' | b'g' | b'G') => {
                let (lane, Type::Float(kind)) = next(machine, Type::is_float)? else {
                    unreachable!("it is a float")
                };
                spec.float(
                    letter,
                    float::is_negative(kind, &lane.bits),
                    float::to_f64(kind, &lane.bits).abs(),
                )
            }
            letter => {
                return Err(Fault::unsupported(format!(
                    "the `printf` conversion `%{}`",
                    letter.escape_ascii()
                )));
            }
        };
        let start = text.len();
        spec.pad(field, &mut text);
        machine.state.spend_on_bytes((text.len() - start) as u64)?;
    }
    Ok(text)
}

impl Specification {
    /// `star` gives the value of a `*`.
    fn read(rest: &mut &[u8], mut star: impl FnMut() -> Result<i64>) -> Result<Specification> {
        fn take<'t>(rest: &mut &'t [u8], letters: &[u8]) -> &'t [u8] {
            rest.split_off(..rest.iter().take_while(|byte| letters.contains(byte)).count())
                .unwrap_or_default()
        }
        let mut number = |rest: &mut &[u8]| {
            let digit = |sum: i64, digit: &u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
            let value = if take(rest, b"*").is_empty() {
                take(rest, b"0123456789").iter().fold(0, digit)
            } else {
                star()?
            };
            match value.unsigned_abs() <= MAX_DIGITS as u64 {
                true => Ok(value),
                false => Err(Fault::limit(format!("prints a field of more than {MAX_DIGITS} characters"))),
            }
        };
        let mut spec = Specification { flags: take(rest, b"-+ #0").to_vec(), ..Specification::default() };
        let width = number(rest)?;
        spec.width = width.unsigned_abs() as usize;
        spec.flags.extend((width < 0).then_some(b'-'));
        if !take(rest, b".").is_empty() {
            spec.precision = number(rest)?.try_into().ok();
        }
        match take(rest, b"hlqjztL") {
            b"" => {}
            b"h" => spec.narrowed = Some(16),
            b"hh" => spec.narrowed = Some(8),
            _ => spec.is_long = true,
        }
        Ok(spec)
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            _ if is_negative => "-",
            _ if self.has(b'+') => "+",
            _ if self.has(b' ') => " ",
            _ => "",
        }
    }

    fn integer(&self, letter: u8, bits: &Int) -> Field {
        let bits = bits.zext_or_trunc(self.narrowed.unwrap_or(if self.is_long { bits.width() } else { 32 }));
        let is_signed = matches!(letter, b'd' | b'i');
        let size = if is_signed && bits.is_negative() { bits.neg() } else { bits.clone() }.to_unsigned();
        let is_marked = self.has(b'#') && !bits.is_zero();
        let (prefix, digits) = match letter {
            b'o' => ("", format!("{}{size:o}", if is_marked { "0" } else { "" })),
            b'x' => (if is_marked { "0x" } else { "" }, format!("{size:x}")),
            b'X' => (if is_marked { "0X" } else { "" }, format!("{size:X}")),
            _ => (if is_signed { self.sign(bits.is_negative()) } else { "" }, size.to_string()),
        };
        let digits = if bits.is_zero() && !(letter == b'o' && self.has(b'#')) { "" } else { &digits };
        let body = format!("{digits:0>0$}", self.precision.unwrap_or(1)).into();
        Field { prefix, body, takes_zeros: self.precision.is_none() }
    }

    fn float(&self, letter: u8, is_negative: bool, size: f64) -> Field {
        let precision = self.precision.unwrap_or(6);
        let scientific = |decimals: usize| {
            let text = format!("{size:.decimals$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or_default();
            (digits.to_owned(), exponent.parse::<i64>().ok())
        };
        let (mut digits, exponent) = match letter.to_ascii_lowercase() {
            _ if !size.is_finite() => (size.to_string().to_ascii_lowercase(), None),
            b'f' => (format!("{size:.precision$}"), None),
            b'e' => scientific(precision),
            _ => {
                let decimals = precision.saturating_sub(1);
                let (digits, exponent) = match scientific(decimals) {
                    (_, Some(exponent)) if (-4..=decimals as i64).contains(&exponent) => {
                        (format!("{size:.*}", (decimals as i64 - exponent) as usize), None)
                    }
                    scientific => scientific,
                };
                let is_trimmed = digits.contains('.') && !self.has(b'#');
                (
                    if is_trimmed {
                        digits.trim_end_matches('0').trim_end_matches('.').into()
                    } else {
                        digits
                    },
                    exponent,
                )
            }
        };
        if self.has(b'#') && size.is_finite() && !digits.contains('.') {
            digits.push('.');
        }
        digits.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
        let body = if letter.is_ascii_uppercase() { digits.to_ascii_uppercase() } else { digits }.into();
        Field { prefix: self.sign(is_negative), body, takes_zeros: size.is_finite() }
    }

    fn pad(&self, Field { prefix, body, takes_zeros }: Field, text: &mut Vec<u8>) {
        let gap = self.width.saturating_sub(prefix.len() + body.len());
        let (spaces, zeros, trailing) = match () {
            _ if self.has(b'-') => (0, 0, gap),
            _ if self.has(b'0') && takes_zeros => (0, gap, 0),
            _ => (gap, 0, 0),
        };
        text.extend(
            [&b" ".repeat(spaces), prefix.as_bytes(), &b"0".repeat(zeros), &body, &b" ".repeat(trailing)]
                .concat(),
        );
    }
}
