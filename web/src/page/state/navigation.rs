use irstep::view::StepEntry;

/// A way to another step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    To(usize),
    Last,
    Previous,
    Next,
    PreviousChange,
    NextChange,
}

impl Move {
    /// Where it leads from `current`; none if nowhere else.
    pub fn target(self, current: usize, steps: &[StepEntry]) -> Option<usize> {
        let changes = |step: &usize| steps.get(*step).is_some_and(|step| step.changed);
        let target = match self {
            Move::To(step) => Some(step),
            Move::Last => steps.len().checked_sub(1),
            Move::Previous => current.checked_sub(1),
            Move::Next => Some(current + 1),
            Move::PreviousChange => (0..current).rfind(changes).or(Some(0)),
            Move::NextChange => (current + 1..steps.len()).find(changes),
        };
        target.filter(|&step| step != current && step < steps.len())
    }
}
