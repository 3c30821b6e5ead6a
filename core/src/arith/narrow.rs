//! Integer operations of at most 64 bits, in machine words.
//!
//! Each gives `None` where the result is poison or undefined; `int` then works out why.

use crate::ir::{Flags, Opcode, Predicate};

#[inline(always)]
pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

#[inline(always)]
pub fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

#[inline(always)]
pub fn binary(opcode: Opcode, flags: Flags, width: u32, a: u64, b: u64) -> Option<u64> {
    let (sa, sb) = (signed(a, width), signed(b, width));
    let wrapping = |bits: u64, unsigned: Option<u64>, exact: Option<i64>| {
        let bits = bits & mask(width);
        let wraps = (flags.contains(Flags::NUW) && unsigned != Some(bits))
            || (flags.contains(Flags::NSW) && exact != Some(signed(bits, width)));
        (!wraps).then_some(bits)
    };
    let exactly = |bits: u64, rest: u64| {
        (rest == 0 || !flags.contains(Flags::EXACT)).then_some(bits & mask(width))
    };
    match opcode {
        Opcode::Add => wrapping(a.wrapping_add(b), a.checked_add(b), sa.checked_add(sb)),
        Opcode::Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), sa.checked_sub(sb)),
        Opcode::Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), sa.checked_mul(sb)),
        Opcode::And => Some(a & b),
        Opcode::Xor => Some(a ^ b),
        Opcode::Or => (a & b == 0 || !flags.contains(Flags::DISJOINT)).then_some(a | b),
        Opcode::Shl | Opcode::LShr | Opcode::AShr if b >= u64::from(width) => None,
        Opcode::Shl => wrapping(
            a << b,
            (a << b >> b == a).then_some(a << b),
            (sa << b >> b == sa).then_some(sa << b),
        ),
        Opcode::LShr => exactly(a >> b, a & !(u64::MAX << b)),
        Opcode::AShr => exactly((sa >> b) as u64, a & !(u64::MAX << b)),
        Opcode::UDiv => exactly(a.checked_div(b)?, a % b),
        Opcode::URem => a.checked_rem(b),
        _ if sb == -1 && a == 1 << (width - 1) => None,
        Opcode::SDiv => exactly(sa.checked_div(sb)? as u64, (sa % sb) as u64),
        Opcode::SRem => Some(sa.checked_rem(sb)? as u64 & mask(width)),
        _ => None,
    }
}

#[inline(always)]
pub fn compare(predicate: Predicate, width: u32, a: u64, b: u64) -> bool {
    let (sa, sb) = (signed(a, width), signed(b, width));
    match predicate {
        Predicate::Eq => a == b,
        Predicate::Ugt => a > b,
        Predicate::Uge => a >= b,
        Predicate::Ult => a < b,
        Predicate::Ule => a <= b,
        Predicate::Sgt => sa > sb,
        Predicate::Sge => sa >= sb,
        Predicate::Slt => sa < sb,
        Predicate::Sle => sa <= sb,
        _ => a != b,
    }
}

/// Applies `trunc`, `zext` or `sext`.
#[inline(always)]
pub fn resize(opcode: Opcode, flags: Flags, from: u32, to: u32, bits: u64) -> Option<u64> {
    let result = if opcode == Opcode::SExt { signed(bits, from) as u64 } else { bits } & mask(to);
    let is_poison = (flags.contains(Flags::NNEG) && signed(bits, from) < 0)
        || (flags.contains(Flags::NUW) && result != bits)
        || (flags.contains(Flags::NSW) && signed(result, to) != signed(bits, from));
    (!is_poison).then_some(result)
}
