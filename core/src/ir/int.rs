//! Integers of a fixed width, without a sign.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive};

/// A bit pattern of any width. Up to 64 bits it needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    bits: Bits,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Bits {
    Narrow(u64),
    Wide(Box<BigUint>),
}

impl Int {
    /// `value`, wrapped to `width` bits.
    pub fn new(width: u32, value: i128) -> Int {
        if width <= 64 {
            Int { width, bits: Bits::Narrow(value as u64 & (u64::MAX >> (64 - width))) }
        } else {
            Int::from_big(width, &BigInt::from(value))
        }
    }

    /// `value`, wrapped to `width` bits.
    pub fn from_big(width: u32, value: &BigInt) -> Int {
        let fits = value.sign() != Sign::Minus && value.bits() <= u64::from(width);
        let wrapped = if fits { value.clone() } else { value & ((BigInt::one() << width) - 1) };
        let magnitude = wrapped.into_parts().1;
        match magnitude.to_u64() {
            Some(bits) if width <= 64 => Int { width, bits: Bits::Narrow(bits) },
            _ => Int { width, bits: Bits::Wide(Box::new(magnitude)) },
        }
    }

    pub fn from_bool(value: bool) -> Int {
        Int::new(1, i128::from(value))
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn unsigned(&self) -> BigInt {
        match &self.bits {
            Bits::Narrow(bits) => BigInt::from(*bits),
            Bits::Wide(bits) => BigInt::from(BigUint::clone(bits)),
        }
    }

    pub fn signed(&self) -> BigInt {
        if self.is_negative() {
            self.unsigned() - (BigInt::one() << self.width)
        } else {
            self.unsigned()
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match &self.bits {
            Bits::Narrow(bits) => Some(*bits),
            Bits::Wide(bits) => bits.to_u64(),
        }
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.bits {
            Bits::Narrow(bits) => Some((*bits as i64) << (64 - self.width) >> (64 - self.width)),
            Bits::Wide(_) => self.signed().to_i64(),
        }
    }

    pub fn is_negative(&self) -> bool {
        match &self.bits {
            Bits::Narrow(bits) => bits >> (self.width - 1) == 1,
            Bits::Wide(bits) => bits.bit(u64::from(self.width - 1)),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn count_ones(&self) -> u32 {
        match &self.bits {
            Bits::Narrow(bits) => bits.count_ones(),
            Bits::Wide(bits) => bits.count_ones() as u32,
        }
    }

    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    pub fn is_signed_min(&self) -> bool {
        self.is_negative() && self.count_ones() == 1
    }

    pub fn is_signed_max(&self) -> bool {
        !self.is_negative() && self.count_ones() == self.width - 1
    }
}
