//! One input, with every small free choice that the code before the step may make.

use super::Options;
use super::scene::Input;
use super::subject::Subject;
use super::trial::{self, TrialOutcome, TrialReport};

/// How many ways the free choices before a step are tried before a run counts as unsure.
const MAX_ALTERNATIVES: usize = 300;
/// What setting up a run costs, in instructions.
pub const RUN_COST: u64 = 100;

/// Runs an input. A difference stands only if no other small free choice before the step explains it.
pub fn attempt(subject: &Subject, input: &Input, options: &Options) -> TrialReport {
    let first = trial::run(subject, input, options);
    if !matches!(first.outcome, TrialOutcome::Differs(..)) {
        return first;
    }
    let (mut other, mut cost) =
        (Input { choices: first.choices.clone(), ..input.clone() }, first.cost);
    for _ in 0..if input.is_program { 4 } else { MAX_ALTERNATIVES } {
        // The next way through the tree of choices, like an odometer.
        while other.choices.pop_if(|&mut (taken, count)| taken + 1 == count).is_some() {}
        let Some((taken, _)) = other.choices.last_mut() else {
            return TrialReport { cost, ..first };
        };
        *taken += 1;
        let report = trial::run(subject, &other, options);
        cost += report.cost + RUN_COST;
        if !matches!(report.outcome, TrialOutcome::Differs(..)) {
            return TrialReport { cost, layout: None, ..report };
        }
        other.choices = report.choices;
    }
    TrialReport {
        outcome: TrialOutcome::Doubted("there are too many free choices to try them all".into()),
        cost,
        ..first
    }
}
