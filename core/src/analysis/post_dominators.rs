//! Post-dominators: the dominators of the reversed graph, from one exit that all others lead to.

use super::{Cfg, DomTree};
use crate::ir::Block;
use cranelift_entity::{EntityRef, EntitySet};

/// Block `a` post-dominates `b` if every path from `b` to an exit goes through `a`. An exit is a
/// block without successors, or one from which no path leads to such a block.
#[derive(Clone, Debug)]
pub struct PostDomTree {
    tree: DomTree,
    exit: Block,
}

impl PostDomTree {
    pub fn new(cfg: &Cfg) -> PostDomTree {
        let bound = cfg.successors.bound();
        let (exit, blocks) = (Block::new(bound), (0..bound).map(Block::new));
        let is_last = |block: Block| cfg.successors[block].is_empty();
        let mut work: Vec<Block> = blocks.clone().filter(|&block| is_last(block)).collect();
        let mut can_end = EntitySet::with_capacity(bound);
        while let Some(block) = work.pop() {
            if can_end.insert(block) {
                work.extend(&cfg.predecessors[block]);
            }
        }
        let mut edges = Vec::new();
        for block in blocks {
            edges.extend(cfg.successors[block].iter().map(|&to| (to, block)));
            edges.extend((is_last(block) || !can_end.contains(block)).then_some((exit, block)));
        }
        PostDomTree { tree: DomTree::new(&Cfg::from_edges(bound + 1, Some(exit), &edges)), exit }
    }

    /// The nearest block in which all paths from `block` meet again, if they do.
    pub fn ipdom(&self, block: Block) -> Option<Block> {
        self.tree.idom(block).filter(|&parent| parent != self.exit)
    }

    /// Its root is no block of the function, but the exit that all others lead to.
    pub fn into_tree(self) -> DomTree {
        self.tree
    }

    /// A block post-dominates itself.
    pub fn post_dominates(&self, a: Block, b: Block) -> bool {
        self.tree.dominates(a, b)
    }
}
