//! The control-flow graph, as flat lists.

use crate::ir::{Block, Function};
use cranelift_entity::EntityRef;
use std::ops::Index;

/// A list of blocks for each block.
#[derive(Clone, Debug)]
pub struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<Block>,
}

impl Adjacency {
    /// Groups `pairs` by their first block, which is below `bound`. Their order is kept.
    pub fn new(
        bound: usize,
        pairs: impl DoubleEndedIterator<Item = (Block, Block)> + Clone,
    ) -> Adjacency {
        let mut starts = vec![0u32; bound + 1];
        pairs.clone().for_each(|(from, _)| starts[from.index()] += 1);
        for index in 1..=bound {
            starts[index] += starts[index - 1];
        }
        let mut targets = vec![Block::new(0); starts[bound] as usize];
        for (from, to) in pairs.rev() {
            starts[from.index()] -= 1;
            targets[starts[from.index()] as usize] = to;
        }
        Adjacency { starts, targets }
    }

    /// One more than the highest index of a block.
    pub fn bound(&self) -> usize {
        self.starts.len() - 1
    }
}

impl Index<Block> for Adjacency {
    type Output = [Block];

    #[inline]
    fn index(&self, block: Block) -> &[Block] {
        &self.targets[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// A snapshot of a function's edges. A parallel edge is listed as often as it occurs.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub entry: Option<Block>,
    pub successors: Adjacency,
    /// In the order of the text.
    pub predecessors: Adjacency,
}

impl Cfg {
    pub fn new(func: &Function) -> Cfg {
        Cfg::from_edges(func.block_bound(), func.entry(), &Cfg::edges(func))
    }

    /// In the order of the text.
    pub(super) fn edges(func: &Function) -> Vec<(Block, Block)> {
        let mut edges = Vec::with_capacity(2 * func.block_bound());
        for from in func.blocks() {
            func.successors(from).for_each(|to| edges.push((from, to)));
        }
        edges
    }

    pub fn from_edges(bound: usize, entry: Option<Block>, edges: &[(Block, Block)]) -> Cfg {
        Cfg {
            entry,
            successors: Adjacency::new(bound, edges.iter().copied()),
            predecessors: Adjacency::new(bound, edges.iter().map(|&(from, to)| (to, from))),
        }
    }

    /// Walks depth first from the entry. `enter` is told each block and the one it was reached
    /// from; `leave` is told when all below a block is done.
    pub fn walk(&self, mut enter: impl FnMut(Block, Option<Block>), mut leave: impl FnMut(Block)) {
        let Some(entry) = self.entry else { return };
        let mut seen = vec![false; self.successors.bound()];
        let mut is_new = |block: Block| !std::mem::replace(&mut seen[block.index()], true);
        let mut stack = Vec::with_capacity(self.successors.bound());
        stack.push((entry, self.successors[entry].iter()));
        is_new(entry);
        enter(entry, None);
        while let Some((block, rest)) = stack.last_mut() {
            // Last successor first, so that reverse postorder follows the order of the text.
            if let Some(&next) = rest.rfind(|&&next| is_new(next)) {
                enter(next, Some(*block));
                stack.push((next, self.successors[next].iter()));
            } else {
                leave(*block);
                stack.pop();
            }
        }
    }

    /// The reachable blocks, each before its successors but for loops.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut order = Vec::with_capacity(self.successors.bound());
        self.walk(|_, _| {}, |block| order.push(block));
        order.reverse();
        order
    }
}
