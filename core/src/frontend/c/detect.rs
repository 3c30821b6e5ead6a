//! Tells C from IR, logs, prose and the languages that look like it.

use super::lexer::{CToken, CTokenKind, tokens};
use crate::frontend::HEAD_BYTES;

const FIRST_WORDS: &str = "int void float const static extern inline char short long double \
    signed unsigned struct union enum typedef bool size_t";

/// Words that start a line of another language when a second word follows them.
const FOREIGN_WORDS: &str = "define declare target attributes fn pub impl use let def import from \
    func function fun public package class namespace using template constexpr auto section";

/// Whether `text` starts as a C file does, typos aside, and shows no sign of another language.
pub fn is_c(text: &str) -> bool {
    let (head, tail) = text.split_at(text.floor_char_boundary(HEAD_BYTES));
    let all: Vec<_> = tokens(head).collect();
    let lines = || all.chunk_by(|_, next| !next.starts_line);
    let directives: usize = lines().take_while(|line| line[0].text == "#").map(<[_]>::len).sum();
    starts_as_c(&all[directives..])
        && !lines().any(is_foreign)
        && !head.contains('\0')
        && memchr::memmem::find(tail.as_bytes(), b"\ndefine ").is_none()
}

fn is_among(words: &str, token: &CToken) -> bool {
    words.split(' ').any(|word| word == token.text)
}

fn starts_as_c(code: &[CToken]) -> bool {
    let words = code.iter().take_while(|token| token.kind == CTokenKind::Word).count();
    let has = |mark| code.iter().any(|token| token.text == mark);
    // A function whose type is misspelt or missing.
    let is_function = matches!(words, 1 | 2)
        && !is_among("if for while switch", &code[0])
        && code.get(words).is_some_and(|token| token.text == "(")
        && code.iter().skip_while(|it| it.text != ")").nth(1).is_some_and(|it| it.text == "{");
    is_function || (words > 0 && is_among(FIRST_WORDS, &code[0]) && (has(";") || has("{")))
}

fn is_foreign(line: &[CToken]) -> bool {
    let text = |index: usize| line.get(index).map_or("", |token| token.text);
    let starts_so = match (text(0), text(1)) {
        // The headers of C++ have no `.h`.
        ("#", "include") => text(3) == "bits" || (text(2) == "<" && text(4) == ">"),
        ("%" | "@", _) => {
            line.iter().take(8).find(|it| is_among("= ; , )", it)).is_some_and(|it| it.text == "=")
        }
        (".", name) => matches!(name, "text" | "globl" | "global" | "section" | "file" | "data"),
        ("`", "`") | ("#", "[") | ("template", "<") | ("extern", "\"C\"") => true,
        ("~", "~") => text(2) == "~",
        ("const" | "static", _) => text(2) == ":",
        _ => {
            line.get(1).is_some_and(|next| next.kind == CTokenKind::Word)
                && is_among(FOREIGN_WORDS, &line[0])
        }
    };
    let is_dump = |pair: &[CToken]| (pair[0].text, pair[1].text) == ("IR", "Dump");
    starts_so || line.windows(2).any(is_dump) || line.iter().any(|it| is_among(":: nullptr", it))
}
