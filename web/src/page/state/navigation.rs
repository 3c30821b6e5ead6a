use irstep::document::StepName;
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

/// The name that a document has for the step with this index, given the pass of each step.
pub fn name_of<'a>(passes: impl Iterator<Item = &'a str> + Clone, step: usize) -> Option<StepName> {
    let pass = passes.clone().nth(step)?;
    let occurrence = passes.take(step + 1).filter(|&earlier| earlier == pass).count() as u32;
    Some(StepName { pass: pass.to_owned(), occurrence })
}

/// The index of exactly this step.
pub fn position_of(steps: &[StepEntry], name: &StepName) -> Option<usize> {
    let mut runs = (0..steps.len()).filter(|&index| steps[index].pass == name.pass);
    runs.nth(name.occurrence.checked_sub(1)? as usize)
}
