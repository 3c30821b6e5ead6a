//! Intrinsics on floats, which are also the C library's mathematics.

use super::int::saturated;
use crate::arith::Fault;
use crate::arith::float::{self, Real};
use crate::exec::floats::settled;
use crate::exec::lane::{Lane, float_bits};
use crate::exec::{CellState, Leaf, Machine, Scalar, Step};
use crate::ir::{Flags, FloatKind, Int, Opcode, Predicate};
use num_bigint::BigInt;
use rustc_apfloat::Round;

/// A function whose last digits differ between C libraries.
pub fn approximate(name: &str) -> Option<fn(f64, f64) -> f64> {
    macro_rules! table {
        ($($unary:ident)*; $($binary:ident)*) => {
            match name {
                $(stringify!($unary) => Some(|x, _| libm::$unary(x)),)*
                $(stringify!($binary) => Some(libm::$binary),)*
                _ => None,
            }
        };
    }
    table!(sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 expm1 log log2 log10 log1p cbrt; pow atan2 hypot)
}

/// One lane of the result. None if there is no such intrinsic.
pub fn apply(
    machine: &mut Machine,
    family: &str,
    flags: Flags,
    kind: FloatKind,
    inputs: &[Lane],
    to: &Leaf,
) -> Step<Option<Lane>> {
    let values: Vec<Int> = inputs.iter().map(|input| input.value.clone()).collect();
    let Some((_, is_exact)) = evaluate(family, kind, &values, to.width) else { return Ok(None) };
    let from = Scalar::Float(kind);
    let reals: Vec<Real> = inputs
        .iter()
        .filter(|input| input.width() == kind.bits())
        .filter_map(|input| input.real(from))
        .collect();
    if float::check_flags(flags, &reals).is_err() {
        return Ok(Some(Lane::poison(to.width)));
    }
    let is_risky = !flags.is_empty() || to.scalar == Scalar::Int;
    let lane = machine.lift(to.width, is_risky).apply(&settled(inputs), |values| {
        evaluate(family, kind, values, to.width).expect("it was found above").0
    })?;
    let has_free_nan =
        |index: usize| inputs.get(index).is_some_and(|input| input.is(CellState::NAN));
    let reads_free_bits = match family {
        "copysign" => has_free_nan(1),
        "is.fpclass" => has_free_nan(0) && matches!(values[1].to_u64().unwrap_or(0) & 3, 1 | 2),
        _ => false,
    };
    let is_arithmetic = !matches!(family, "fabs" | "copysign") || has_free_nan(0);
    let lane =
        lane.with(if is_exact && !reads_free_bits { CellState::empty() } else { CellState::VAGUE });
    Ok(Some(machine.float_result(flags, (from, inputs), to.scalar, lane, is_arithmetic)))
}

/// The result, and whether it is the only right one.
fn evaluate(
    family: &str,
    kind: FloatKind,
    values: &[Int],
    width: u32,
) -> Option<(Result<Int, Fault>, bool)> {
    let bits: Vec<u128> = values.iter().map(float_bits).collect();
    let (sign, none) = (1 << (kind.bits() - 1), Flags::empty());
    let real = |bits| Real::new(kind, bits);
    let native = |bits| real(bits).filter(|_| kind.bits() <= 64).map(Real::to_f64);
    let rounded = |value: f64| float::from_double(kind, value.to_bits()).0;
    let binary = |opcode, a, b| float::binary(opcode, none, kind, a, b)?.ok();
    let direction = match family {
        "floor" => Some(Round::TowardNegative),
        "ceil" => Some(Round::TowardPositive),
        "trunc" => Some(Round::TowardZero),
        "round" | "lround" | "llround" => Some(Round::NearestTiesToAway),
        "rint" | "nearbyint" | "roundeven" | "lrint" | "llrint" => Some(Round::NearestTiesToEven),
        _ => None,
    };
    let (result, is_exact) = match (family, &bits[..]) {
        ("fabs", &[x]) => (x & !sign, true),
        ("copysign", &[x, y]) => (x & !sign | y & sign, true),
        ("canonicalize", &[x]) => (x, !float::is_denormal(kind, x)),
        ("is.fpclass", &[x, classes]) => {
            (u128::from(u128::from(float::class(kind, x)?) & classes != 0), true)
        }
        ("lround" | "llround" | "lrint" | "llrint", &[x]) => {
            let whole = float::to_int(real(float::integral(kind, x, direction?)?)?, true, width)?;
            return Some((Ok(whole.clone().unwrap_or(Int::new(width, 0))), whole.is_ok()));
        }
        ("fptosi.sat" | "fptoui.sat", &[x]) => {
            let (value, is_signed) = (real(x)?, family == "fptosi.sat");
            let beyond: BigInt =
                BigInt::from(if x & sign == 0 { 1 } else { -1 } * i8::from(!value.is_nan()))
                    << width;
            let whole = float::to_int(value, is_signed, width)?
                .unwrap_or_else(|_| Int::from_big(width, &saturated(beyond, width, is_signed)));
            return Some((Ok(whole), true));
        }
        (_, &[x]) if direction.is_some() => (float::integral(kind, x, direction?)?, true),
        // Rounding twice is exact for a square root, as a double has over twice the digits.
        ("sqrt", &[x]) => (rounded(libm::sqrt(native(x)?)), true),
        ("fmod", &[x, y]) => (binary(Opcode::FRem, x, y)?, true),
        ("fma", &[x, y, z]) => (float::fused(kind, [x, y, z])?, true),
        ("fmuladd", &[x, y, z]) => {
            let apart = binary(Opcode::FAdd, binary(Opcode::FMul, x, y)?, z)?;
            (apart, float::fused(kind, [x, y, z])? == apart)
        }
        (
            "minnum" | "maxnum" | "min" | "max" | "minimum" | "maximum" | "minimumnum"
            | "maximumnum",
            &[x, y],
        ) => {
            let (a, b, is_least) = (real(x)?, real(y)?, family.starts_with("min"));
            let is_less = float::compare(Predicate::Olt, none, a, b) == Ok(true)
                || (a.is_zero() && b.is_zero() && x > y);
            let takes_first = if a.is_nan() || b.is_nan() {
                a.is_nan() == family.ends_with("imum")
            } else {
                is_less == is_least
            };
            // LLVM's versions disagree on signalling NaNs, and on the order of the two zeros.
            let is_signalling = [x, y].iter().any(|&value| float::class(kind, value) == Some(1));
            (
                if takes_first { x } else { y },
                family.contains("imum")
                    || !(is_signalling || (a.is_zero() && b.is_zero() && x != y)),
            )
        }
        ("ldexp", &[x, _]) => {
            (rounded(libm::ldexp(native(x)?, values[1].to_i64()?.clamp(-9999, 9999) as i32)), true)
        }
        ("powi", &[x, _]) => (rounded(libm::pow(native(x)?, values[1].to_i64()? as f64)), false),
        (_, &[x]) | (_, &[x, _]) => {
            (rounded(approximate(family)?(native(x)?, native(bits[bits.len() - 1])?)), false)
        }
        _ => return None,
    };
    Some((Ok(Lane::of_float(width, result).value), is_exact))
}
