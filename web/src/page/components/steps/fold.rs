//! Turns the steps into the lines of the list.

use irstep::view::{RoundEnd, StepEntry};
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub enum Line {
    Round(u32),
    Step(usize),
    /// Steps that have nothing to show.
    Folded(Range<usize>),
    End(RoundEnd),
}

/// Folds each run of quiet steps within a round, unless it holds one of `kept`.
pub fn lines(steps: &[StepEntry], kept: &[usize]) -> Vec<Line> {
    let is_quiet = |index: usize| {
        let step = &steps[index];
        index > 0 && !step.changed && step.remarks == 0 && !step.has_error
    };
    let continues = |index: usize| {
        let (before, round) = (steps[index - 1].round, steps[index].round);
        let is_border = before.is_some_and(|before| before.end.is_some())
            || round.is_some_and(|round| round.starts);
        is_quiet(index - 1) && is_quiet(index) && !is_border
    };
    let mut lines = Vec::new();
    let mut start = 0;
    while start < steps.len() {
        let end = (start + 1..steps.len()).find(|&index| !continues(index)).unwrap_or(steps.len());
        let run = start..end;
        lines.extend(
            steps[start].round.filter(|round| round.starts).map(|round| Line::Round(round.number)),
        );
        if run.len() == 1 || kept.iter().any(|step| run.contains(step)) {
            lines.extend(run.map(Line::Step));
        } else {
            lines.push(Line::Folded(run));
        }
        lines.extend(steps[end - 1].round.and_then(|round| round.end).map(Line::End));
        start = end;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::{Line::*, *};

    fn quiet(count: usize) -> Vec<StepEntry> {
        vec![StepEntry::default(); count]
    }

    #[test]
    fn a_run_opens_for_the_selected_step() {
        assert_eq!(lines(&quiet(3), &[0]), [Step(0), Folded(1..3)]);
        assert_eq!(lines(&quiet(3), &[2]), [Step(0), Step(1), Step(2)]);
    }

    #[test]
    fn a_step_with_only_a_missed_remark_stays_in_sight() {
        let mut steps = quiet(6);
        steps[3] = StepEntry { remarks: 1, missed: 1, ..Default::default() };
        assert_eq!(lines(&steps, &[]), [Step(0), Folded(1..3), Step(3), Folded(4..6)]);
    }
}
