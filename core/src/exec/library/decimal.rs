//! The decimal digits of a floating-point number, exactly rounded.

use crate::ir::FloatKind;
use num_bigint::BigUint;

/// A finite number without its sign.
pub enum Magnitude {
    Double(f64),
    /// A `long double`: this integer times 2 to this power.
    Long(u128, i32),
}

impl Magnitude {
    /// None unless `bits` are a finite number of a type that is wider than `double`.
    pub fn of_long(kind: FloatKind, bits: u128) -> Option<Magnitude> {
        let stored = kind.bits().checked_sub(16).filter(|&stored| stored >= 64)?;
        let (field, fraction) = ((bits >> stored) as i32 & 0x7fff, bits & ((1 << stored) - 1));
        // Only the format of x86 stores the bit before the point.
        let (leading, point) = if stored == 64 { (0, 63) } else { (u128::from(field > 0), stored) };
        let power = field.max(1) - 16383 - point as i32;
        (field != 0x7fff).then_some(Magnitude::Long(leading << stored | fraction, power))
    }

    /// With `digits` digits behind the point.
    pub fn fixed(&self, digits: usize) -> String {
        match *self {
            Magnitude::Double(value) => format!("{value:.digits$}"),
            Magnitude::Long(whole, power) => pointed(&scaled(whole, power, digits as i32), digits),
        }
    }

    /// With one digit before the point and `digits` behind it, and the power of ten for that.
    pub fn scientific(&self, digits: usize) -> (String, i32) {
        match *self {
            Magnitude::Double(value) => {
                let text = format!("{value:.digits$e}");
                let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
                (mantissa.to_owned(), exponent.parse().unwrap_or(0))
            }
            Magnitude::Long(0, _) => (self.fixed(digits), 0),
            Magnitude::Long(whole, power) => {
                // The estimate is never too high, and rounding up may add one more.
                let bits = f64::from(whole.ilog2() as i32 + power);
                let mut exponent = (bits * std::f64::consts::LOG10_2).floor() as i32;
                loop {
                    let all = scaled(whole, power, digits as i32 - exponent);
                    if all.len() <= digits + 1 {
                        return (pointed(&all, digits), exponent);
                    }
                    exponent += 1;
                }
            }
        }
    }
}

/// The digits of the integer nearest to `whole` × 2^`twos` × 10^`tens`. A tie goes to the even one.
fn scaled(whole: u128, twos: i32, tens: i32) -> String {
    let factor = |twos: i32, tens: i32| BigUint::from(10u8).pow(tens.max(0) as u32) << twos.max(0);
    let (above, below) = (factor(twos, tens) * whole, factor(-twos, -tens));
    let (quotient, twice_rest) = (&above / &below, (&above % &below) << 1);
    let rounds_up = twice_rest > below || (twice_rest == below && quotient.bit(0));
    (quotient + u8::from(rounds_up)).to_string()
}

/// `all` with a point before its last `digits` digits.
fn pointed(all: &str, digits: usize) -> String {
    let mut text = format!("{all:0>0$}", digits + 1);
    if digits > 0 {
        text.insert(text.len() - digits, '.');
    }
    text
}
