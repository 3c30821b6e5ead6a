//! Rust and C++ names as people wrote them. Only the worker may link this.

use crate::document::has_body;
use crate::ir::Symbol;
use crate::trace::Trace;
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

/// The functions with a body whose demangled name is `wanted`, or else ends in it. Parameters and
/// template arguments may be left out.
pub fn functions_called(trace: &Trace, wanted: &str) -> Vec<Symbol> {
    let defined = trace.function_names().filter(|&name| has_body(trace, name));
    let named = defined.filter_map(|name| Some((name, readable(trace.pool().unquoted(name))?)));
    let (exact, others): (Vec<_>, Vec<_>) = named.partition(|(_, shown)| shown == wanted);
    let ends_in_it = |(_, shown): &(Symbol, String)| {
        [shown.clone(), bare_path(shown)].iter().any(|name| {
            let start = name.strip_suffix(wanted);
            start.is_some_and(|start| start.is_empty() || start.ends_with([':', ' ']))
        })
    };
    let found =
        if exact.is_empty() { others.into_iter().filter(ends_in_it).collect() } else { exact };
    found.into_iter().map(|(name, _)| name).collect()
}

/// `a::b` for `a<T>::b<U>(int) const`.
fn bare_path(name: &str) -> String {
    let mut depth = 0;
    let name = name
        .rfind(')')
        .map_or(name, |end| if name[end..].contains("::") { name } else { &name[..=end] });
    let is_outside = |c: &char| {
        let was_outside = depth == 0;
        depth += i32::from("<(".contains(*c)) - i32::from(">)".contains(*c));
        was_outside && depth == 0
    };
    name.chars().filter(is_outside).collect::<String>().trim_end_matches(':').to_owned()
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
