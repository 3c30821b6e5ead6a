//! Steps that irstep's passes did not make: a second file, an `@src`/`@tgt` pair, an edit by hand.
//!
//! Each is read from text, so its values have no history. They get one by being matched to the
//! state before, and from then on a trace does not tell them from any other.

mod dump;
mod identity;
pub mod log;
mod matching;
mod pair;

pub use dump::{Scope, read_dump};
pub use identity::succeed;
pub use pair::{PAIR_PASS, append_pair, looks_like_pair};

use crate::ir::{Header, Module, Name, PackedFunction, Symbol};
use crate::text::{Diagnostic, Parsed, parse_into, parse_over};
use crate::trace::{Change, Remark, RemarkKind, State, Step, Trace};
use crate::verify::verify;
use std::sync::Arc;

/// What came of reading a text as a step.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// What the parser and the verifier say about the text.
    pub diagnostics: Vec<Diagnostic>,
    /// The text does not parse, so its step changes nothing.
    pub is_broken: bool,
}

/// Adds a step after which the module is the one in `text`.
pub fn append_module(trace: &mut Trace, pass: &str, text: &str) -> Reading {
    let mut step = Step::new(pass);
    step.is_module_wide = true;
    let parsed = parse_into(trace.pool().clone(), text);
    append_parsed(trace, step, parsed)
}

/// Adds a step that replaces or adds what `text` defines, and keeps the rest of the module.
pub fn append_patch(trace: &mut Trace, pass: &str, text: &str) -> Reading {
    let mut step = Step::new(pass);
    step.round = trace.steps()[trace.last()].round.filter(|round| round.end.is_none());
    let parsed = parse_over(&trace.module_at(trace.last()), text);
    append_parsed(trace, step, parsed)
}

/// Adds a step in which the function that `text` calls `other` stands in the place of `name`.
/// Nothing else of that step holds, so it is only good for a diff.
pub fn append_counterpart(trace: &mut Trace, name: Symbol, text: &str, other: &str) {
    let mut step = Step::new("other");
    let mut state = State::Deleted;
    if let Some(module) = parse_into(trace.pool().clone(), text).module {
        if let Some(read) = module.find_symbol(other).and_then(|it| module.functions.get(&it)) {
            let matched = last_state(trace, name).map(|last| Arc::new(succeed(last, read)));
            state = State::Parsed(matched.unwrap_or_else(|| read.clone()));
        }
        step.decls = Some(module.decls);
        trace.adopt_pool(module.pool);
    }
    step.changes.insert(name, Change { state, findings: Vec::new(), lineage: Vec::new() });
    trace.push(step);
}

fn append_parsed(trace: &mut Trace, mut step: Step, parsed: Parsed) -> Reading {
    let Parsed { module, mut diagnostics, source_map } = parsed;
    let before = trace.module_at(trace.last());
    let Some(module) = module else {
        let text = "The text of this step does not parse, so the step changes nothing.".to_owned();
        let remarks: Arc<[Remark]> = [Remark::from_text(RemarkKind::Error, text, [])].into();
        step.remarks = before.definitions().map(|name| (name, remarks.clone())).collect();
        trace.push(step);
        return Reading { diagnostics, is_broken: true };
    };
    let is_read = |name, function| {
        before.functions.get(&name).is_none_or(|earlier| !Arc::ptr_eq(earlier, function))
    };
    for (&name, function) in module.functions.iter().filter(|(name, new)| is_read(**name, new)) {
        diagnostics.extend(verify(&function.unpack(), &module).into_iter().map(|finding| {
            let span = source_map.span(name, finding.place).unwrap_or_default();
            Diagnostic::error(span, finding.message)
        }));
    }
    let step = step_to(&module, trace, step);
    trace.adopt_pool(module.pool);
    trace.push(step);
    Reading { diagnostics, is_broken: false }
}

/// Completes `step` with all that tells `module` from the last state of `trace`.
fn step_to(module: &Module, trace: &Trace, mut step: Step) -> Step {
    let before = trace.module_at(trace.last());
    step.decls = (module.decls != before.decls).then(|| module.decls.clone());
    step.is_module_wide |= step.decls.is_some();
    for (&name, read) in &module.functions {
        let earlier = before.functions.get(&name);
        let function = match last_state(trace, name) {
            Some(last) if !Arc::ptr_eq(last, read) => Arc::new(succeed(last, read)),
            _ => read.clone(),
        };
        if earlier.is_some_and(|earlier| earlier.same_text(&function)) {
            continue;
        }
        step.is_module_wide |= earlier.is_none_or(|earlier| outside(earlier) != outside(&function));
        step.changes.insert(name, Change::verified(function, module));
    }
    for &name in before.functions.keys().filter(|&name| !module.functions.contains_key(name)) {
        step.is_module_wide = true;
        let deleted = Change { state: State::Deleted, findings: Vec::new(), lineage: Vec::new() };
        step.changes.insert(name, deleted);
    }
    step
}

/// The function as it was last seen. One that was deleted since has still used up its ids.
fn last_state(trace: &Trace, name: Symbol) -> Option<&Arc<PackedFunction>> {
    trace.changing_steps(name).iter().rev().find_map(|&step| trace.packed_at(step, name))
}

/// What callers can know of a function.
fn outside(function: &PackedFunction) -> (Header, bool) {
    let mut header = function.header().clone();
    header.params.iter_mut().for_each(|param| param.name = Name::None);
    (header, function.is_declaration())
}
