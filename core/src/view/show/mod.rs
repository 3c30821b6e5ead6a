//! Makes the views of a trace.

mod graph;
mod outline;
mod problems;
mod rows;

pub use outline::outline;
pub use problems::{input_diagnostics, locate};

use super::{Anchor, RemarkView, Side, StepView};
use crate::diff::{CfgDiff, Correspondence};
use crate::document::Cursor;
use crate::ir::{Function, Place, Pool, Symbol};
use crate::text::{FunctionPrinter, Numbering, Printer};
use crate::trace::{RemarkKind, Trace};
use rustc_hash::FxHashSet;

/// The same, without what the reader has chosen to hide.
pub fn step_without(trace: &Trace, cursor: Cursor, _: crate::document::Hidden) -> StepView {
    step(trace, cursor)
}

/// The diffs and the remarks at `cursor`.
pub fn step(trace: &Trace, cursor: Cursor) -> StepView {
    let (from, step, place) = (cursor.before(), cursor.step, cursor.place(trace));
    let view =
        StepView { function: place.function.clone(), step, from, place, ..StepView::default() };
    let Some(name) = cursor.function else { return view };

    let packed = |step| trace.packed_at(step, name).map(AsRef::as_ref);
    let lines = Correspondence::by_id(packed(from), packed(step));
    let changes = (from + 1..=step).filter_map(|step| trace.steps()[step].changes.get(&name));
    let lineage: Vec<_> = changes.flat_map(|change| change.lineage.iter().copied()).collect();

    let parts =
        [from, step].map(|step| (step, trace.declarations_at(step), trace.function_at(step, name)));
    let states = States(parts.each_ref().map(|(step, module, function)| {
        let (function, printer) = (function.as_ref()?, Printer::new(module));
        let faults = trace.findings_at(*step, name).iter().map(|finding| finding.place).collect();
        let local = printer.function(function, Numbering::Kept);
        Some(State { function, pool: module, printer, local, faults })
    }));
    StepView {
        counts: lines.counts(),
        rows: rows::unified(&lines, &states),
        graph: graph::draw(&lines, &CfgDiff::new(&lines, &lineage), &states),
        remarks: remarks(trace, name, cursor, &states),
        ..view
    }
}

/// The function before and after. It may not exist in one of them.
struct States<'a>([Option<State<'a>>; 2]);

struct State<'a> {
    function: &'a Function,
    pool: &'a Pool,
    printer: Printer<'a>,
    local: FunctionPrinter<'a>,
    faults: FxHashSet<Place>,
}

impl<'a> States<'a> {
    /// The state that a line on `side` is printed from.
    fn of(&self, side: Side) -> &State<'a> {
        let state = &self.0[usize::from(side != Side::Before)];
        state.as_ref().expect("a state that has a line exists")
    }

    /// The latest state that has `place`.
    fn holding(&self, place: Place) -> Option<&State<'a>> {
        self.0.iter().rev().flatten().find(|state| match place {
            Place::Header => true,
            Place::Block(block) => state.function.has_block(block),
            Place::Inst(inst) => state.function.has_inst(inst),
        })
    }
}

pub(super) fn anchor(place: Place) -> Anchor {
    match place {
        Place::Header => Anchor::Header,
        Place::Block(block) => Anchor::Block(block.as_u32()),
        Place::Inst(inst) => Anchor::Inst(inst.as_u32()),
    }
}

fn remarks(trace: &Trace, name: Symbol, cursor: Cursor, states: &States) -> Vec<RemarkView> {
    let mut remarks = Vec::new();
    for step in (cursor.before() + 1).min(cursor.step)..=cursor.step {
        for (remark, text) in trace.remarks_at(step, name) {
            let kind = remark.kind;
            // What an earlier step missed, a later one may have done.
            if kind != RemarkKind::Missed || step == cursor.step {
                let places = remark.places().filter(|&place| states.holding(place).is_some());
                remarks.push(RemarkView {
                    kind,
                    step,
                    text,
                    anchors: places.map(anchor).collect(),
                });
            }
        }
    }
    let errors: Vec<_> = remarks.iter().filter(|remark| remark.kind == RemarkKind::Error).collect();
    let findings = trace.findings_at(cursor.step, name).iter();
    let unsaid =
        findings.filter(|found| !errors.iter().any(|said| said.text.contains(&found.message)));
    let mut all: Vec<_> = unsaid
        .map(|finding| RemarkView {
            kind: RemarkKind::Error,
            step: cursor.step,
            text: format!("Not valid: {}.", finding.message),
            anchors: vec![anchor(finding.place)],
        })
        .collect();
    all.append(&mut remarks);
    all
}
