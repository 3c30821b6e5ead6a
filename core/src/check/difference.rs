//! The evidence that a step is wrong, and running it again.

use super::scene::Input;
use super::subject::StepPair;
use super::{Options, trial};
use crate::exec::Ending;
use crate::trace::Trace;
use serde::{Deserialize, Serialize};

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
    /// Where a log has no whole dump for some steps: the first of those that may be at fault.
    #[serde(default)]
    pub first_suspect: Option<usize>,
}

/// All that is needed to make a run again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub(super) entry: String,
    pub(super) input: Input,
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
