//! The checker: it runs a function before and after a step on the same inputs, and compares.
//!
//! It can show that a step is wrong, never that it is right. A false alarm is the worst fault, so a
//! run about which there is any doubt shows nothing. `docs/checking.md` explains the rules.

mod compare;
mod dice;
mod input_program;
mod observe;
mod scene;
mod search;
mod stand_in;
mod subject;
mod trial;
mod values;
mod words;

use crate::exec::{Ending, Limits};
use crate::ir::Symbol;
use crate::trace::Trace;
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

pub const DEFAULT_FUEL: u64 = 20_000_000;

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

/// An input on which a step changes what the program does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The function that was run. It may only call the one that is at fault.
    pub entry: String,
    pub reason: String,
    pub input: Vec<String>,
    pub before: String,
    pub after: String,
    pub replay: Replay,
}

/// All that is needed to make a run again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    entry: String,
    input: scene::Input,
}

/// One side of a run that was made again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    pub ending: Ending,
    pub output: String,
    /// Each call of an unknown function, and what its stand-in did.
    pub calls: Vec<String>,
}

/// Runs the input of a [`Difference`] again, before and after `step`.
pub fn replay(
    trace: &Trace,
    step: usize,
    options: &Options,
    replay: &Replay,
) -> Option<[Replayed; 2]> {
    let pair = (1..=trace.last()).contains(&step).then(|| StepPair::new(trace, step))?;
    let subject = pair.subject(pair.before.module.find_function(&replay.entry)?).ok()?;
    Some(trial::narrate(&subject, &replay.input, options).sides)
}

/// Works through a trace, one function at one step at a time.
pub struct Checker {
    options: Options,
    jobs: VecDeque<Job>,
    /// How hard each job tries: the fewer there are, the harder.
    effort: search::Effort,
    /// The modules around the step that was last worked on.
    pair: Option<(usize, StepPair)>,
    /// `@main` has run out of fuel, so it is not run again at every step.
    is_main_too_long: bool,
}

struct Job {
    step: usize,
    function: Symbol,
    name: String,
    task: Task,
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    ReportInvalid,
    /// Hold `@main` of the input to what is expected of it.
    RunInput,
    /// Try many inputs.
    Search,
    /// Run `@main` on the user's input.
    RunProgram,
    /// Say that nothing outside the module reaches what the step changed.
    ReportHidden,
}

impl Checker {
    pub fn new(trace: &Trace, options: Options) -> Checker {
        let mut jobs = VecDeque::new();
        let main = trace.pool().find_symbol("main");
        for (index, step) in trace.steps().iter().enumerate().filter(|(_, step)| step.has_changes())
        {
            let mut add = |function, task| {
                jobs.push_back(Job {
                    step: index,
                    function,
                    name: trace.pool().unquoted(function).into(),
                    task,
                })
            };
            let is_valid = |step, name| trace.findings_at(step, name).is_empty();
            // A fault of the input that a pass repairs is none.
            let is_broken =
                |name| !is_valid(index, name) && (index > 0 || !is_valid(trace.last(), name));
            step.changes
                .keys()
                .filter(|&&name| is_broken(name))
                .for_each(|&name| add(name, Task::ReportInvalid));
            let has_body = |step, name| {
                trace.packed_at(step, name).is_some_and(|function| !function.is_declaration())
            };
            let main = main.filter(|&main| has_body(index, main) && is_valid(index, main));
            if index == 0 {
                main.into_iter().for_each(|main| add(main, Task::RunInput));
                continue;
            }
            let changed = || step.changes.keys().copied().filter(|&name| has_body(index - 1, name));
            let entries = if step.is_module_wide {
                subject::visible_entries(trace, index)
            } else {
                changed().collect()
            };
            if entries.is_empty() {
                changed().for_each(|name| add(name, Task::ReportHidden));
            }
            entries
                .into_iter()
                .filter(|&name| is_valid(index, name))
                .for_each(|name| add(name, Task::Search));
            main.filter(|&main| has_body(index - 1, main))
                .into_iter()
                .for_each(|main| add(main, Task::RunProgram));
        }
        Checker {
            effort: search::Effort::for_jobs(jobs.len()),
            options,
            jobs,
            pair: None,
            is_main_too_long: false,
        }
    }

    /// Has the steps of this function checked before all others.
    pub fn prefer(&mut self, function: &str) {
        self.jobs.make_contiguous().sort_by_key(|job| (job.name != function, job.step));
    }

    /// How many jobs are left. Each gives at most one verdict.
    pub fn remaining(&self) -> usize {
        self.jobs.len()
    }

    /// The next verdict; none when all is checked.
    pub fn advance(&mut self, trace: &Trace) -> Option<Checked> {
        loop {
            let Job { step, function, task, .. } = self.jobs.pop_front()?;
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
                Task::RunInput => input_program::judge(trace.module_at(0), function, &self.options)
                    .map(|verdict| (function, verdict)),
                Task::RunProgram if self.is_main_too_long => None,
                Task::Search | Task::RunProgram => self.compare(trace, step, function, task),
            };
            if let Some((blamed, verdict)) = judged {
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
        let subject = match pair.subject(function) {
            Ok(subject) => subject,
            Err(reason) => {
                return (task == Task::Search).then_some((function, Verdict::Unchecked { reason }));
            }
        };
        if task == Task::Search {
            return Some(search::many_inputs(pair, &subject, &self.options, self.effort));
        }
        let (judged, is_too_long) = search::whole_program(pair, &subject, &self.options);
        self.is_main_too_long = is_too_long;
        Some(judged)
    }
}
