//! Reading numbers, and the formats of `scanf`.

use super::format::{int_width, take, take_number};
use super::string::is_space;
use super::{Args, Runtime, number};
use crate::exec::{Cell, Machine, Step, unsupported};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

/// Text that is read a byte at a time.
pub trait Source {
    fn peek(&mut self) -> Option<u8>;
    fn skip(&mut self);

    /// Takes bytes while they pass `test`, up to `most` of them.
    fn take(&mut self, most: usize, test: &dyn Fn(&u8) -> bool) -> Vec<u8> {
        let mut taken = Vec::new();
        while let Some(byte) = (taken.len() < most).then(|| self.peek()).flatten().filter(test) {
            taken.push(byte);
            self.skip();
        }
        taken
    }

    fn skip_space(&mut self) {
        self.take(usize::MAX, &is_space);
    }
}

impl Source for &[u8] {
    fn peek(&mut self) -> Option<u8> {
        self.first().copied()
    }

    fn skip(&mut self) {
        self.split_off_first();
    }
}

impl Source for Runtime {
    fn peek(&mut self) -> Option<u8> {
        Runtime::peek(self)
    }

    fn skip(&mut self) {
        self.read();
    }
}

/// The text of a number, as far as it has been read.
struct NumberText<'a> {
    source: &'a mut dyn Source,
    text: String,
    most: usize,
}

impl NumberText<'_> {
    /// Adds up to `count` bytes that pass `test`, and gives whether there were any.
    fn add(&mut self, count: usize, test: &dyn Fn(&u8) -> bool) -> bool {
        let taken = self.source.take(count.min(self.most - self.text.len()), test);
        self.text.extend(taken.iter().map(|byte| char::from(byte.to_ascii_lowercase())));
        !taken.is_empty()
    }

    fn one_of(&mut self, set: &str) -> bool {
        self.add(1, &|byte| set.as_bytes().contains(&byte.to_ascii_lowercase()))
    }

    fn digits(&mut self, radix: u32) -> bool {
        self.add(usize::MAX, &|&byte| char::from(byte).is_digit(radix))
    }
}

/// An integer in `radix`; 0 lets its prefix decide.
pub fn scan_int(source: &mut dyn Source, radix: u32, most: usize) -> Option<i128> {
    let mut token = NumberText { source, text: String::new(), most };
    token.one_of("+-");
    let has_zero = token.one_of("0");
    let radix = match radix {
        0 | 16 if has_zero && token.one_of("x") => 16,
        0 => {
            if has_zero {
                8
            } else {
                10
            }
        }
        _ => radix.max(2),
    };
    let start = token.text.len();
    (token.digits(radix) || has_zero).then_some(())?;
    let digits = token.text[start..].chars().filter_map(|digit| digit.to_digit(radix));
    let magnitude = digits
        .fold(0i128, |sum, digit| sum.saturating_mul(radix.into()).saturating_add(digit.into()));
    Some(if token.text.starts_with('-') { -magnitude } else { magnitude })
}

/// A decimal or hexadecimal floating-point number.
pub fn scan_real(source: &mut dyn Source, most: usize) -> Option<f64> {
    let mut token = NumberText { source, text: String::new(), most };
    token.one_of("+-");
    if token.one_of("in") {
        token.add(7, &u8::is_ascii_alphabetic);
        return token.text.parse().ok();
    }
    let radix = if token.one_of("0") && token.one_of("x") { 16 } else { 10 };
    token.digits(radix);
    _ = token.one_of(".") && token.digits(radix);
    let mantissa = token.text.len();
    let has_exponent = token.one_of(if radix == 16 { "p" } else { "e" })
        && (token.one_of("+-"), token.digits(10)).1;
    let text = if has_exponent { &token.text } else { &token.text[..mantissa] };
    if radix == 10 {
        return text.parse().ok();
    }
    let value: Double = format!("{text}{}", if has_exponent { "" } else { "p0" }).parse().ok()?;
    Some(f64::from_bits(value.to_bits() as u64))
}

/// What one conversion has read.
enum ScannedItem {
    Number(u32, u64),
    Text(Vec<u8>),
}

