//! Undoes what terminals, web pages and old editors do to a log on its way.

use super::header;
use crate::frontend::without_colours;
use memchr::memmem;

/// How much of a text tells whether all of it needs tidying.
const HEAD_BYTES: usize = 256 << 10;

/// The tidy form of `text`, if that has headers or functions which would otherwise be missed.
/// Other logs, coloured remarks and CRLF included, are read where they are.
pub(super) fn tidied(text: &str) -> Option<String> {
    is_untidy(text).then(|| tidy(text))
}

pub(super) fn is_untidy(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    head.contains("Dump") && landmarks(&tidy(head)) > landmarks(head)
}

/// The headers and the functions of a log. A text without a header has none.
fn landmarks(text: &str) -> usize {
    match header::lines(text, 0).filter(|line| line.header.is_some()).count() {
        0 => 0,
        headers => headers + memmem::find_iter(text.as_bytes(), "\ndefine ").count(),
    }
}

/// Without colour codes, no-break spaces, CRs, and the indentation of the first header.
fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let first = header::lines(&text, 0).next().map_or("", |line| &text[line.span]);
    let indentation = &first[..first.len() - first.trim_start().len()];
    let mut tidy = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        tidy += &without_colours(line.strip_prefix(indentation).unwrap_or(line));
    }
    tidy
}
