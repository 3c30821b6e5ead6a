//! What the checker has said so far.

use crate::shared::Shared;
use irstep::check::{Checked, Verdict};
use irstep::view::Progress;

#[derive(Clone, Default)]
pub struct Verdicts {
    /// For each step, in the order of their arrival.
    steps: Vec<Vec<Shared<Checked>>>,
    pub progress: CheckProgress,
}

#[derive(Clone, PartialEq)]
pub enum CheckProgress {
    /// The worker makes the steps for itself.
    Starting(Option<Progress>),
    /// How many checks are done, and how many are still to come.
    Checking {
        done: usize,
        remaining: usize,
    },
    Done,
    /// No more will come, for this reason.
    Failed(String),
}

impl Default for CheckProgress {
    fn default() -> CheckProgress {
        CheckProgress::Starting(None)
    }
}

/// Whether the verdict finds fault with a step or with the input.
pub fn is_finding(verdict: &Verdict) -> bool {
    !matches!(verdict, Verdict::NoDifference { .. } | Verdict::Unchecked { .. })
}

impl Verdicts {
    pub fn add(&mut self, checked: Checked, remaining: usize) {
        let done = match self.progress {
            CheckProgress::Checking { done, .. } => done + 1,
            _ => 1,
        };
        self.progress = CheckProgress::Checking { done, remaining };
        let step = checked.step;
        self.steps.resize(self.steps.len().max(step + 1), Vec::new());
        self.steps[step].push(checked.into());
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.progress, CheckProgress::Starting(_) | CheckProgress::Checking { .. })
    }

    pub fn at(&self, step: usize) -> &[Shared<Checked>] {
        self.steps.get(step).map_or(&[], Vec::as_slice)
    }

    /// The verdict that speaks for a step: a finding in any function, or else that on `function`.
    /// A function may be judged through others, and then the weakest of their verdicts counts.
    pub fn headline(&self, step: usize, function: Option<&str>) -> Option<&Shared<Checked>> {
        let is_own = |checked: &Checked| Some(checked.function.as_str()) == function;
        let counts = |checked: &&Shared<Checked>| {
            is_finding(&checked.verdict) || is_own(checked) || !self.is_pending()
        };
        self.at(step).iter().rev().filter(counts).max_by_key(|checked| {
            let is_unchecked = matches!(checked.verdict, Verdict::Unchecked { .. });
            // `@main` may have two verdicts, and is checked if either says so.
            (is_finding(&checked.verdict), is_own(checked), is_unchecked != is_own(checked))
        })
    }

    /// The findings, by step.
    pub fn findings(&self) -> impl Iterator<Item = &Shared<Checked>> {
        self.steps.iter().flatten().filter(|checked| is_finding(&checked.verdict))
    }
}
