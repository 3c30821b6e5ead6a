//! The checker: it runs a function before and after a step on the same inputs, and compares.
//!
//! It can show that a step is wrong, never that it is right. A false alarm is the worst fault, so a
//! run about which there is any doubt shows nothing. `docs/checking.md` explains the rules.

mod attempt;
mod callee;
mod callee_memory;
mod compare;
mod dice;
mod difference;
mod diverge;
mod events;
mod expose;
mod input_program;
mod jobs;
mod log;
mod observe;
mod scene;
mod search;
mod shrink;
mod stand_in;
mod subject;
mod trial;
mod values;
mod words;

pub use difference::{Difference, Divergence, LineValues, Replay, Replayed, Rerun, replay};
#[doc(hidden)]
pub use input_program::mismatch;

use crate::exec::Limits;
use crate::ir::Symbol;
use crate::trace::Trace;
use jobs::{CheckJob, Task};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use subject::StepPair;

/// What the user knows about the program as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// What `@main` reads.
    pub stdin: Vec<u8>,
    /// What it should print, followed by its exit status on a line of its own.
    pub expected: Option<String>,
    /// The limits of `@main`. Without fuel it gets [`DEFAULT_FUEL`].
    pub limits: Limits,
}

impl Options {
    /// What is wrong with the options, if anything is.
    pub fn flaw(&self) -> Option<&'static str> {
        let is_malformed =
            self.expected.as_deref().is_some_and(|text| input_program::expectation(text).is_none());
        is_malformed
            .then_some("the expected output must end with a line that holds the exit status")
    }
}

pub const DEFAULT_FUEL: u64 = 100_000_000;
/// What `@main` may use up over all steps of a log, unless the user has said how to run it.
const LOG_FUEL: u64 = 20_000_000;

/// The verdict on one function at one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub step: usize,
    pub function: String,
    pub verdict: Verdict,
}

/// In every message, code stands between backticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    NoDifference {
        runs: u32,
    },
    Differs(Box<Difference>),
    Invalid {
        message: String,
    },
    Unchecked {
        reason: String,
    },
    /// At step 0: `@main` does not do what is expected of it.
    WrongInput {
        message: String,
    },
    /// At step 0: `@main` has undefined behaviour. That is no fault of any step.
    UndefinedInput {
        message: String,
    },
}

impl Verdict {
    /// Whether the step is at fault.
    pub fn is_bad(&self) -> bool {
        matches!(self, Verdict::Differs(_) | Verdict::Invalid { .. } | Verdict::WrongInput { .. })
    }
}

/// Works through a trace, one function at one step at a time.
pub struct Checker {
    options: Options,
    /// Each with the name of its function.
    jobs: VecDeque<(CheckJob, String)>,
    /// How hard each job tries: the fewer there are, the harder.
    effort: search::Effort,
    /// The modules around the step that was last worked on.
    pair: Option<(usize, StepPair)>,
    /// What is left for runs of `@main`. One that reaches a limit uses it all.
    program_fuel: u64,
}

impl Checker {
    /// Every verdict on `trace`, each worked out when it is asked for.
    pub fn all(trace: &Trace, options: Options) -> impl Iterator<Item = Checked> {
        let mut checker = Checker::new(trace, options);
        std::iter::from_fn(move || checker.advance(trace))
    }

    pub fn new(trace: &Trace, options: Options) -> Checker {
        let jobs: VecDeque<_> = (0..=trace.last())
            .flat_map(|step| jobs::of_step(trace, step))
            .map(|job| {
                let name = trace.pool().unquoted(job.function).into();
                (job, name)
            })
            .collect();
        let is_work = |job: &CheckJob| {
            !matches!(job.task, Task::ReportListing | Task::ReportFirst | Task::ReportCut)
        };
        let work = jobs.iter().filter(|(job, _)| is_work(job)).count();
        let is_log = trace.steps().iter().any(|step| step.dump.is_some());
        let is_unasked = is_log && options.stdin.is_empty() && options.expected.is_none();
        Checker {
            effort: search::Effort::for_jobs(work, is_log),
            program_fuel: if is_unasked { LOG_FUEL } else { u64::MAX },
            options,
            jobs,
            pair: None,
        }
    }

    /// Has the steps of this function checked before all others.
    pub fn prefer(&mut self, function: &str) {
        self.jobs.make_contiguous().sort_by_key(|(job, name)| (name != function, job.step));
    }

