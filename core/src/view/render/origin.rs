//! Where in the source an instruction is from.

use super::readable;
use crate::document::Cursor;
use crate::ir::{InstData, LineId, Metadata, Module, unescape};
use crate::trace::Trace;
use crate::view::Anchor;
use std::iter::successors;

/// Metadata may form a cycle.
const MAX_CHAIN: usize = 100;

/// Where in the source an instruction is from, then each call that it was inlined at.
pub fn origin(trace: &Trace, cursor: Cursor, anchor: Anchor) -> Vec<String> {
    let (Some(name), Some(LineId::Inst(inst))) = (cursor.function, anchor.place()) else {
        return Vec::new();
    };
    let holder = |step| Some((step, trace.function_at(step, name).filter(|it| it.has_inst(inst))?));
    let Some((step, function)) = holder(cursor.step).or_else(|| holder(cursor.before())) else {
        return Vec::new();
    };
    let module = trace.declarations_at(step);
    let chain = successors(function[inst].location, |&at| field(&module, at, "inlinedAt"));
    chain.take(MAX_CHAIN).map_while(|location| describe(&module, location)).collect()
}

/// The source line of `inst` itself, wherever it was inlined.
pub(crate) fn line_of(module: &Module, inst: &InstData) -> Option<u32> {
    word(module, inst.location?, "line")?.parse().ok()
}

/// `a.c:5:3 in sum`
fn describe(module: &Module, location: Metadata) -> Option<String> {
    let outer = |&scope: &Metadata| field(module, scope, "scope");
    let scopes = || successors(outer(&location), outer).take(MAX_CHAIN);
    let file = scopes().find_map(|scope| word(module, field(module, scope, "file")?, "filename"));
    let mut text = file?;
    // Line 0 marks code that stands for several lines, or for none.
    for part in ["line", "column"].map(|name| word(module, location, name)) {
        let Some(number) = part.filter(|number| number != "0") else { break };
        text.extend([":", &number]);
    }
    let is_function = |&scope: &Metadata| {
        module
            .node(scope)
            .and_then(|node| node.kind)
            .is_some_and(|it| &module[it] == "DISubprogram")
    };
    let function = scopes().find(is_function).and_then(|function| {
        let linked = word(module, function, "linkageName").and_then(|name| readable(&name));
        linked.or_else(|| word(module, function, "name"))
    });
    text.extend(function.map(|name| format!(" in {name}")));
    Some(text)
}

fn field(module: &Module, node: Metadata, name: &str) -> Option<Metadata> {
    let mut fields = module.node(node)?.fields.iter();
    Some(fields.find(|field| field.name.is_some_and(|own| &module[own] == name))?.value)
}

fn word(module: &Module, node: Metadata, name: &str) -> Option<String> {
    let Metadata::Word(word) = field(module, node, name)? else { return None };
    Some(String::from_utf8_lossy(&unescape(module[word].trim_matches('"'))).into_owned())
}
