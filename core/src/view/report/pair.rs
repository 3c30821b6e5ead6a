//! A step as the `@src` and `@tgt` that Alive2 compares.

use super::cut::{self, Cut};
use crate::document::{Cursor, Hidden};
use crate::ir::Module;
use crate::text::{Token, parse, print_module, tokens};
use crate::trace::Trace;
use crate::view::render::{is_debug_line, listing_at, masked};
use rustc_hash::FxHashSet;

/// The function before and after, as `@src` and `@tgt`. Debug information is left out.
pub fn alive_pair(trace: &Trace, cursor: Cursor) -> Result<String, String> {
    let name = super::shown_function(trace, cursor)?;
    if listing_at(trace, name, cursor.step).is_some() {
        return Err("The log has no whole IR for this step; for a loop pass, `-print-module-scope` gives it.".into());
    }
    let mut known = FxHashSet::default();
    let mut text = cut::target(&trace.declarations_at(cursor.step));
    let mut first_number = 0;
    for (step, role, when) in [(cursor.before(), "@src", "before"), (cursor.step, "@tgt", "after")]
    {
        let module = trace.module_at(step);
        let function = module.function(name).filter(|function| !function.is_declaration());
        let function = function.ok_or(format!("The function has no body {when} this step."))?;
        let own_name = format!("@{}", &module[name]);
        let body = without_debug_info(&cut::whole(&module, &function), &own_name, role);
        let has_numbers =
            !(trace.steps()[0].dump.is_some() && cut::lacks_definitions(&module, &function));
        known.retain(|name: &String| !name.starts_with(['#', '!']));
        known.insert(role.to_owned());
        let cut = Cut { module: &module, bodies: &[], has_numbers };
        let part = cut.needs(&body, &mut known) + &body;
        text += &renumbered(&part, &mut first_number, &module);
    }
    let module = parse(&text).module;
    let clash = "The function refers to a `@src` or a `@tgt`, so it cannot take these names.";
    Ok(print_module(&module.ok_or(clash)?))
}

/// Also gives the function the name `role`. A call of itself still calls `name`.
fn without_debug_info(function: &str, name: &str, role: &str) -> String {
    let hidden = Hidden { debug_info: true, ..Hidden::default() };
    let lines = function.lines().filter(|line| !is_debug_line(line));
    let text: String = lines.map(|line| masked(line.to_owned(), hidden) + "\n").collect();
    text.replacen(&format!("{name}("), &format!("{role}("), 1)
}

/// Numbers `#N` and `!N` from `next` on, and drops the source locations in loops' metadata.
fn renumbered(text: &str, next: &mut usize, module: &Module) -> String {
    let is_debug_info = |word: &str| {
        let node =
            word.strip_prefix('!').and_then(|n| module.decls.metadata.get(&n.parse::<u32>().ok()?));
        node.is_some_and(|&node| module[node].kind.is_some())
    };
    let (mut numbers, mut out) =
        (indexmap::IndexSet::<&str, rustc_hash::FxBuildHasher>::default(), String::new());
    let defines_debug_info =
        |line: &str| line.split_once(" = ").is_some_and(|(name, _)| is_debug_info(name));
    for line in text.lines().filter(|line| !defines_debug_info(line)) {
        let mut done = 0;
        for (token, span) in
            tokens(line).filter(|it| matches!(it.0, Token::AttributeGroup | Token::MetadataRef))
        {
            let word = &line[span.clone()];
            let before = &line[std::mem::replace(&mut done, span.end)..span.start];
            if token == Token::MetadataRef && line.starts_with('!') && is_debug_info(word) {
                out += &before
                    .strip_suffix(", ")
                    .map_or_else(|| format!("{before}null"), str::to_owned);
            } else {
                out += &format!("{before}{}{}", &word[..1], *next + numbers.insert_full(word).0);
            }
        }
        out.extend([&line[done..], "\n"]);
    }
    *next += numbers.len();
    out
}
