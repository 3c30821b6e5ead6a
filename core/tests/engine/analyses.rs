//! Each clever algorithm against the slow definition, on random graphs, irreducible ones too.

use crate::seeded;
use irstep::analysis::{CallGraph, Cfg, DomTree, Frontiers, Loops, PostDomTree};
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
    fn post_dominators_agree_with_brute_force(graph in graphs()) {
        let tree = PostDomTree::new(&graph.cfg());
        let is_last = |block: &Block| graph.edges.iter().all(|(from, _)| from != block);
        let is_exit = |block: &Block| is_last(block) || !closure([*block], &graph.edges, |_| false).iter().any(is_last);
        for (&a, &b) in graph.blocks.iter().flat_map(|a| graph.blocks.iter().map(move |b| (a, b))) {
            let gets_past = a != b && closure([b], &graph.edges, |block| block == a).iter().any(is_exit);
            prop_assert_eq!(tree.post_dominates(a, b), !gets_past, "{:?} {:?}", a, b);
        }
    }

    #[test]
    fn the_call_graph_agrees_with_brute_force(graph in graphs()) {
        let callees = |caller: Block| graph.edges.iter().filter(move |edge| edge.0 == caller).map(|edge| edge.1);
        let define = |&function: &Block| {
            let calls: String = callees(function).map(|callee| format!("call void @f{}()\n", callee.as_u32())).collect();
            format!("define void @f{}() {{\n{calls}ret void\n}}\n", function.as_u32())
        };
        let module = irstep::text::parse(&graph.blocks.iter().map(define).collect::<String>()).module.unwrap();
        let calls = CallGraph::new(&module);
        let name = |function: Block| module.find_function(&format!("f{}", function.as_u32())).unwrap();
        let position = |function| calls.bottom_up().iter().position(|&other| other == name(function)).unwrap();
        let reaches = |from, to| closure(callees(from), &graph.edges, |_| false).contains(&to);
        for &function in &graph.blocks {
            prop_assert_eq!(calls.may_recur(name(function)), reaches(function, function));
            prop_assert!(callees(function).all(|callee| position(callee) < position(function) || reaches(callee, function)));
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
        let [setters, readers] = [stores.clone(), graph.subset(loads & loads >> 1)].map(Vec::from_iter);
        let joins = Frontiers::new(&cfg, &tree).unwrap().live_joins(&setters, &readers);
        prop_assert_eq!(Blocks::from_iter(joins), &whole & &live);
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