/// Reads `text`, or else standard input, by the format that is the next argument.
pub fn scan(machine: &mut Machine, args: &mut Args, mut text: Option<&[u8]>) -> Step<Cell> {
    let template = args.string(machine)?;
    let (mut rest, mut assigned) = (&template[..], 0);
    while let Some(&byte) = rest.split_off_first() {
        let is_conversion = byte == b'%' && take(&mut rest, b"%").is_empty();
        let (is_skipped, most, length) = match is_conversion {
            true => (
                !take(&mut rest, b"*").is_empty(),
                take_number(&mut rest).map(|most| most as usize),
                take(&mut rest, b"hlLzjtq"),
            ),
            false => (true, None, &[][..]),
        };
        let width = int_width(machine, length);
        let source: &mut dyn Source =
            if let Some(text) = &mut text { text } else { &mut machine.runtime };
        let item = if is_conversion {
            convert(source, &mut rest, most, length, width)?
        } else if is_space(&byte) {
            source.skip_space();
            continue;
        } else {
            source.take(1, &|&next| next == byte).pop().map(|_| ScannedItem::Text(Vec::new()))
        };
        let Some(item) = item else {
            return number(if assigned == 0 && source.peek().is_none() { -1 } else { assigned });
        };
        if !is_skipped {
            let to = args.pointer(machine)?;
            match item {
                ScannedItem::Number(width, bits) => machine.put(to, width, Cell::plain(bits))?,
                ScannedItem::Text(bytes) => machine.write_bytes(to, &bytes)?,
            }
            assigned += 1;
        }
    }
    number(assigned)
}

fn convert(
    source: &mut dyn Source,
    rest: &mut &[u8],
    most: Option<usize>,
    length: &[u8],
    width: u32,
) -> Step<Option<ScannedItem>> {
    let (letter, limit) =
        (rest.split_off_first().copied().unwrap_or(b'%'), most.unwrap_or(usize::MAX));
    if !matches!(letter, b'c' | b'[') {
        source.skip_space();
    }
    let mut int = |radix| {
        scan_int(source, radix, limit).map(|value| ScannedItem::Number(width, value as u64))
    };
    let text = |bytes: Vec<u8>, end: &[u8]| {
        (!bytes.is_empty()).then(|| ScannedItem::Text([&bytes, end].concat()))
    };
    Ok(match (letter.to_ascii_lowercase(), length) {
        (b'd' | b'u', _) => int(10),
        (b'i', _) => int(0),
        (b'o', _) => int(8),
        (b'x', _) => int(16),
        (b'a' | b'e' | b'f' | b'g', b"") => scan_real(source, limit)
            .map(|value| ScannedItem::Number(32, (value as f32).to_bits().into())),
        (b'a' | b'e' | b'f' | b'g', b"l") => {
            scan_real(source, limit).map(|value| ScannedItem::Number(64, value.to_bits()))
        }
        (b'c', b"") => text(source.take(most.unwrap_or(1), &|_| true), b""),
        (b's', b"") => text(source.take(limit, &|byte| !is_space(byte)), b"\0"),
        (b'[', b"") => {
            let is_negated = !take(rest, b"^").is_empty();
            let end =
                rest.iter().skip(1).position(|&byte| byte == b']').map_or(rest.len(), |at| at + 1);
            let set = rest.split_off(..end).unwrap_or_default();
            rest.split_off_first();
            let in_range = |byte: &u8| {
                set.windows(3).any(|range| range[1] == b'-' && (range[0]..=range[2]).contains(byte))
            };
            let is_listed = |byte: &u8| {
                if *byte == b'-' {
                    set.starts_with(b"-") || set.ends_with(b"-")
                } else {
                    set.contains(byte)
                }
            };
            text(
                source.take(limit, &|byte| (is_listed(byte) || in_range(byte)) != is_negated),
                b"\0",
            )
        }
        _ => {
            return unsupported(format!(
                "the format `%{}` of `scanf` is not supported",
                letter.escape_ascii()
            ));
        }
    })
}
