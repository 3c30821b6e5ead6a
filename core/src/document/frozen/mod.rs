//! The steps of a trace as data that any later release can show without running a pass.
//!
//! A function's new state is an edit script over the lines of its old one. Lines keep their ids, so
//! the diffs of a thawed trace are those of the original.

mod script;

use super::{LinkError, is_default};
use crate::Map;
use crate::ir::{Block, Inst, Lineage, Module, Place, Symbol};
use crate::text::parse_into;
use crate::trace::{Change, FixpointEnd, Remark, RemarkKind, Round, State, Step, Trace};
use script::Listing;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The stored steps of a frozen document. The input is not among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrozenSteps {
    /// What made them, for the reader. It is never run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pipeline: String,
    steps: Vec<FrozenStep>,
    /// Each list is stored once, since a pass says what it missed again in every round.
    remarks: Vec<Vec<FrozenRemark>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct FrozenStep {
    pass: String,
    #[serde(skip_serializing_if = "is_default")]
    round: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    end: Option<FrozenEnd>,
    #[serde(skip_serializing_if = "is_default")]
    module_wide: bool,
    /// The whole module, if the step changed more than functions.
    #[serde(skip_serializing_if = "is_default")]
    module: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    changes: Vec<FrozenChange>,
    /// A function, and an index of the lists of remarks.
    #[serde(skip_serializing_if = "is_default")]
    remarks: Vec<(String, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FrozenEnd {
    Settled,
    Capped(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct FrozenChange {
    function: String,
    /// Empty if the function was deleted.
    script: Vec<String>,
    /// Each block that was merged, and the block that took it in.
    #[serde(default, skip_serializing_if = "is_default")]
    merged: Vec<(u32, u32)>,
}

/// A kind, a sentence, and the ids of the lines that it is about.
type FrozenRemark = (String, String, Vec<String>);

impl FrozenSteps {
    /// Stores all steps of `trace`, which `pipeline` made.
    pub fn of(trace: &Trace, pipeline: &str) -> FrozenSteps {
        let mut listings = Map::<Symbol, Listing>::default();
        let mut lists = Map::<Vec<FrozenRemark>, ()>::default();
        let freeze = |(index, step): (usize, &Step)| {
            let freeze_change = |(&name, change): (&Symbol, &Change)| {
                let after = Listing::at(trace, index, name);
                let before = listings.entry(name).or_insert_with(|| Listing::at(trace, 0, name));
                let script = before.script_to(&after);
                *before = after;
                let merged = change.lineage.iter().filter_map(|record| match *record {
                    Lineage::MergedInto { block, into } => Some((block.as_u32(), into.as_u32())),
                    _ => None,
                });
                FrozenChange {
                    function: trace.pool()[name].into(),
                    script,
                    merged: merged.collect(),
                }
            };
            let freeze_remarks = |&name: &Symbol| {
                let list = trace.remarks_at(index, name).into_iter().map(|(remark, text)| {
                    (remark.kind.word().to_owned(), text, remark.places().map(id_text).collect())
                });
                (trace.pool()[name].to_owned(), lists.insert_full(list.collect(), ()).0)
            };
            FrozenStep {
                pass: step.pass().to_owned(),
                round: step.round.map(|round| round.number),
                end: step.round.and_then(|round| round.end).map(|end| match end {
                    FixpointEnd::Settled => FrozenEnd::Settled,
                    FixpointEnd::Capped(cap) => FrozenEnd::Capped(cap),
                }),
                module_wide: step.is_module_wide,
                module: step
                    .decls
                    .as_ref()
                    .map(|_| crate::text::print_module(&trace.module_at(index))),
                changes: step.changes.iter().map(freeze_change).collect(),
                remarks: step.remarks.keys().map(freeze_remarks).collect(),
            }
        };
        let steps = trace.steps().iter().enumerate().skip(1).map(freeze).collect();
        FrozenSteps { pipeline: pipeline.to_owned(), steps, remarks: lists.into_keys().collect() }
    }

    /// Adds the steps to `trace`, which so far holds only the document's input.
    pub fn thaw(&self, trace: &mut Trace) -> Result<(), LinkError> {
        let mut thaw = Thaw::new(self, trace)?;
        while thaw.advance(self, trace)?.is_some() {}
        Ok(())
    }
}

/// Reads stored steps back, one at a time.
pub(crate) struct Thaw {
    /// The state so far. Between steps the trace holds its pool.
    module: Module,
    listings: Map<Symbol, Listing>,
    remarks: Vec<Arc<[Remark]>>,
}

impl Thaw {
    pub fn new(frozen: &FrozenSteps, trace: &Trace) -> Result<Thaw, LinkError> {
        let thaw_remark = |(word, text, ids): &FrozenRemark| {
            let kinds =
                [RemarkKind::Applied, RemarkKind::Missed, RemarkKind::Warning, RemarkKind::Error];
            let kind = kinds.into_iter().find(|kind| kind.word() == word)?;
            let places = ids.iter().map(|id| parse_id(id)).collect::<Option<Vec<_>>>()?;
            Some(Remark::from_text(kind, text.clone(), places))
        };
        let lists = frozen.remarks.iter().map(|list| list.iter().map(thaw_remark).collect());
        Ok(Thaw {
            module: Module { pool: Arc::default(), ..trace.module_at(0) },
            listings: Map::default(),
            remarks: lists.collect::<Option<_>>().ok_or(LinkError::Damaged)?,
        })
    }

    /// Adds the next step, and gives how many there are in all; none once all have been added.
    pub fn advance(
        &mut self,
        frozen: &FrozenSteps,
        trace: &mut Trace,
    ) -> Result<Option<usize>, LinkError> {
        let Some(stored) = frozen.steps.get(trace.last()) else { return Ok(None) };
        for change in &stored.changes {
            if let Some(name) = trace.pool().find_symbol(&change.function) {
                self.listings.entry(name).or_insert_with(|| Listing::at(trace, 0, name));
            }
        }
        let mut module = std::mem::take(&mut self.module);
        let step = trace.with_pool(&mut module, |_, module| self.step(stored, module));
        self.module = module;
        trace.push(step.ok_or(LinkError::Damaged)?);
        Ok(Some(frozen.steps.len()))
    }

    fn step(&mut self, stored: &FrozenStep, module: &mut Module) -> Option<Step> {
        let mut step = Step::new(&stored.pass);
        step.is_module_wide = stored.module_wide;
        let end = stored.end.map(|end| match end {
            FrozenEnd::Settled => FixpointEnd::Settled,
            FrozenEnd::Capped(cap) => FixpointEnd::Capped(cap),
        });
        step.round = stored.round.map(|number| Round { number, end });
        if let Some(text) = &stored.module {
            let parsed = parse_into(crate::ir::Pool::clone(module), text).module?;
            (module.pool, module.decls) = (parsed.pool, parsed.decls);
            step.decls = Some(module.decls.clone());
        }
        let mut names = Vec::new();
        for change in &stored.changes {
            let name = module.symbol(&change.function);
            let listing = self.listings.entry(name).or_default();
            listing.apply(&change.script)?;
            match change.script.is_empty() {
                true => _ = module.functions.shift_remove(&name),
                false => {
                    let function = listing.parse(module, name)?;
                    module.functions.insert(name, Arc::new(function));
                }
            }
            names.push(name);
        }
        // The verifier's word is not taken from the link: passes that are added rely on it.
        for (name, stored) in names.into_iter().zip(&stored.changes) {
            let mut change = match module.functions.get(&name) {
                Some(function) => Change::verified(function.clone(), module),
                None => Change { state: State::Deleted, findings: Vec::new(), lineage: Vec::new() },
            };
            for &(block, into) in &stored.merged {
                change
                    .lineage
                    .push(Lineage::MergedInto { block: block_id(block)?, into: block_id(into)? });
            }
            step.changes.insert(name, change);
        }
        for (function, list) in &stored.remarks {
            step.remarks.insert(module.find_symbol(function)?, self.remarks.get(*list)?.clone());
        }
        Some(step)
    }
}

/// `h`, `b3` or `i17`.
fn id_text(place: Place) -> String {
    match place {
        Place::Header => "h".to_owned(),
        Place::Block(block) => format!("b{}", block.as_u32()),
        Place::Inst(inst) => format!("i{}", inst.as_u32()),
    }
}

fn parse_id(text: &str) -> Option<Place> {
    match text.split_at_checked(1)? {
        ("h", "") => Some(Place::Header),
        ("b", number) => block_id(number.parse().ok()?).map(Place::Block),
        ("i", number) => {
            number.parse().ok().filter(|&id| id < u32::MAX).map(Inst::from_u32).map(Place::Inst)
        }
        _ => None,
    }
}

fn block_id(number: u32) -> Option<Block> {
    (number < u32::MAX).then(|| Block::from_u32(number))
}
