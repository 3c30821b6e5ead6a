//! Where a variable needs a phi: in the iterated dominance frontier of the blocks that set it, if
//! it is live there.

use crate::analysis::{Flow, Frontiers};
use crate::ir::Block;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

/// A variable is long-lived if it is live in more blocks than this for each that accesses it.
const SHORT_LIFE: usize = 8;

pub struct Joins<'a> {
    flow: &'a Flow,
    frontiers: OnceCell<Option<Frontiers<'a>>>,
}

impl<'a> Joins<'a> {
    pub fn new(flow: &'a Flow) -> Joins<'a> {
        Joins { flow, frontiers: OnceCell::new() }
    }

    /// The blocks that get a phi, in preorder. `readers` read the variable before they set it.
    pub fn of(&self, setters: &[Block], readers: &[Block]) -> Vec<Block> {
        let (cfg, tree) = (&self.flow.cfg, self.flow.tree());
        // The entry has no frontier, so a slot that is set only there needs no search.
        if readers.is_empty() || setters.iter().all(|&block| Some(block) == cfg.entry) {
            return Vec::new();
        }
        let sets: FxHashSet<Block> = setters.iter().copied().collect();
        let short_life = SHORT_LIFE * (setters.len() + readers.len());
        // The blocks from whose start a path leads to a read, without a store on the way.
        let (mut live, mut work) = (FxHashSet::default(), readers.to_vec());
        while let Some(block) = work.pop() {
            if live.insert(block) {
                work.extend(cfg.predecessors[block].iter().filter(|from| !sets.contains(from)));
            }
            // To walk the whole life of each of many long-lived variables takes quadratic time.
            if live.len() > short_life
                && let Some(frontiers) = self.frontiers.get_or_init(|| Frontiers::new(cfg, tree))
            {
                return frontiers.live_joins(setters, readers);
            }
        }
        tree.iterated_frontier(cfg, setters.iter().copied(), |block| live.contains(&block))
    }
}
