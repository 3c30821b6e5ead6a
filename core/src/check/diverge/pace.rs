//! Whether a step has left alone how often, and in which order, a block's instructions run.
//!
//! A fault often changes how many times a line runs, and so do hoisting, unrolling and the like. Only
//! in the first case is the nth run before the step the nth after it. The control flow around the
//! line tells the two apart.

use crate::analysis::{Cfg, DomTree, Loop, Loops, PostDomTree};
use crate::ir::{Block, Function, Inst, Value};
use cranelift_entity::SecondaryMap;

/// What decides when the blocks of one side run.
pub struct Control<'a> {
    func: &'a Function,
    loops: Loops,
    /// The nearest branch above each block that may avoid it.
    guards: SecondaryMap<Block, Option<Inst>>,
    /// How many instructions each loop has.
    sizes: SecondaryMap<Loop, usize>,
}

impl<'a> Control<'a> {
    pub fn of(func: &'a Function) -> Control<'a> {
        let cfg = Cfg::new(func);
        let (tree, post_tree) = (DomTree::new(&cfg), PostDomTree::new(&cfg));
        let loops = Loops::new(&cfg, &tree);
        let mut guards = SecondaryMap::<Block, Option<Inst>>::new();
        let mut sizes = SecondaryMap::<Loop, usize>::new();
        for &block in tree.preorder() {
            guards[block] = tree.idom(block).and_then(|above| {
                let is_sure = post_tree.post_dominates(block, above);
                if is_sure { guards[above] } else { func.terminator(above) }
            });
            let size = func.code(block).count();
            loops.around(block).for_each(|around| sizes[around] += size);
        }
        Control { func, loops, guards, sizes }
    }

    /// Whether an instruction that has gone from `from` here to `to` in `new` runs as it did.
    pub fn keeps_pace(&self, from: Block, new: &Control, to: Block) -> bool {
        let nests = || self.loops.around(from).zip(new.loops.around(to));
        self.loops.around(from).count() == new.loops.around(to).count()
            && nests().all(|(earlier, later)| self.keeps_loop(earlier, new, later, from))
            && (self.guards[from] == new.guards[to]
                || nests().any(|(earlier, later)| {
                    let header = self.loops[earlier].header;
                    header != new.loops[later].header
                        && self.guards[from] == self.func.terminator(header)
                }))
    }

    /// Whether the iterations of the two loops are the same for an instruction of `block`.
    fn keeps_loop(&self, earlier: Loop, new: &Control, later: Loop, block: Block) -> bool {
        let [header, new_header] = [self.loops[earlier].header, new.loops[later].header];
        let is_unrolled = 2 * new.sizes[later] >= 3 * self.sizes[earlier];
        if header != new_header {
            // Rotation takes the first run of the old header out of the loop.
            return !is_unrolled && block != header;
        }
        // A peeled loop, or what is left of a vectorised one, is entered elsewhere with other values.
        let starts_later = self.func.phis(header).any(|phi| {
            let is_there = new.func.phis(header).any(|other| other == phi);
            let starts = is_there.then(|| self.start(earlier, phi).zip(new.start(later, phi)));
            starts.flatten().is_some_and(|(old, new)| old.0 != new.0 && old.1 != new.1)
        });
        !is_unrolled && !starts_later && self.guards[header] == new.guards[header]
    }

    /// The value with which a phi enters its loop, and the block that it comes from.
    fn start(&self, of: Loop, phi: Inst) -> Option<(Value, Block)> {
        self.func.incoming(phi).find(|&(_, from)| !self.loops.contains(of, from))
    }
}
