use irstep::document::{Filter, StepName};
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
    pub fn target(self, current: usize, steps: &[StepEntry], filter: &Filter) -> Option<usize> {
        let listed = |&step: &usize| is_listed(steps, step, filter);
        let changes = |step: &usize| listed(step) && steps[*step].changed;
        let (mut earlier, mut later) = (0..current.min(steps.len()), current + 1..steps.len());
        let target = match self {
            Move::To(step) => Some(step),
            Move::Last => later.rfind(listed),
            Move::Previous => earlier.rfind(listed),
            Move::Next => later.find(listed),
            Move::PreviousChange => earlier.rfind(changes).or(Some(0)),
            Move::NextChange => later.find(changes),
        };
        target.filter(|&step| step != current && step < steps.len())
    }
}

/// The input always is.
pub fn is_listed(steps: &[StepEntry], index: usize, filter: &Filter) -> bool {
    let (step, wanted) = (&steps[index], filter.pass.trim().as_bytes());
    let has_name = || {
        let mut parts = step.pass.as_bytes().windows(wanted.len());
        parts.any(|part| part.eq_ignore_ascii_case(wanted))
    };
    index == 0
        || ((filter.all_functions || !step.is_elsewhere) && (wanted.is_empty() || has_name()))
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
