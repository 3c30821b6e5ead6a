//! What there is to check at each step.

use super::log::{self, has_body};
use super::subject;
use crate::ir::Symbol;
use crate::trace::Trace;

pub struct CheckJob {
    pub step: usize,
    pub function: Symbol,
    pub task: Task,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    ReportInvalid,
    /// Hold `@main` of the input to what is expected of it.
    RunInput,
    /// Try many inputs.
    Search,
    /// Run `@main` on the user's input.
    RunProgram,
    /// Say that nothing outside the module reaches what the step changed.
    ReportHidden,
    /// Say why what a log lists here is not checked.
    ReportListing,
    /// Say that a log has not shown the function before.
    ReportFirst,
    /// Say that a slice lacks what the verdict rests on.
    ReportCut,
}

/// The jobs of the step at `index`, in the order in which they are done.
pub fn of_step(trace: &Trace, index: usize) -> Vec<CheckJob> {
    let (step, mut jobs) = (&trace.steps()[index], Vec::new());
    let mut add = |task, functions: &mut dyn Iterator<Item = Symbol>| {
        jobs.extend(functions.map(|function| CheckJob { step: index, function, task }))
    };
    add(Task::ReportListing, &mut step.listings.keys().copied());
    add(Task::ReportCut, &mut step.unchecked.iter().copied());
    if !step.has_changes() {
        return jobs;
    }
    let is_logged = step.dump.is_some();
    let is_valid = |step, name| trace.findings_at(step, name).is_empty();
    let is_to_blame = |name| match index {
        // A fault of the input that a pass of ours repairs is none.
        0 => is_logged || !is_valid(trace.last(), name),
        _ => !is_logged || is_valid(index - 1, name),
    };
    let changed = || step.changes.keys().copied();
    let mut broken = changed().filter(|&name| !is_valid(index, name) && is_to_blame(name));
    add(Task::ReportInvalid, &mut broken);
    let main = trace.pool().find_symbol("main");
    let main = main.filter(|&main| has_body(trace, index, main) && is_valid(index, main));
    if index == 0 {
        add(Task::RunInput, &mut main.into_iter().filter(|_| !log::is_partial(step)));
        return jobs;
    }
    let had_body = |&name: &Symbol| has_body(trace, index - 1, name);
    let is_kept = |&name: &Symbol| !is_logged || !subject::is_dropped(trace, index, name);
    let rewritten = || changed().filter(had_body).filter(is_kept);
    // A function that a pass has made is judged through its callers.
    let is_first = is_logged
        && (log::is_partial(&trace.steps()[index - 1])
            || (index == 1 && trace.steps()[0].changes.is_empty()));
    let is_new = |name: &Symbol| is_first && !had_body(name) && has_body(trace, index, *name);
    add(Task::ReportFirst, &mut changed().filter(is_new));
    let entries = match log::is_module_wide(trace, index) {
        true => subject::visible_entries(trace, index),
        false => rewritten().collect(),
    };
    if entries.is_empty() {
        add(Task::ReportHidden, &mut rewritten());
    }
    let is_idle = is_logged && entries.is_empty();
    add(Task::Search, &mut entries.into_iter().filter(|&name| is_valid(index, name)));
    add(Task::RunProgram, &mut main.into_iter().filter(|main| had_body(main) && !is_idle));
    jobs
}
