//! Looking for an input that shows a difference.

use super::attempt::{RUN_COST, attempt};
use super::expose::expose;
use super::scene::{Input, argument_widths};
use super::subject::{StepPair, Subject};
use super::trial::{TrialOutcome, TrialReport};
use super::{Options, Verdict};
use crate::Map;
use crate::ir::Symbol;

/// Every input is tried if the arguments have at most this many bits.
const MAX_EXHAUSTIVE_BITS: u32 = 16;
/// How often one input is tried again with memory that suits the function better.
const MAX_RETRIES: usize = 12;
/// How many seeded inputs even the slowest function gets.
const MIN_RUNS: u64 = 8;

/// How many inputs a function gets. It stops at either bound.
#[derive(Clone, Copy)]
pub struct Effort {
    runs: u64,
    instructions: u64,
    exhaustive_bits: u32,
}

impl Effort {
    pub fn for_jobs(jobs: usize, is_log: bool) -> Effort {
        let runs = if jobs <= 3 { 4096 } else { 256 };
        // A log shows each function dozens of times.
        let (total, exhaustive_bits) =
            if is_log && jobs > 8 { (30_000_000, 8) } else { (100_000_000, MAX_EXHAUSTIVE_BITS) };
        let instructions = (total / jobs.max(1) as u64).clamp(50_000, 4_000_000);
        Effort { runs, instructions, exhaustive_bits }
    }
}

/// The runs so far.
#[derive(Default)]
struct RunTally {
    agreed: u32,
    /// How often the code before the step was undefined, by place.
    vacuous: Map<Option<(Symbol, usize)>, u32>,
    unsure: Map<String, u32>,
    cost: u64,
    has_learned: bool,
    /// What a log lacks that kept a run from being judged.
    gap: Option<String>,
}

impl RunTally {
    /// Counts a run, and gives whether it shows a difference.
    fn add(&mut self, report: &TrialReport) -> bool {
        self.cost += report.cost + RUN_COST;
        match &report.outcome {
            TrialOutcome::Unsure(reason) if report.has_gap => self.gap = Some(reason.clone()),
            TrialOutcome::Doubted(reason) => self.gap = Some(reason.clone()),
            TrialOutcome::Agrees => self.agreed += 1,
            TrialOutcome::Vacuous(place) => *self.vacuous.entry(*place).or_default() += 1,
            TrialOutcome::Unsure(reason) => *self.unsure.entry(reason.clone()).or_default() += 1,
            TrialOutcome::Differs(..) => return true,
        }
        false
    }

    fn verdict(self) -> Verdict {
        if let Some(reason) = self.gap {
            return Verdict::Unchecked { reason };
        }
        let (vacuous, commonest) = (
            self.vacuous.values().sum(),
            self.unsure.into_iter().rev().max_by_key(|&(_, count)| count),
        );
        match commonest {
            _ if self.agreed > 0 => Verdict::NoDifference { runs: self.agreed },
            Some((reason, _)) => Verdict::Unchecked { reason },
            // Where the function needs memory of some shape, it is likelier that ours has the wrong one.
            None if self.has_learned => Verdict::Unchecked {
                reason: "every input that was tried is undefined before the step".into(),
            },
            None => Verdict::NoDifference { runs: vacuous },
        }
    }
}

/// The verdict on one function, and the function that is to blame for a difference.
pub fn many_inputs(
    pair: &StepPair,
    subject: &Subject,
    options: &Options,
    effort: Effort,
) -> (Symbol, Verdict) {
    let widths = argument_widths(subject).unwrap_or_default();
    let bits: u32 = widths.iter().sum();
    // Runs that are all undefined may be so for what a log lacks.
    let mut tally = RunTally { has_learned: pair.before.gaps.is_some(), ..RunTally::default() };
    let mut input = Input::default();
    let every = if (1..=effort.exhaustive_bits).contains(&bits) { 1 << bits } else { 0 };
    let mut budget = effort.instructions + 1000 * every;
    for run in 0..every + effort.runs {
        if run == every {
            budget = tally.cost + effort.instructions;
        }
        if tally.cost > budget && !(every..every + MIN_RUNS).contains(&run) {
            continue;
        }
        let mut rest = run;
        let field = |&width: &u32| {
            let bits = rest & ((1 << width) - 1);
            rest >>= width;
            Some(bits)
        };
        (input.seed, input.fixed) = if run < every {
            (run, widths.iter().map(field).collect())
        } else {
            (run - every, Vec::new())
        };
        let mut report = attempt(subject, &input, options);
        for _ in 0..MAX_RETRIES {
            let Some(layout) = report.layout.take() else { break };
            (input.layout, tally.has_learned, tally.cost) =
                (layout, true, tally.cost + report.cost);
            report = attempt(subject, &input, options);
        }
        if tally.add(&report) {
            return expose(pair, subject, input, options);
        }
    }
    (subject.entry, tally.verdict())
}

/// The verdict on `@main` with the user's input, and the run that it rests on.
pub fn whole_program(
    pair: &StepPair,
    subject: &Subject,
    options: &Options,
) -> ((Symbol, Verdict), TrialReport) {
    let input = Input { is_program: true, ..Input::default() };
    let (report, mut tally) =
        (attempt(subject, &input, options), RunTally { has_learned: true, ..RunTally::default() });
    let judged = if tally.add(&report) {
        expose(pair, subject, input, options)
    } else {
        (subject.entry, tally.verdict())
    };
    (judged, report)
}
