//! Splits C into tokens. It never fails: what is no token is left for the parser to name.

use super::SourceSpan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CTokenKind {
    Word,
    Number,
    Character,
    String,
    /// An operator, or any other character.
    Mark,
    /// A comment or a literal that lacks its end.
    Unclosed,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct CToken<'t> {
    pub kind: CTokenKind,
    pub text: &'t str,
    /// For a token from a macro, where the macro is used.
    pub span: SourceSpan,
    pub starts_line: bool,
}

const LONG_MARKS: [&str; 23] = [
    "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "->", "::",
];

pub fn tokens(text: &str) -> impl Iterator<Item = CToken<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let mut starts_line = offset == 0;
        while let Some(length) = blank(&text[offset..]) {
            starts_line |= text[offset..].starts_with(['\n', '\r']);
            offset += length;
        }
        let (kind, length) = token(&text[offset..])?;
        let span = SourceSpan { start: offset, end: offset + length };
        offset = span.end;
        Some(CToken { kind, text: &text[span.start..span.end], span, starts_line })
    })
}

/// The length of the space, comment or continuation of a line that `rest` starts with.
fn blank(rest: &str) -> Option<usize> {
    match rest.as_bytes() {
        [b'/', b'/', ..] => {
            let mut end = 2;
            while end < rest.len() && !matches!(rest.as_bytes()[end], b'\n' | b'\r') {
                end += continuation(&rest.as_bytes()[end..]).unwrap_or(1);
            }
            Some(end)
        }
        [b'/', b'*', ..] => rest[2..].find("*/").map(|inside| inside + 4),
        bytes @ [b'\\', ..] => continuation(bytes),
        _ => {
            let is_space = |c: &char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
            rest.chars().next().filter(is_space).map(char::len_utf8)
        }
    }
}

fn continuation(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'\\', b'\r', b'\n', ..] => Some(3),
        [b'\\', b'\n', ..] => Some(2),
        _ => None,
    }
}

fn token(rest: &str) -> Option<(CTokenKind, usize)> {
    let (first, bytes) = (rest.chars().next()?, rest.as_bytes());
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    Some(match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
            let exponent = if is_hex { b'p' } else { b'e' };
            let goes_on = |pair: &&[u8]| match pair[1] {
                b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
                next => next.is_ascii_alphanumeric() || matches!(next, b'.' | b'_'),
            };
            (CTokenKind::Number, 1 + bytes.windows(2).take_while(goes_on).count())
        }
        [b'/', b'*', ..] => (CTokenKind::Unclosed, rest.len()),
        &[quote @ (b'"' | b'\''), ..] => {
            let mut end = 1;
            while end < bytes.len() && bytes[end] != quote && bytes[end] != b'\n' {
                end +=
                    if bytes[end] == b'\\' { continuation(&bytes[end..]).unwrap_or(2) } else { 1 };
            }
            match bytes.get(end) {
                Some(b'"') => (CTokenKind::String, end + 1),
                Some(b'\'') => (CTokenKind::Character, end + 1),
                _ => (CTokenKind::Unclosed, end.min(bytes.len())),
            }
        }
        _ if is_letter(first) => {
            (CTokenKind::Word, rest.find(|c| !is_letter(c)).unwrap_or(rest.len()))
        }
        _ => {
            let long = LONG_MARKS.iter().find(|mark| rest.starts_with(**mark));
            (CTokenKind::Mark, long.map_or(first.len_utf8(), |mark| mark.len()))
        }
    })
}
