//! One worklist solver for every dataflow problem (Kildall, "A Unified Approach to Global Program
//! Optimization", 1973).

use super::Cfg;
use crate::ir::{Block, Function, Inst, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A fact about each point of a function, and how it travels. Joining must come to an end.
pub trait Problem {
    type Fact: Clone + PartialEq;
    /// Whether facts travel with the control flow, or against it.
    const IS_FORWARD: bool;

    /// What holds at the entry or, going backwards, where nothing is known to follow.
    fn boundary(&self) -> Self::Fact;
    /// Takes a fact through a block.
    fn transfer(&self, block: Block, fact: &mut Self::Fact);
    /// Takes a fact along the edge from `from` to `to`. Phis belong to the edges.
    fn cross(&self, from: Block, to: Block, fact: &mut Self::Fact);
    /// Merges what holds on one path into what holds on the others.
    fn join(&self, fact: &mut Self::Fact, other: Self::Fact);

    /// Solves the problem, and tells `observe` of each move.
    fn observed(&self, cfg: &Cfg, observe: impl FnMut(Move<Self::Fact>)) {
        iterate(self, cfg, observe);
    }
}

/// What the phis take along each edge. To search each phi for it would be quadratic at a wide join.
pub struct PhiEntries(FxHashMap<(Block, Block), Vec<(Inst, Value)>>);

impl PhiEntries {
    pub fn new(func: &Function) -> PhiEntries {
        let mut entries = FxHashMap::<_, Vec<_>>::default();
        for to in func.blocks() {
            for phi in func.phis(to) {
                for (value, from) in func.incoming(phi) {
                    entries.entry((from, to)).or_default().push((phi, value));
                }
            }
        }
        PhiEntries(entries)
    }

    /// Each phi of `to`, with its value if control comes from `from`.
    pub fn on(&self, from: Block, to: Block) -> impl Iterator<Item = (Inst, Value)> + '_ {
        self.0.get(&(from, to)).into_iter().flatten().copied()
    }
}

/// A fact was taken through `block`, or from there to its neighbour `next`.
pub struct Move<'a, Fact> {
    pub block: Block,
    pub next: Option<Block>,
    /// What now leaves `block`, or enters `next`.
    pub fact: &'a Fact,
    /// The work list, in the order in which it will be taken.
    pub waiting: &'a mut dyn Iterator<Item = Block>,
}

/// The fact with which each reachable block is entered: at its start, or backwards at its end.
pub fn solve<P: Problem>(problem: &P, cfg: &Cfg) -> SecondaryMap<Block, Option<P::Fact>> {
    iterate(problem, cfg, |_| {})
}

fn iterate<P: Problem + ?Sized>(
    problem: &P,
    cfg: &Cfg,
    mut observe: impl FnMut(Move<P::Fact>),
) -> SecondaryMap<Block, Option<P::Fact>> {
    let mut order = cfg.reverse_postorder();
    if !P::IS_FORWARD {
        order.reverse();
    }
    let (mut facts, mut rank) =
        (SecondaryMap::<Block, Option<P::Fact>>::new(), SecondaryMap::new());
    order.iter().enumerate().for_each(|(index, &block)| rank[block] = Some(index));
    // A loop may have no exit, so going backwards starts everywhere.
    let starts = if P::IS_FORWARD { order.len().min(1) } else { order.len() };
    order[..starts].iter().for_each(|&block| facts[block] = Some(problem.boundary()));
    // The earliest block first, so that a loop settles before what follows it is looked at.
    let mut work: BTreeSet<usize> = (0..starts).collect();
    let mut tell = |block, next, fact: &P::Fact, work: &BTreeSet<usize>| {
        observe(Move { block, next, fact, waiting: &mut work.iter().map(|&index| order[index]) })
    };
    while let Some(block) = work.pop_first().map(|index| order[index]) {
        let mut leaving = facts[block].clone().expect("a block on the list has been reached");
        problem.transfer(block, &mut leaving);
        tell(block, None, &leaving, &work);
        for &next in if P::IS_FORWARD { &cfg.successors[block] } else { &cfg.predecessors[block] } {
            let (Some(index), mut arriving) = (rank[next], leaving.clone()) else { continue };
            let (from, to) = if P::IS_FORWARD { (block, next) } else { (next, block) };
            problem.cross(from, to, &mut arriving);
            if let Some(old) = facts[next].clone() {
                problem.join(&mut arriving, old);
            }
            if facts[next].as_ref() != Some(&arriving) {
                work.insert(index);
            }
            tell(block, Some(next), &arriving, &work);
            facts[next] = Some(arriving);
        }
    }
    facts
}
