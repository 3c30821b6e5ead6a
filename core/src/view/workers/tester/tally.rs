//! Counts the instructions that one call executes after each step, a slice at a time.

use super::run::{SLICE_INSTRUCTIONS, obstacle_to, prepare};
use super::watcher::limits;
use crate::document::{RunSetup, StepName};
use crate::exec::{EndingKind, Limits, Run};
use crate::trace::Trace;
use crate::view::testing::{Counts, RunRequest};

/// How many instructions all the runs together may take. The checks wait for them.
const TOTAL_FUEL: u64 = 100_000_000;

pub(super) struct Tally {
    pub counts: Counts,
    pub is_done: bool,
    run: Option<Run>,
    fuel: u64,
}

impl Tally {
    pub fn new(request: &RunRequest) -> Tally {
        let RunRequest { function, arguments, .. } = request.clone();
        let counts = Counts { function, arguments, executed: Vec::new() };
        Tally { counts, is_done: false, run: None, fuel: TOTAL_FUEL }
    }

    pub fn advance(&mut self, trace: &Trace, setup: &RunSetup) {
        let Counts { function, arguments, executed } = &mut self.counts;
        let step = executed.len();
        let can_run = |step| obstacle_to(trace, step, function).is_none();
        match &mut self.run {
            Some(run) => {
                let ending = run.advance(SLICE_INSTRUCTIONS);
                run.take_output();
                let Some(ending) = ending else { return };
                let is_finished = matches!(ending.kind, EndingKind::Returned | EndingKind::Exited);
                executed.push(is_finished.then_some(run.executed()));
                self.fuel = self.fuel.saturating_sub(run.executed());
                self.run = None;
            }
            None if step > 0
                && !trace.steps()[step].has_changes()
                && can_run(step)
                && can_run(step - 1) =>
            {
                executed.push(executed[step - 1]);
            }
            None => {
                let (function, arguments) = (function.clone(), arguments.clone());
                let step = StepName::of(trace, step);
                let (request, limits) = (RunRequest { step, function, arguments }, limits(setup));
                let limits = Limits { fuel: limits.fuel.min(Some(self.fuel)), ..limits };
                self.run = prepare(trace, setup, &request, limits, true).ok();
                executed.extend(self.run.is_none().then_some(None));
            }
        }
        self.is_done = executed.len() == trace.steps().len();
    }
}
