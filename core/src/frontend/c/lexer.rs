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
        [b'/', b'*', ..] => rest[2..].match_indices('*').find_map(|(inside, _)| {
            let after = after_continuations(&rest[inside + 3..]);
            after.starts_with('/').then(|| rest.len() - after.len() + 1)
        }),
        bytes @ [b'\\', ..] => continuation(bytes),
        _ => {
            let is_space = |c: &char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
            rest.chars().next().filter(is_space).map(char::len_utf8)
        }
    }
}

/// The length of a backslash that ends its line. Compilers overlook spaces behind it.
fn continuation(rest: &[u8]) -> Option<usize> {
    let after = rest.strip_prefix(b"\\")?;
    let spaces = after.iter().take_while(|byte| b" \t\x0b\x0c".contains(byte)).count();
    match after[spaces..] {
        [b'\r', b'\n', ..] => Some(spaces + 3),
        [b'\n' | b'\r', ..] => Some(spaces + 2),
        _ => None,
    }
}

pub fn after_continuations(mut rest: &str) -> &str {
    while let Some(length) = continuation(rest.as_bytes()) {
        rest = &rest[length..];
    }
    rest
}

/// Whether a backslash at the end of a line stands inside what C reads as one token, as the start
/// of a comment, or as a macro's name and its `(`. `first` is the part before it.
pub fn is_split(text: &str, first: &CToken, is_macro_name: bool) -> bool {
    let rest = &text[first.span.end..];
    let after = after_continuations(rest);
    let Some(next) = after.chars().next().filter(|_| after.len() < rest.len()) else {
        return false;
    };
    let joined = format!("{}{next}", first.text);
    (is_macro_name && next == '(')
        || joined == "//"
        || token(&joined).is_some_and(|(_, length)| length == joined.len())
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
