//! Rust and C++ names as people wrote them. Only the worker may link this.

use crate::view::Row;
use crate::view::protocol::highlight::{TokenStyle, tokens};
use std::fmt::{self, Write};
use std::ops::Range;

/// In bytes. A short mangled name can stand for an enormous one.
const MAX_NAME: usize = 240;

/// The demangled form of a name without `@` and quotes, if it has one.
pub fn readable(name: &str) -> Option<String> {
    let mut out = Bounded(String::new());
    let is_whole = match rustc_demangle::try_demangle(name) {
        Ok(rust) if name.starts_with('_') => write!(out, "{rust:#}").is_ok(),
        _ if name.starts_with("_Z") => {
            let symbol = cpp_demangle::Symbol::new(name).ok()?;
            symbol.structured_demangle(&mut out, &Default::default()).is_ok()
        }
        _ => return None,
    };
    (is_whole || out.0.ends_with('…')).then_some(out.0)
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() <= MAX_NAME {
            return Ok(());
        }
        self.0.truncate(self.0.floor_char_boundary(MAX_NAME));
        self.0.push('…');
        Err(fmt::Error)
    }
}

/// Each mangled global of `line`, the last first, with the one token that is shown in its place.
fn replacements(line: &str) -> Vec<(Range<usize>, String)> {
    let is_mangled = |rest: &str| rest.starts_with('_') || rest.starts_with("\"_");
    if !line.split('@').skip(1).any(is_mangled) {
        return Vec::new();
    }
    let shown = |(range, _): (Range<usize>, TokenStyle)| {
        let name = readable(line[range.start + 1..range.end].trim_matches('"'))?;
        Some((range, format!("@\"{}\"", name.replace('"', "'"))))
    };
    let globals = tokens(line).filter(|(_, token)| *token == TokenStyle::Global);
    let mut found: Vec<_> = globals.filter_map(shown).collect();
    found.reverse();
    found
}

pub fn demangled(mut line: String) -> String {
    replacements(&line).into_iter().for_each(|(range, name)| line.replace_range(range, &name));
    line
}

/// Marks are made before this, since two names may differ in nothing but their hashes.
pub(super) fn demangle_row(row: &mut Row) {
    for (range, name) in replacements(&row.text) {
        let ends = row.marks.iter_mut().flat_map(|(start, end)| [start, end]);
        for offset in ends.filter(|offset| **offset as usize >= range.end) {
            *offset = *offset - range.len() as u32 + name.len() as u32;
        }
        row.text.replace_range(range, &name);
    }
}
