//! Cuts one function, and what it refers to, out of the text of a module without parsing it.

use super::body::{DumpBody, lines, name_at};
use crate::ir::DEFINING_LINKAGES;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A module with the function at `span` of `body`, in which all others are only declared.
pub(super) fn excerpt(text: &str, body: &DumpBody, span: Range<usize>) -> String {
    let mut entities = FxHashMap::default();
    let mut kept = vec![(span.start, &text[span.clone()])];
    let mut from = body.span.start;
    let definitions = body.definitions.iter().map(|definition| definition.span.clone());
    for definition in definitions.chain(std::iter::once(body.span.end..body.span.end)) {
        let mut others = lines(text, from..definition.start).peekable();
        while let Some((start, line)) = others.next() {
            let mut entity = line;
            // Other printers than LLVM's may break a long one.
            while let Some((at, more)) = others.next_if(|(_, next)| next.starts_with([' ', '}'])) {
                entity = &text[start..at + more.len()];
            }
            let is_general = ["target ", "source_filename", "!llvm.module.flags", "!llvm.ident"];
            if is_general.iter().any(|start| line.starts_with(start)) {
                kept.push((start, entity));
            } else if let Some(name) = defined_by(line) {
                entities.insert(name, (start, entity));
            }
        }
        let is_header = |(_, line): &(usize, &str)| !line.starts_with(';');
        if let Some((start, line)) = lines(text, definition.clone()).find(is_header)
            && definition != span
        {
            entities.extend(defined_by(line).map(|name| (name, (start, line))));
        }
        from = definition.end;
    }

    let mut pieces = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some((start, entity)) = kept.pop() {
        let is_other_function = start != span.start && entity.trim_start().starts_with("define");
        let piece = if is_other_function { declaration(entity) } else { entity.to_owned() };
        let named = references(&piece).filter_map(|name| entities.get(name));
        kept.extend(named.filter(|(start, _)| seen.insert(*start)));
        // A bare `comdat` is the one that has the function's own name.
        let comdat = defined_by(&piece).filter(|_| piece.contains(" comdat"));
        let comdat = comdat.and_then(|name| entities.get(&*format!("${}", &name[1..])));
        kept.extend(comdat.filter(|(start, _)| seen.insert(*start)));
        pieces.push((start, piece));
    }
    pieces.sort_unstable();
    pieces.into_iter().flat_map(|(_, piece)| [piece, "\n".into()]).collect()
}

/// The name, with its sigil, of the entity that `text` starts with.
fn defined_by(text: &str) -> Option<&str> {
    match text.as_bytes().first()? {
        b'!' => Some(&text[..1 + name_at(&text[1..]).len()]),
        b'@' | b'%' | b'$' | b'a' => references(text).next(),
        _ => references(text).find(|name| name.starts_with('@')),
    }
}

/// The first line of a definition, as a declaration with the same promises.
fn declaration(header: &str) -> String {
    let name = defined_by(header).and_then(|name| Some(header.find(name)? + name.len()));
    let (front, rest) = header.split_at(name.unwrap_or(0));
    let front = front.trim_start().trim_start_matches("define").trim_start();
    let linked = front
        .split_once(' ')
        .filter(|(word, _)| DEFINING_LINKAGES.contains(word) || *word == "external");
    let only_defined = [" section ", " comdat", " prefix ", " prologue ", " personality ", " !"];
    let ends = only_defined.iter().filter_map(|word| rest.find(word)).chain(rest.rfind('{'));
    let rest = &rest[..ends.min().unwrap_or(rest.len())];
    format!("declare {}{rest}", linked.map_or(front, |(_, front)| front))
}

/// Each `@global`, `%local`, `$comdat`, `#N` and `!N` of `text`, outside strings and comments.
pub(super) fn references(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let is_mark = |byte| matches!(byte, b'@' | b'%' | b'$' | b'#' | b'!' | b'"' | b';');
            let here = &rest[rest.bytes().position(is_mark)?..];
            let (length, is_reference) = match here.as_bytes()[0] {
                b';' => (here.find('\n').unwrap_or(here.len()), false),
                b'"' => (name_at(here).len(), false),
                b'#' | b'!' => {
                    let digits = here[1..].bytes().take_while(u8::is_ascii_digit).count();
                    (1 + digits, digits > 0)
                }
                _ => (1 + name_at(&here[1..]).len(), true),
            };
            rest = &here[length..];
            if is_reference {
                return Some(&here[..length]);
            }
        }
    })
}
