//! Makes a report of an input that shows a difference.

use super::attempt::attempt;
use super::scene::Input;
use super::subject::{StepPair, Subject};
use super::trial::{self, TrialOutcome};
use super::{Difference, Options, Replay, Verdict};
use crate::ir::Symbol;

/// Makes each argument as plain as it can be while the difference stays.
pub fn shrink(subject: &Subject, mut input: Input, scalars: usize, options: &Options) -> Input {
    input.fixed.resize(scalars, None);
    for index in 0..scalars.min(24) {
        let smaller = [0, 1, 2, 3, u64::MAX].into_iter().map(|bits| {
            let mut candidate = input.clone();
            candidate.fixed[index] = Some(bits);
            candidate
        });
        let found = { smaller }.find(|candidate| {
            matches!(attempt(subject, candidate, options).outcome, TrialOutcome::Differs(..))
        });
        input = found.unwrap_or(input);
    }
    input
}

/// The report of an input that shows a difference.
pub fn expose(
    pair: &StepPair,
    subject: &Subject,
    input: Input,
    options: &Options,
) -> (Symbol, Verdict) {
    let entered = trial::run(subject, &input, options).entered;
    let suspects: Vec<Symbol> =
        pair.changed.iter().copied().filter(|name| entered.contains(name)).collect();
    let is_guilty = |&suspect: &Symbol| {
        let alone = pair.isolated(suspect).subject(subject.entry);
        alone.is_ok_and(|alone| {
            matches!(attempt(&alone, &input, options).outcome, TrialOutcome::Differs(..))
        })
    };
    let culprit = match &suspects[..] {
        [only] => *only,
        _ => suspects.iter().copied().find(is_guilty).unwrap_or(subject.entry),
    };
    let narration = trial::narrate(subject, &input, options);
    let TrialOutcome::Differs(reason, [before, after]) = narration.outcome else {
        unreachable!("a run is the same each time")
    };
    let entry = pair.before.module.unquoted(subject.entry).to_owned();
    let lines = narration
        .input
        .into_iter()
        .chain(narration.sides[0].calls.iter().take(8).map(|call| call.replace('`', "")));
    let replay = Replay { entry: entry.clone(), input };
    (
        culprit,
        Verdict::Differs(Box::new(Difference {
            entry,
            reason: reason.into(),
            input: lines.collect(),
            before,
            after,
            replay,
            first_suspect: None,
        })),
    )
}
