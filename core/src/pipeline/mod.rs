//! Pipelines: which passes run in what order, and the manager that runs them.

mod ahead;
mod module_step;
mod outcome;
mod runner;
mod syntax;

pub use runner::{PassProgress, Runner};
pub use syntax::PipelineError;

use crate::passes::{PASSES, Pass, PassBody};
use crate::trace::{Change, Remark, RemarkKind, Trace};
use std::fmt;

/// A name that stands for a whole pipeline.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub summary: &'static str,
    pub pipeline: &'static str,
}

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "basic",
        summary: "Builds SSA form, then simplifies until nothing changes",
        pipeline: "sanitize-phis,mem2reg,fixpoint<10>(constfold,constprop,cse,dce,simplifycfg)",
    },
    Preset {
        name: "full",
        summary: "Also inlines, and optimises loops, memory and write barriers",
        // Promotion comes first, since all else needs values. Idioms come before the passes that
        // reshape loops. Barriers come last, since a call added later would be a new safepoint.
        pipeline: "sanitize-phis,hoist-allocas,sroa,constfold,simplifycfg,tailcallelim,inline,globaldce,sroa,\
        fixpoint<10>(constfold,constprop,instcombine,cse,dce,simplifycfg),\
        loop-idiom,loop-deletion,loop-unroll,sroa,loop-rotate,licm,loop-reduce,\
        fixpoint<10>(constfold,constprop,instcombine,gvn,dse,adce,simplifycfg),\
        globaldce,barrier-opt",
    },
    Preset {
        name: "lower",
        summary: "Turns kernels, loose calls, attributes and generators into plain IR",
        pipeline: "mem2reg,insert-allocations,explicit-coercions,lower-getattr,fuse-generators",
    },
];

/// A sequence of passes. It displays with its presets expanded and its aliases resolved.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    #[doc(hidden)]
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Pass(Pass),
    /// Repeats `body` until a round changes nothing, at most `cap` times.
    Fixpoint {
        cap: u32,
        body: Vec<Item>,
    },
}

impl Pipeline {
    /// Reads a text such as `mem2reg,fixpoint<10>(constfold,cse)`.
    pub fn parse(text: &str) -> Result<Pipeline, PipelineError> {
        Pipeline::parse_with(text, &[])
    }

    /// Like [`Pipeline::parse`], with passes of your own. They take precedence over irstep's.
    pub fn parse_with(text: &str, own: &[Pass]) -> Result<Pipeline, PipelineError> {
        syntax::parse(text, &[own, PASSES].concat()).map(|items| Pipeline { items })
    }

    /// Whether what it makes of one function can depend on the bodies of others.
    pub(crate) fn has_module_pass(&self) -> bool {
        has_module_pass(&self.items)
    }

    /// Adds a step to `trace` for each pass that runs.
    pub fn run(&self, trace: &mut Trace) {
        let mut runner = Runner::new(self, trace);
        while runner.advance(trace, usize::MAX).is_some() {}
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_items(&self.items, out)
    }
}

fn has_module_pass(items: &[Item]) -> bool {
    items.iter().any(|item| match item {
        Item::Pass(pass) => matches!(pass.run, PassBody::Module(_)),
        Item::Fixpoint { body, .. } => has_module_pass(body),
    })
}

/// An error for each fault that the verifier finds in what `pass` made.
fn blame(pass: &str, change: &Change) -> impl Iterator<Item = Remark> {
    change.findings.iter().map(move |finding| {
        let text = format!("`{pass}` left the function invalid: {}.", finding.message);
        Remark::from_text(RemarkKind::Error, text, [finding.place])
    })
}

fn write_items(items: &[Item], out: &mut fmt::Formatter) -> fmt::Result {
    for (index, item) in items.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { "," })?;
        match item {
            Item::Pass(pass) => out.write_str(pass.name)?,
            Item::Fixpoint { cap, body } => {
                write!(out, "fixpoint<{cap}>(")?;
                write_items(body, out)?;
                out.write_str(")")?;
            }
        }
    }
    Ok(())
}

/// `items` as they run: each pass comes after those that it needs, unless it is written so already.
fn with_needs(items: &[Item]) -> Vec<Item> {
    let mut steps = Vec::new();
    for item in items {
        match item {
            Item::Pass(pass) => {
                let has_just_run = |needs: &[Pass]| {
                    let mut earlier = steps.iter().rev();
                    needs.iter().rev().all(|need| {
                        matches!(earlier.next(), Some(Item::Pass(ran)) if ran.name == need.name)
                    })
                };
                let met = (1..=pass.needs.len()).rfind(|&count| has_just_run(&pass.needs[..count]));
                steps.extend(pass.needs[met.unwrap_or(0)..].iter().copied().map(Item::Pass));
                steps.push(item.clone());
            }
            Item::Fixpoint { cap, body } => {
                steps.push(Item::Fixpoint { cap: *cap, body: with_needs(body) });
            }
        }
    }
    steps
}

/// How many steps `items` make at the most.
fn most_steps(items: &[Item]) -> usize {
    let steps = |item: &Item| match item {
        Item::Pass(pass) => 1 + pass.needs.len(),
        Item::Fixpoint { cap, body } => most_steps(body).saturating_mul(*cap as usize),
    };
    items.iter().map(steps).fold(0, usize::saturating_add)
}
