//! The analyses that depend on a function's edges alone. Most passes change no edge, so these are
//! shared from one to the next.

use super::{Cfg, DomTree};
use crate::ir::{Block, Function};
use std::sync::{Arc, OnceLock};

/// A control-flow graph, and what has been worked out from it.
pub struct Flow {
    pub cfg: Cfg,
    edges: Vec<(Block, Block)>,
    tree: OnceLock<DomTree>,
    order: OnceLock<Vec<Block>>,
}

impl Flow {
    pub fn tree(&self) -> &DomTree {
        self.tree.get_or_init(|| DomTree::new(&self.cfg))
    }

    pub fn reverse_postorder(&self) -> &[Block] {
        self.order.get_or_init(|| self.cfg.reverse_postorder())
    }
}

/// Keeps the last [`Flow`]. It compares the edges each time, so nothing need tell it of an edit.
#[derive(Default)]
pub struct FlowCache(Option<Arc<Flow>>);

impl FlowCache {
    pub fn of(&mut self, func: &Function) -> Arc<Flow> {
        let (bound, entry, edges) = (func.block_bound(), func.entry(), Cfg::edges(func));
        self.0.take_if(|last| {
            (last.cfg.successors.bound(), last.cfg.entry, &last.edges) != (bound, entry, &edges)
        });
        let flow = self.0.get_or_insert_with(|| {
            let cfg = Cfg::from_edges(bound, entry, &edges);
            Arc::new(Flow { cfg, edges, tree: OnceLock::new(), order: OnceLock::new() })
        });
        flow.clone()
    }
}
