//! Interned text, the names of values and blocks, and how LLVM spells them.

use std::fmt::Write;

super::id! {
    /// Interned text. A name is kept as it is spelled after its sigil, with quotes where it needs
    /// them, so `@0` and `@"0"` are two symbols.
    Symbol
}

/// What a local value or a block is called on screen. A number never changes within a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Name {
    /// An instruction without a result, or a parameter of a declaration.
    #[default]
    None,
    Number(u32),
    Text(Symbol),
}

/// The one spelling of the name `bytes`: bare if LLVM allows that, else quoted.
pub fn spell(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-$._".contains(byte);
    let is_bare = bytes.first().is_some_and(|b| !b.is_ascii_digit()) && bytes.iter().all(is_plain);
    let mut spelling = String::from(if is_bare { "" } else { "\"" });
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_alphanumeric() {
                spelling.push(character);
            } else {
                escape(character.encode_utf8(&mut [0; 4]).as_bytes(), &mut spelling);
            }
        }
        escape(chunk.invalid(), &mut spelling);
    }
    spelling + if is_bare { "" } else { "\"" }
}

/// The spelling of a shorter name, if the name whose text is `unquoted` has grown too long.
///
/// Passes name a new value after an old one, as `%i.slot` after `%i`. Without a bound, names would
/// grow in each round until LLVM, which keeps 1,024 bytes of a name, rejects them.
pub(super) fn shortened(unquoted: &str) -> Option<String> {
    const MAX_STEM: usize = 256;
    const MAX_SUFFIXES: usize = 48;
    if unquoted.len() <= MAX_SUFFIXES {
        return None;
    }
    let bytes = unescape(unquoted);
    let first_dot = (1..bytes.len()).find(|&at| bytes[at] == b'.');
    let stem = first_dot.unwrap_or(bytes.len()).min(MAX_STEM);
    (bytes.len() - stem > MAX_SUFFIXES).then(|| spell(&bytes[..stem]))
}

/// Appends `bytes` as the inside of an LLVM string.
pub fn escape(bytes: &[u8], out: &mut String) {
    for &byte in bytes {
        match byte {
            b'\\' => out.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(char::from(byte)),
            _ => _ = write!(out, "\\{byte:02X}"),
        }
    }
}

/// The bytes that the inside of an LLVM string stands for.
pub fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    loop {
        let (byte, tail) = match rest {
            [] => return bytes,
            [b'\\', b'\\', tail @ ..] => (b'\\', tail),
            [b'\\', high, low, tail @ ..]
                if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
            {
                (digit(*high) * 16 + digit(*low), tail)
            }
            [byte, tail @ ..] => (*byte, tail),
        };
        bytes.push(byte);
        rest = tail;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_quoted_only_where_llvm_needs_it() {
        assert_eq!(spell(b"for.body"), "for.body");
        assert_eq!(spell(b"0"), "\"0\"");
        assert_eq!(spell(b"a\"b\\\xff"), r#""a\22b\\\FF""#);
        assert_eq!(spell("größe".as_bytes()), "\"größe\"");
        assert_eq!(unescape(r"a\22b\\\FF\q"), b"a\"b\\\xff\\q");
    }

    #[test]
    fn a_long_name_falls_back_to_its_stem() {
        assert_eq!(shortened("for.cond.preheader"), None);
        assert_eq!(shortened(&format!("{}.exit", "f".repeat(200))), None);
        assert_eq!(shortened(&format!(".i{}", ".slot".repeat(10))).unwrap(), ".i");
        assert_eq!(shortened(&r"\22".repeat(1000)).unwrap(), spell(&[b'"'; 256]));
    }
}