    /// Keeps the jobs that `is_wanted` picks by their step and the function that they run. They
    /// try as hard as they would among all.
    pub fn retain(&mut self, is_wanted: impl Fn(usize, Symbol) -> bool) {
        self.jobs.retain(|(job, _)| is_wanted(job.step, job.function));
    }

    /// The step of each job that is left, and the function that it runs or reports.
    pub fn entries(&self) -> impl Iterator<Item = (usize, Symbol)> + '_ {
        self.jobs.iter().map(|(job, _)| (job.step, job.function))
    }

    /// How many jobs are left. Each gives at most one verdict.
    pub fn remaining(&self) -> usize {
        self.jobs.len()
    }

    /// The next verdict; none when all is checked.
    pub fn advance(&mut self, trace: &Trace) -> Option<Checked> {
        loop {
            let (CheckJob { step, function, task }, _) = self.jobs.pop_front()?;
            let judged = match task {
                Task::ReportInvalid => Some((
                    function,
                    Verdict::Invalid {
                        message: trace.findings_at(step, function)[0].message.clone(),
                    },
                )),
                Task::ReportHidden => Some((
                    function,
                    Verdict::Unchecked {
                        reason: "no function that is visible outside the module reaches it".into(),
                    },
                )),
                Task::ReportListing => Some((
                    function,
                    log::judge_listing(&trace.steps()[step].listings[&function].kind),
                )),
                Task::ReportFirst => {
                    let reason = "this is its first dump, so there is nothing to compare it with";
                    Some((function, Verdict::Unchecked { reason: reason.into() }))
                }
                Task::ReportCut => {
                    Some((function, Verdict::Unchecked { reason: why_cut(trace, step) }))
                }
                Task::RunInput => input_program::judge(trace.module_at(0), function, &self.options)
                    .map(|verdict| (function, verdict)),
                Task::RunProgram if self.program_fuel == 0 => None,
                Task::Search | Task::RunProgram => self.compare(trace, step, function, task),
            };
            let stands = |(blamed, _): &(Symbol, Verdict)| {
                task == Task::ReportCut || !trace.steps()[step].unchecked.contains(blamed)
            };
            if let Some((blamed, verdict)) = judged.filter(stands) {
                return Some(Checked {
                    step,
                    function: trace.pool().unquoted(blamed).into(),
                    verdict,
                });
            }
        }
    }

    fn compare(
        &mut self,
        trace: &Trace,
        step: usize,
        function: Symbol,
        task: Task,
    ) -> Option<(Symbol, Verdict)> {
        self.pair.take_if(|(cached, _)| *cached != step);
        let (_, pair) = self.pair.get_or_insert_with(|| (step, StepPair::new(trace, step)));
        let (blamed, mut verdict) = match pair.subject(function) {
            Err(_) if task == Task::RunProgram => return None,
            Err(reason) => (function, Verdict::Unchecked { reason }),
            Ok(subject) if task == Task::Search => {
                search::many_inputs(pair, &subject, &self.options, self.effort)
            }
            Ok(subject) => {
                let (judged, report) = search::whole_program(pair, &subject, &self.options);
                let cost = if report.is_out_of_fuel { u64::MAX } else { report.cost };
                self.program_fuel = self.program_fuel.saturating_sub(cost);
                // Most steps of a log are about one function. A run that misses it, or that proves
                // nothing, has nothing to say about them.
                let is_telling = match judged.1 {
                    Verdict::Unchecked { .. } => false,
                    Verdict::NoDifference { .. } => {
                        pair.changed.iter().any(|name| report.entered.contains(name))
                    }
                    _ => true,
                };
                (is_telling || trace.steps()[step].dump.is_none()).then_some(judged)?
            }
        };
        match &mut verdict {
            Verdict::Differs(difference) => log::blame(trace, step, blamed, difference),
            Verdict::Unchecked { reason } if pair.before.gaps.is_some() => {
                verdict = log::advise(reason)
            }
            _ => {}
        }
        Some((blamed, verdict))
    }
}

/// Why a function of [`Step::unchecked`](crate::trace::Step::unchecked) has no verdict.
fn why_cut(trace: &Trace, step: usize) -> String {
    let module = trace.declarations_at(step);
    let reason = "this link holds only a part of the trace, which is too little to judge it";
    match module.decls.left_out.first() {
        Some(&name) => format!("{reason}; for one, it leaves out `@{}`", &module[name]),
        None => reason.into(),
    }
}
