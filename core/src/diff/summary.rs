//! How many lines each step of a trace added and removed.

use super::{Correspondence, LineCounts};
use crate::Map;
use crate::ir::{
    Block, DenseIds, Inst, InstData, Opcode, PackedBlock, PackedFunction, Symbol, Value,
};
use crate::spread;
use crate::trace::Trace;
use cranelift_entity::SecondaryMap;
use std::sync::Arc;

/// For each step, the functions that it changed. The input counts as no change, and a
/// function that is unread on either side has no counts.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    steps: Vec<Map<Symbol, LineCounts>>,
}

impl Summary {
    pub fn of(trace: &Trace) -> Summary {
        let mut summary = Summary::default();
        summary.catch_up(trace);
        summary
    }

    /// Counts the steps that `trace` has gained.
    pub fn catch_up(&mut self, trace: &Trace) {
        for (index, step) in trace.steps().iter().enumerate().skip(self.steps.len()) {
            let count = |&name: &Symbol| {
                let steps = [index.checked_sub(1)?, index];
                if steps.iter().any(|&step| trace.is_unread(step, name)) {
                    return Some((name, LineCounts::default()));
                }
                let [old, new] = steps.map(|step| trace.packed_at(step, name).map(AsRef::as_ref));
                Some((
                    name,
                    match old.zip(new) {
                        Some((old, new)) => counts(old, new),
                        None => Correspondence::by_id(old, new).counts(),
                    },
                ))
            };
            let names: Vec<Symbol> = step.changes.keys().copied().collect();
            self.steps.push(spread::map(&names, count).into_iter().flatten().collect());
        }
    }

    pub fn functions(&self, step: usize) -> &Map<Symbol, LineCounts> {
        &self.steps[step]
    }

    pub fn total(&self, step: usize) -> LineCounts {
        let mut total = LineCounts::default();
        self.steps[step].values().for_each(|&counts| total += counts);
        total
    }
}

fn counts(old: &PackedFunction, new: &PackedFunction) -> LineCounts {
    // Gists belong to the original ids.
    let ids = DenseIds::of(&[old, new]).filter(|_| old.gists().is_none());
    let dense = ids.map(|ids| [ids.compact(old), ids.compact(new)]);
    let [old, new] = dense.as_ref().map_or([old, new], |dense| dense.each_ref());
    counts_in_order(old, new)
        .unwrap_or_else(|| Correspondence::by_id(Some(old), Some(new)).counts())
}

/// What [`Correspondence::counts`] gives, if the lines that stay keep their order, names and types.
/// That is so for most steps, and then no line needs aligning and no shared block needs reading.
fn counts_in_order(old: &PackedFunction, new: &PackedFunction) -> Option<LineCounts> {
    let has_bodies = !old.is_declaration() && !new.is_declaration();
    if !has_bodies || old.gists().is_some() || old.header() != new.header() {
        return None;
    }
    let (inst_bound, block_bound) = old.bounds();
    let mut later = SecondaryMap::<Block, Option<&Arc<PackedBlock>>>::new();
    later.resize(block_bound);
    new.blocks().iter().for_each(|block| later[block.id] = Some(block));
    let is_shared =
        |block: &Arc<PackedBlock>| later[block.id].is_some_and(|it| Arc::ptr_eq(it, block));

    // The old labels and instructions, each with its place in their common order.
    let (mut labels, mut insts) = (SecondaryMap::new(), SecondaryMap::<Inst, u32>::new());
    let (mut lines, mut counts) = (Vec::with_capacity(inst_bound), LineCounts::default());
    labels.resize(block_bound);
    insts.resize(inst_bound);
    lines.push(None);
    for block in old.blocks() {
        labels[block.id] = Some((lines.len(), block));
        lines.push(None);
        counts.removed += 1;
        if is_shared(block) {
            continue;
        }
        for (inst, data, operands) in block.insts() {
            insts[inst] = lines.len() as u32;
            lines.push(Some((data, operands)));
            counts.removed += line_count(data, operands);
        }
    }

    let (mut last, mut same) = (0, 0);
    let mut is_in_order = |place: usize| std::mem::replace(&mut last, place) < place;
    for block in new.blocks() {
        counts.added += 1;
        if let Some((place, earlier)) = labels[block.id] {
            same += (is_in_order(place) && earlier.name == block.name).then_some(1)?;
            if Arc::ptr_eq(earlier, block) {
                continue;
            }
        }
        for (inst, data, operands) in block.insts() {
            counts.added += line_count(data, operands);
            let place = insts[inst] as usize;
            let Some(earlier) = lines[place] else { continue };
            same += same_lines(earlier, (data, operands)).filter(|_| is_in_order(place))?;
        }
    }
    Some(LineCounts { added: counts.added - same, removed: counts.removed - same })
}

/// A `switch` has a line for each case, and one at either end.
fn line_count(data: &InstData, operands: &[Value]) -> u32 {
    if data.opcode == Opcode::Switch { 1 + operands.len() as u32 / 2 } else { 1 }
}

/// How many lines two states of an instruction have in common; none if other lines bear on that.
fn same_lines(
    (old, old_uses): (&InstData, &[Value]),
    (new, new_uses): (&InstData, &[Value]),
) -> Option<u32> {
    if old.opcode != Opcode::Switch && new.opcode != Opcode::Switch {
        let is_same = old_uses == new_uses && old == new;
        return (old.name == new.name && old.ty == new.ty).then_some(u32::from(is_same));
    }
    let pairs = old_uses.chunks(2).zip(new_uses.chunks(2));
    let has_same_cases = old.opcode == new.opcode
        && old_uses.len() == new_uses.len()
        && pairs.clone().skip(1).all(|(old, new)| old[0] == new[0]);
    has_same_cases
        .then(|| pairs.filter(|(old, new)| old == new).count() as u32 + u32::from(old == new))
}
