//! The step list and the function list.

use crate::diff::Summary;
use crate::document::has_body;
use crate::ir::Symbol;
use crate::text::Printer;
use crate::trace::{FixpointEnd, Remark, RemarkKind, Trace};
use crate::view::{FunctionEntry, Outline, Round, RoundEnd, StepEntry};

/// The outline of `trace`, with each step's effect on `function`.
pub fn outline(trace: &Trace, summary: &Summary, function: Option<Symbol>) -> Outline {
    let mut steps = Vec::<StepEntry>::with_capacity(trace.steps().len());
    for (index, step) in trace.steps().iter().enumerate() {
        let previous = steps.last().and_then(|previous| previous.round);
        let mut entry = StepEntry {
            pass: step.pass().to_owned(),
            round: step.round.map(|round| Round {
                number: round.number,
                starts: previous
                    .is_none_or(|last| last.number != round.number || last.end.is_some()),
                end: round.end.map(|end| match end {
                    FixpointEnd::Settled => RoundEnd::FixedPoint,
                    FixpointEnd::Capped(_) => RoundEnd::CapReached,
                }),
            }),
            module: summary.total(index),
            functions_changed: summary.functions(index).len() as u32,
            instructions: steps.last().map_or(0, |previous| previous.instructions),
            ..StepEntry::default()
        };
        if let Some(name) = function {
            let counts = summary.functions(index).get(&name);
            (entry.changed, entry.function) =
                (counts.is_some(), counts.copied().unwrap_or_default());
            if let Some(change) = step.changes.get(&name) {
                entry.instructions = change.function().map_or(0, |state| state.inst_count() as u32);
            }
            let remarks = remarks(trace, index, name);
            entry.remarks = remarks.len() as u32;
            entry.missed = remarks.iter().filter(|r| r.kind == RemarkKind::Missed).count() as u32;
            entry.has_error = has_error(trace, index, name);
        }
        steps.push(entry);
    }
    let module = trace.declarations_at(0);
    let entry = |name: Symbol| {
        let (changing, input) = (trace.changing_steps(name), trace.packed_at(0, name));
        let first = changing.first().and_then(|&step| trace.packed_at(step, name));
        let params = first.iter().flat_map(|function| &function.header().params);
        let types: Vec<_> = params.map(|param| Printer::new(&module).type_text(param.ty)).collect();
        FunctionEntry {
            parameters: types.join(", "),
            name: trace.pool().unquoted(name).to_owned(),
            readable: None,
            blocks: input.map_or(0, |input| input.blocks().len() as u32),
            instructions: input.map_or(0, |input| input.inst_count() as u32),
            changed_at: changing
                .iter()
                .filter(|&&step| step > 0)
                .map(|&step| step as u32)
                .collect(),
            has_error: (0..=trace.last()).any(|step| has_error(trace, step, name)),
        }
    };
    Outline {
        steps,
        functions: trace
            .function_names()
            .filter(|&name| has_body(trace, name))
            .map(entry)
            .collect(),
        function: function.map(|name| trace.pool().unquoted(name).to_owned()),
        complete: true,
        imported: trace.steps().iter().skip(1).filter(|step| step.dump.is_some()).count(),
    }
}

fn remarks(trace: &Trace, step: usize, name: Symbol) -> &[Remark] {
    trace.steps()[step].remarks.get(&name).map_or(&[], AsRef::as_ref)
}

/// Whether this very step reports an error or leaves an invalid state.
fn has_error(trace: &Trace, step: usize, name: Symbol) -> bool {
    trace.steps()[step].changes.get(&name).is_some_and(|change| !change.findings.is_empty())
        || remarks(trace, step, name).iter().any(|remark| remark.kind == RemarkKind::Error)
}
