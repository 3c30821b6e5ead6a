//! Each clever algorithm against the slow definition, on random graphs, irreducible ones too.

use crate::seeded;
use irstep::analysis::{Cfg, DomTree, Loops};
use irstep::ir::Block;
use proptest::prelude::*;
use std::collections::BTreeSet;

type Blocks = BTreeSet<Block>;

#[derive(Debug)]
struct Graph {
    blocks: Vec<Block>,
    edges: Vec<(Block, Block)>,
}

fn graphs() -> impl Strategy<Value = Graph> {
    (2..16u32).prop_flat_map(|size| {
        // Nothing may branch to the entry.
        let edges = prop::collection::vec((0..size, 1..size), 0..3 * size as usize);
        edges.prop_map(move |edges| Graph {
            blocks: (0..size).map(Block::from_u32).collect(),
            edges: [(0, 1)]
                .iter()
                .chain(&edges)
                .map(|&(from, to)| (Block::from_u32(from), Block::from_u32(to)))
                .collect(),
        })
    })
}

/// What `starts` lead to along those edges whose target is not `avoided`.
fn closure(
    starts: impl IntoIterator<Item = Block>,
    edges: &[(Block, Block)],
    avoided: impl Fn(Block) -> bool,
) -> Blocks {
    let mut found: Blocks = starts.into_iter().collect();
    while let Some(&(_, to)) =
        edges.iter().find(|(from, to)| found.contains(from) && !found.contains(to) && !avoided(*to))
    {
        found.insert(to);
    }
    found
}

impl Graph {
    fn cfg(&self) -> Cfg {
        Cfg::from_edges(self.blocks.len(), Some(self.blocks[0]), &self.edges)
    }

    fn reachable(&self) -> Blocks {
        closure([self.blocks[0]], &self.edges, |_| false)
    }

    fn dominates(&self, a: Block, b: Block) -> bool {
        a == self.blocks[0]
            || !closure([self.blocks[0]], &self.edges, |block| block == a).contains(&b)
    }

    /// The edges that can be taken, backwards.
    fn reversed(&self) -> Vec<(Block, Block)> {
        let reachable = self.reachable();
        self.edges
            .iter()
            .filter(|(from, _)| reachable.contains(from))
            .map(|&(from, to)| (to, from))
            .collect()
    }

    fn iterated_frontier(&self, sources: &Blocks) -> Blocks {
        let mut frontier = Vec::new();
        for (to, from) in self.reversed() {
            let owners = self.reachable().into_iter().filter(|&owner| {
                self.dominates(owner, from) && (owner == to || !self.dominates(owner, to))
            });
            frontier.extend(owners.map(|owner| (owner, to)));
        }
        closure(
            frontier.iter().filter(|(owner, _)| sources.contains(owner)).map(|&(_, to)| to),
            &frontier,
            |_| false,
        )
    }

    fn subset(&self, mask: u16) -> Blocks {
        self.reachable().into_iter().filter(|block| mask >> block.as_u32() & 1 == 1).collect()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn dominators_agree_with_brute_force(graph in graphs()) {
        let tree = DomTree::new(&graph.cfg());
        prop_assert_eq!(tree.preorder().iter().copied().collect::<Blocks>(), graph.reachable());
        for (&a, &b) in graph.blocks.iter().flat_map(|a| graph.blocks.iter().map(move |b| (a, b))) {
            prop_assert_eq!(tree.dominates(a, b), graph.dominates(a, b), "{:?} {:?}", a, b);
        }
    }

    #[test]
    fn frontiers_agree_with_brute_force_and_pruning_loses_no_live_phi(graph in graphs(), stores: u16, loads: u16) {
        let (cfg, stores) = (graph.cfg(), graph.subset(stores));
        let tree = DomTree::new(&cfg);
        let frontier = |wanted: &Blocks| Blocks::from_iter(tree.iterated_frontier(&cfg, stores.iter().copied(), |block| wanted.contains(&block)));
        let whole = graph.iterated_frontier(&stores);
        prop_assert_eq!(&frontier(&graph.reachable()), &whole);
        let live = closure(graph.subset(loads & loads >> 1), &graph.reversed(), |block| stores.contains(&block));
        prop_assert_eq!(frontier(&live), &whole & &live);
    }

    #[test]
    fn loops_agree_with_brute_force(graph in graphs()) {
        let cfg = graph.cfg();
        let loops = Loops::new(&cfg, &DomTree::new(&cfg));
        let backwards = graph.reversed();
        for header in graph.reachable() {
            let latches: Blocks = backwards.iter().filter(|&&(to, from)| to == header && graph.dominates(header, from)).map(|&(_, from)| from).collect();
            let found = loops.iter().find(|&id| loops[id].header == header);
            prop_assert_eq!(found.is_some(), !latches.is_empty());
            let Some(id) = found else { continue };
            let mut body = closure(latches.iter().copied().filter(|&latch| latch != header), &backwards, |block| block == header);
            body.insert(header);
            prop_assert_eq!(graph.blocks.iter().copied().filter(|&block| loops.contains(id, block)).collect::<Blocks>(), body);
            prop_assert_eq!(loops[id].latches.iter().copied().collect::<Blocks>(), latches);
        }
    }
}
