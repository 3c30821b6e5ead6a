//! Reads one function of a large module, at a fraction of the cost of reading all.

use super::parse;
use crate::ir::Module;
use memchr::memmem;
use rustc_hash::FxHashSet;

/// The module with the bodies of its first function and of `wanted`. Most others are a lone
/// `unreachable`. None if the parser has anything to say about what is left.
pub(crate) fn skim(text: &str, wanted: Option<&str>) -> Option<Module> {
    let mut kept: FxHashSet<&str> = wanted.into_iter().collect();
    // The address of a block needs the block.
    let addresses = memmem::find_iter(text.as_bytes(), "blockaddress(");
    kept.extend(addresses.filter_map(|at| first_global(&text[at..])));

    let (mut shorter, mut copied) = (String::new(), 0);
    for start in memmem::find_iter(text.as_bytes(), "\ndefine ").skip(1) {
        let header = text[start + 1..].lines().next()?;
        if start >= copied && header.ends_with('{') && !kept.contains(first_global(header)?) {
            let body = start + 1 + header.len();
            shorter.extend([&text[copied..body], "unreachable"]);
            copied = body + memmem::find(&text.as_bytes()[body..], b"\n}")?;
        }
    }
    shorter += &text[copied..];
    let parsed = (shorter.len() < text.len() / 2).then(|| parse(&shorter))?;
    parsed.module.filter(|_| parsed.diagnostics.is_empty())
}

/// The name after the first `@` of a header or of a `blockaddress`.
fn first_global(text: &str) -> Option<&str> {
    let text = &text[..text.floor_char_boundary(4096)];
    Some(text.split_once('@')?.1.split(['(', ',']).next()?.trim_matches('"'))
}
