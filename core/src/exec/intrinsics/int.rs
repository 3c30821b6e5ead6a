//! Intrinsics on integers.

use crate::arith::Fault;
use crate::exec::lane::{Lane, bitwise};
use crate::exec::{CellState, Machine, Step};
use crate::ir::{Int, Opcode};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// One lane of the result, which has `width` bits. None if there is no such intrinsic.
pub fn apply(
    machine: &Machine,
    family: &str,
    inputs: &[Lane],
    width: u32,
    is_flag: bool,
) -> Step<Option<Lane>> {
    let values: Vec<Int> = inputs.iter().map(|input| input.value.clone()).collect();
    if evaluate(family, &values, width, is_flag).is_none() {
        return Ok(None);
    }
    // These only move bits, so each undefined one stays so.
    if let ("bswap" | "bitreverse", [input]) = (family, inputs)
        && input.state == CellState::UNDEF
        && let [Some(Ok(value)), Some(Ok(undef))] = [&input.value, &input.undef]
            .map(|bits| evaluate(family, std::slice::from_ref(bits), width, false))
    {
        return Ok(Some(Lane::partly_undefined(&value, undef)));
    }
    let is_risky = matches!(family, "abs" | "ctlz" | "cttz" | "sshl.sat" | "ushl.sat");
    machine
        .lift(width, is_risky)
        .apply(inputs, |values| {
            evaluate(family, values, width, is_flag).expect("it was found above")
        })
        .map(Some)
}

fn evaluate(family: &str, values: &[Int], width: u32, is_flag: bool) -> Option<Result<Int, Fault>> {
    let (a, bits) = (&values[0], u64::from(values[0].width()));
    let read = if family.starts_with('s') { Int::signed } else { Int::unsigned };
    let poison = |reason| Some(Err(Fault::Poison(reason)));
    let exact: BigInt = match (family, values) {
        ("abs", [_, strict]) if a.is_signed_min() && strict.is_one() => {
            return poison("the least number has no opposite");
        }
        ("abs", [_, _]) => a.signed().into_parts().1.into(),
        ("smax" | "umax", [_, b]) => read(a).max(read(b)),
        ("smin" | "umin", [_, b]) => read(a).min(read(b)),
        ("scmp" | "ucmp", [_, b]) => (read(a).cmp(&read(b)) as i8).into(),
        ("ctpop", [_]) => a.count_ones().into(),
        ("ctlz" | "cttz", [_, strict]) if a.is_zero() && strict.is_one() => {
            return poison("it counts the zeros of 0");
        }
        ("ctlz", [_, _]) => (bits - a.unsigned().bits()).into(),
        ("cttz", [_, _]) => a.unsigned().trailing_zeros().unwrap_or(bits).into(),
        ("bswap", [_]) => reversed(a, 8),
        ("bitreverse", [_]) => reversed(a, 1),
        ("fshl" | "fshr", [_, b, amount]) => {
            let amount = (amount.unsigned() % bits).to_u64()?;
            (a.unsigned() << bits | b.unsigned())
                >> if family == "fshl" { bits - amount } else { amount }
        }
        (_, [_, b]) => {
            let (operation, mode) =
                family.get(1..)?.split_once('.').filter(|_| family.starts_with(['s', 'u']))?;
            let exact = match operation {
                "add" => read(a) + read(b),
                "sub" => read(a) - read(b),
                "mul" => read(a) * read(b),
                "shl" if b.unsigned() >= bits.into() => {
                    return poison("it shifts by the width or more");
                }
                "shl" => read(a) << b.to_u64()?,
                _ => return None,
            };
            match mode {
                "with.overflow" if is_flag => {
                    u8::from(read(&Int::from_big(a.width(), &exact)) != exact).into()
                }
                "with.overflow" => exact,
                "sat" => saturated(exact, width, family.starts_with('s')),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(Ok(Int::from_big(width, &exact)))
}

/// The number of `width` bits that is nearest to `exact`.
pub fn saturated(exact: BigInt, width: u32, is_signed: bool) -> BigInt {
    let end = BigInt::from(1) << (width - u32::from(is_signed));
    exact.clamp(if is_signed { -&end } else { BigInt::ZERO }, end - 1)
}

/// `value` with its groups of `group` bits in the opposite order.
fn reversed(value: &Int, group: u32) -> BigInt {
    let mask = Int::new(value.width(), (1 << group) - 1);
    let groups = (0..value.width()).step_by(group as usize);
    groups.fold(BigInt::ZERO, |high, start| {
        high << group
            | bitwise(
                Opcode::And,
                &Int::from_big(value.width(), &(value.unsigned() >> start)),
                &mask,
            )
            .unsigned()
    })
}
