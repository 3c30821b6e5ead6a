//! The builder's edits of the control-flow graph, which keep phis in step with the edges.

use super::{
    Attachments, Block, Builder, Inst, InstData, Lineage, Opcode, Position, Type, Use, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

impl Builder<'_> {
    /// Replaces all entries of `phi`.
    pub fn set_incoming(&mut self, phi: Inst, incoming: impl IntoIterator<Item = (Value, Block)>) {
        let pairs = incoming.into_iter().flat_map(|(value, from)| [value, from.into()]);
        self.set_operands(phi, &pairs.collect::<SmallVec<[Value; 8]>>());
    }

    /// Keeps those entries of the phis of `block` that pass `keep`, which is told the phi and the
    /// entry's block.
    pub fn retain_incoming(&mut self, block: Block, mut keep: impl FnMut(Inst, Block) -> bool) {
        for phi in self.func.phis(block).collect::<SmallVec<[Inst; 8]>>() {
            let kept: Vec<_> =
                self.func.incoming(phi).filter(|&(_, from)| keep(phi, from)).collect();
            if kept.len() * 2 != self.func.operands(phi).len() {
                self.set_incoming(phi, kept);
            }
        }
    }

    /// Turns the terminator of each block into a jump to its target, one of its successors, or with
    /// no target into `unreachable`. The phis behind the dropped edges lose their entries, each in
    /// one sweep for all of `cuts`.
    pub fn cut_edges(&mut self, cuts: &[(Block, Option<Block>)]) {
        let targets: FxHashMap<Block, Option<Block>> = cuts.iter().copied().collect();
        let mut seen = FxHashSet::default();
        let successors = cuts.iter().flat_map(|&(block, _)| self.func.successors(block));
        let mut kept = FxHashSet::default();
        for successor in successors.filter(|&block| seen.insert(block)).collect::<Vec<_>>() {
            self.retain_incoming(successor, |phi, from| {
                let stays = |&target| target == Some(successor) && kept.insert((phi, from));
                targets.get(&from).is_none_or(stays)
            });
        }
        cuts.iter().for_each(|&(block, target)| self.reduce_terminator(block, target));
    }

    /// Like [`Builder::cut_edges`], for a caller that rewrites the phis itself.
    pub(crate) fn reduce_terminator(&mut self, block: Block, target: Option<Block>) {
        let terminator = self.func.terminator(block).expect("the block has a terminator");
        // Branch weights describe the old edges; a loop's properties still hold.
        let mut attachments = self.module[self.func[terminator].attachments].to_vec();
        attachments.retain(|&(kind, _)| target.is_some() && &self.module[kind] == "llvm.loop");
        let attachments: Attachments = self.module.attachments(&attachments);
        let opcode = if target.is_some() { Opcode::Br } else { Opcode::Unreachable };
        self.update(terminator, |data| {
            let location = data.location;
            *data = InstData { location, attachments, ..InstData::new(opcode, Type::VOID) };
        });
        self.set_operands(terminator, target.map(Value::from).as_slice());
    }

    /// Removes blocks that only each other branch to.
    pub fn remove_blocks(&mut self, blocks: &[Block]) {
        let doomed: FxHashSet<Block> = blocks.iter().copied().collect();
        let mut seen = doomed.clone();
        let successors = blocks.iter().flat_map(|&block| self.func.successors(block));
        for survivor in successors.filter(|&block| seen.insert(block)).collect::<Vec<_>>() {
            self.retain_incoming(survivor, |_, from| !doomed.contains(&from));
        }
        for &block in blocks {
            while let Some(inst) = self.func.last_inst(block) {
                self.unlink(inst);
            }
            self.edit().unplace_block(block);
        }
    }

    /// Appends `block` to `into`, which is its only predecessor and only jumps to it.
    pub fn merge_block(&mut self, block: Block, into: Block) {
        while let Some(phi) = { self.func.phis(block).next() } {
            self.replace(phi, self.func.operands(phi)[0]);
        }
        self.unlink(self.func.terminator(into).expect("the block has a terminator"));
        while let Some(inst) = { self.func.insts(block).next() } {
            self.func.unplace_inst(inst);
            self.func.place_inst(inst, into, None);
        }
        self.redirect_uses(block.into(), into.into());
        self.func.unplace_block(block);
        self.record(Lineage::MergedInto { block, into });
    }

    /// Gives `phi` an entry for a new edge.
    pub fn add_incoming(&mut self, phi: Inst, value: Value, from: Block) {
        let entries: Vec<_> = self.func.incoming(phi).chain([(value, from)]).collect();
        self.set_incoming(phi, entries);
    }

    /// Leads all edges from `sources` to `block` through `middle`, which is new and empty.
    pub fn gather_edges(&mut self, sources: &[Block], block: Block, middle: Block) {
        let sources: FxHashSet<Block> = sources.iter().copied().collect();
        let func = &*self.func;
        let is_gathered = |edge: &Use| {
            func[edge.user].opcode.is_terminator() && sources.contains(&func.block_of_use(*edge))
        };
        for edge in func.uses(block).filter(is_gathered).collect::<Vec<_>>() {
            self.set_operand(edge, middle);
        }
        self.at(Position::End(middle)).set_location(None);
        for phi in self.func.phis(block).collect::<Vec<_>>() {
            let (moved, kept): (Vec<_>, Vec<_>) =
                self.func.incoming(phi).partition(|(_, from)| sources.contains(from));
            let mut value = moved[0].0;
            if moved.iter().any(|&(other, _)| other != value) {
                let merged = self.emit_clone(phi);
                self.set_incoming(merged, moved);
                value = merged.into();
            }
            self.set_incoming(phi, kept.into_iter().chain([(value, middle)]));
        }
        self.jump(block);
    }

    /// Puts a new block on the edge that `edge`, an operand of a terminator, stands for.
    pub fn split_edge(&mut self, edge: Use) -> Block {
        self.split_edges(&[edge])[0]
    }

    /// Splits each of `edges`, with one sweep of each phi for all of them.
    pub(crate) fn split_edges(&mut self, edges: &[Use]) -> Vec<Block> {
        let (mut middles, mut targets) = (Vec::new(), Vec::new());
        let mut on_edge = FxHashMap::<(Block, Block), Vec<Block>>::default();
        for &edge in edges {
            let from = self.func.block_of(edge.user).expect("the edge is in the function");
            let to = self.func.operands(edge.user)[edge.index]
                .as_block()
                .expect("an edge names a block");
            let name = self.name_like(self.func.block_name(from));
            let middle = self.new_block(name, self.func.next_block(from));
            let location = self.func[edge.user].location;
            self.scoped(Position::End(middle), |builder| {
                builder.set_location(location);
                builder.jump(to)
            });
            self.set_operand(edge, middle);
            on_edge.entry((from, to)).or_default().push(middle);
            middles.push(middle);
            targets.push(to);
        }
        targets.sort_unstable();
        targets.dedup();
        for to in targets {
            for user in self.func.phis(to).collect::<Vec<_>>() {
                // Parallel edges have an entry each, and each takes the next of the new blocks.
                let mut unused = FxHashMap::default();
                for (entry, (_, from)) in
                    self.func.incoming(user).collect::<Vec<_>>().into_iter().enumerate()
                {
                    let Some(new) = on_edge.get(&(from, to)) else { continue };
                    if let Some(&middle) = unused.entry(from).or_insert_with(|| new.iter()).next() {
                        self.set_operand(Use { user, index: 2 * entry + 1 }, middle);
                    }
                }
            }
        }
        middles
    }
}
