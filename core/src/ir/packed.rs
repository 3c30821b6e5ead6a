//! A function in the form that is stored: immutable, without use lists or dead slots.
//!
//! A state shares each block that did not change with the state before it, so a trace costs what
//! its changes cost.

use super::function::{BlockNode, InstNode};
use super::{Block, Describer, Function, Gists, Header, Inst, InstData, Name, Opcode, Value};
use cranelift_entity::{EntityRef, SecondaryMap};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug, PartialEq)]
pub struct PackedFunction {
    header: Arc<Header>,
    blocks: Box<[Arc<PackedBlock>]>,
    // Where new ids and numbers start, so that later states reuse none.
    inst_bound: u32,
    block_bound: u32,
    next_number: u32,
    /// Set once the function has a state from another text, whose numbers mean other things.
    gists: OnceLock<Arc<Gists>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PackedBlock {
    pub id: Block,
    pub name: Name,
    pub address_taken: bool,
    insts: Box<[PackedInst]>,
    operands: Box<[Value]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct PackedInst {
    id: Inst,
    data: InstData,
    operand_count: u32,
}

impl PackedBlock {
    /// Each instruction or debug record, with its operands.
    pub fn insts(&self) -> impl ExactSizeIterator<Item = (Inst, &InstData, &[Value])> {
        let mut rest = &self.operands[..];
        self.insts.iter().map(move |inst| {
            let (operands, later) = rest.split_at(inst.operand_count as usize);
            rest = later;
            (inst.id, &inst.data, operands)
        })
    }
}

impl PackedFunction {
    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The blocks in order. Two states that hold the same `Arc` agree on that block.
    pub fn blocks(&self) -> &[Arc<PackedBlock>] {
        &self.blocks
    }

    /// How many instructions it has, debug records aside.
    pub fn inst_count(&self) -> usize {
        let insts = self.blocks.iter().flat_map(|block| &block.insts);
        insts.filter(|inst| inst.data.opcode != Opcode::Debug).count()
    }

    /// How many instructions and debug records it has.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len()).sum()
    }

    /// Whether both would print the same.
    pub fn same_text(&self, other: &PackedFunction) -> bool {
        self.header == other.header && self.blocks == other.blocks
    }

    pub fn gists(&self) -> Option<&Arc<Gists>> {
        self.gists.get()
    }

    /// Works out its gists, unless it has them.
    pub fn describe(&self, describer: &mut Describer) {
        self.gists.get_or_init(|| Arc::new(describer.function(self)));
    }

    pub fn with_gists(self, gists: Arc<Gists>) -> PackedFunction {
        PackedFunction { gists: gists.into(), ..self }
    }

    pub fn without_gists(&self) -> PackedFunction {
        PackedFunction { gists: OnceLock::new(), ..self.clone() }
    }

    pub fn unpack(&self) -> Function {
        let mut function = Function::new(self.header.clone());
        function.next_number = self.next_number;
        let dead = InstNode::detached(InstData::new(Opcode::Unreachable, super::Type::VOID));
        function.insts = vec![dead; self.inst_bound as usize].into();
        function.blocks = vec![BlockNode::default(); self.block_bound as usize].into();
        let operand_count = self.blocks.iter().map(|block| block.operands.len()).sum();
        function.operands.reserve(operand_count);
        function.links.reserve(operand_count);
        for block in &self.blocks {
            let node = &mut function.blocks[block.id];
            (node.name, node.address_taken) = (block.name, block.address_taken);
            function.place_block(block.id, None);
            for (inst, data, operands) in block.insts() {
                function.insts[inst].data = *data;
                function.append_operands(inst, operands);
                function.place_inst(inst, block.id, None);
            }
        }
        function
    }

    /// The same function under other ids. Each map must be one-to-one.
    pub fn with_ids(
        &self,
        inst_id: impl Fn(Inst) -> Inst,
        block_id: impl Fn(Block) -> Block,
    ) -> PackedFunction {
        let mut result = PackedFunction { blocks: Box::default(), ..self.without_gists() };
        let relabel = |block: &Arc<PackedBlock>| {
            let mut block = PackedBlock { id: block_id(block.id), ..PackedBlock::clone(block) };
            result.block_bound = result.block_bound.max(block.id.as_u32() + 1);
            for inst in &mut block.insts {
                inst.id = inst_id(inst.id);
                result.inst_bound = result.inst_bound.max(inst.id.as_u32() + 1);
            }
            for operand in &mut block.operands {
                match operand {
                    Value::Inst(inst) => *inst = inst_id(*inst),
                    Value::Block(target) => *target = block_id(*target),
                    Value::Arg(_) | Value::Const(_) => {}
                }
            }
            Arc::new(block)
        };
        result.blocks = self.blocks.iter().map(relabel).collect();
        result
    }

    /// Makes sure that nothing new takes an id or a number that `earlier` could have used.
    pub fn continue_from(&mut self, earlier: &PackedFunction) {
        self.inst_bound = self.inst_bound.max(earlier.inst_bound);
        self.block_bound = self.block_bound.max(earlier.block_bound);
        self.next_number = self.next_number.max(earlier.next_number);
    }
}

impl Function {
    /// The stored form, sharing what it can with an `earlier` state of this function.
    pub fn pack(&self, earlier: Option<&PackedFunction>) -> PackedFunction {
        let mut shared = SecondaryMap::<Block, Option<&Arc<PackedBlock>>>::new();
        for block in earlier.map_or(&[][..], |earlier| &earlier.blocks) {
            shared[block.id] = Some(block);
        }
        let (mut insts, mut operands) = (Vec::new(), Vec::new());
        let pack_block = |id: Block| {
            insts.clear();
            operands.clear();
            for inst in self.insts(id) {
                let operand_count = self.operands(inst).len() as u32;
                insts.push(PackedInst { id: inst, data: self[inst], operand_count });
                operands.extend_from_slice(self.operands(inst));
            }
            let BlockNode { name, address_taken, .. } = self.blocks[id];
            let is_same = |old: &&Arc<PackedBlock>| {
                (old.name, old.address_taken) == (name, address_taken)
                    && *old.operands == *operands
                    && *old.insts == *insts
            };
            shared[id].filter(is_same).cloned().unwrap_or_else(|| {
                let (insts, operands) = (insts[..].into(), operands[..].into());
                Arc::new(PackedBlock { id, name, address_taken, insts, operands })
            })
        };
        PackedFunction {
            header: self.header.clone(),
            blocks: self.blocks().map(pack_block).collect(),
            inst_bound: self.insts.next_key().index() as u32,
            block_bound: self.blocks.next_key().index() as u32,
            next_number: self.next_number,
            gists: OnceLock::new(),
        }
    }
}
