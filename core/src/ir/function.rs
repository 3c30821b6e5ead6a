//! A function in the form that is read and edited: arenas, layout lists and use lists.
//!
//! The operands of all instructions share one array. Each slot of it is also a node in the doubly
//! linked list of its value's uses, so every edit takes constant time.

use super::{
    Attachments, AttrSet, Const, InstData, Lineage, Name, NameMap, Opcode, Pool, Symbol, Type,
};
use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use std::iter::successors;
use std::ops::{Index, Range};
use std::sync::Arc;

super::id! {
    /// An instruction, and the value that it makes. Never reused within a trace.
    Inst
}

super::id! {
    /// A basic block. Never reused within a trace.
    Block
}

super::id! {
    /// A place in the array of operands.
    Slot
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Inst(Inst),
    /// The parameter with this index.
    Arg(u32),
    Const(Const),
    Block(Block),
}

macro_rules! value_of {
    ($($kind:ident $getter:ident),*) => {$(
        impl From<$kind> for Value {
            fn from(id: $kind) -> Value {
                Value::$kind(id)
            }
        }

        impl Value {
            pub fn $getter(self) -> Option<$kind> {
                if let Value::$kind(id) = self { Some(id) } else { None }
            }
        }
    )*};
}
value_of!(Inst as_inst, Const as_const, Block as_block);

/// A line of a function, which a remark or a finding may point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LineId {
    Header,
    Block(Block),
    Inst(Inst),
}

/// Operand number `index` of `user`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub user: Inst,
    pub index: usize,
}

/// Everything on a function's `define` or `declare` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub name: Symbol,
    pub ret: Type,
    pub params: Vec<Param>,
    pub variadic: bool,
    /// Linkage, visibility and calling convention.
    pub linkage: AttrSet,
    pub ret_attrs: AttrSet,
    /// All that follows the parameters.
    pub attrs: AttrSet,
    pub attachments: Attachments,
    /// The text only called this function; the reader made up the declaration.
    pub inferred: bool,
}

impl Header {
    pub fn new(name: Symbol, ret: Type, params: &[Type]) -> Header {
        let param = |&ty: &Type| Param { ty, attrs: AttrSet::EMPTY, name: Name::None };
        Header {
            name,
            ret,
            params: params.iter().map(param).collect(),
            variadic: false,
            linkage: AttrSet::EMPTY,
            ret_attrs: AttrSet::EMPTY,
            attrs: AttrSet::EMPTY,
            attachments: Attachments::EMPTY,
            inferred: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub ty: Type,
    pub attrs: AttrSet,
    pub name: Name,
}

/// A function, with a body unless it is a declaration. Edit it through a [`Builder`](super::Builder).
#[derive(Clone, Debug)]
pub struct Function {
    pub(super) header: Arc<Header>,
    pub(super) insts: PrimaryMap<Inst, InstNode>,
    pub(super) blocks: PrimaryMap<Block, BlockNode>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    pub(super) operands: Vec<Value>,
    pub(super) links: PrimaryMap<Slot, UseLink>,
    pub(super) arg_uses: Vec<PackedOption<Slot>>,
    /// No value or block of this function has had this number, or a higher one.
    pub(super) next_number: u32,
    /// Each name in use, and the next suffix to try after it. Filled when a name is first made.
    pub(super) suffixes: NameMap<Symbol, u32>,
    pub(super) lineage: Vec<Lineage>,
    pub(super) edited: bool,
}

#[derive(Clone, Debug)]
pub(super) struct InstNode {
    pub data: InstData,
    pub operands: Range<u32>,
    pub block: PackedOption<Block>,
    pub prev: PackedOption<Inst>,
    pub next: PackedOption<Inst>,
    pub first_use: PackedOption<Slot>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct BlockNode {
    pub name: Name,
    pub address_taken: bool,
    pub placed: bool,
    pub prev: PackedOption<Block>,
    pub next: PackedOption<Block>,
    pub first: PackedOption<Inst>,
    pub last: PackedOption<Inst>,
    pub first_use: PackedOption<Slot>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct UseLink {
    pub user: Inst,
    pub prev: PackedOption<Slot>,
    pub next: PackedOption<Slot>,
}

impl Index<Inst> for Function {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst].data
    }
}

impl Function {
    /// A function without blocks.
    pub fn new(header: impl Into<Arc<Header>>) -> Function {
        let header = header.into();
        let mut function = Function {
            arg_uses: vec![None.into(); header.params.len()],
            header: header.clone(),
            insts: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            first_block: None.into(),
            last_block: None.into(),
            operands: Vec::new(),
            links: PrimaryMap::new(),
            next_number: 0,
            suffixes: NameMap::default(),
            lineage: Vec::new(),
            edited: false,
        };
        header.params.iter().for_each(|param| function.reserve_number(param.name));
        function
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn name(&self) -> Symbol {
        self.header.name
    }

    pub fn is_declaration(&self) -> bool {
        self.first_block.is_none()
    }

    /// One more than the highest index of an instruction, removed ones included.
    pub fn inst_bound(&self) -> usize {
        self.insts.len()
    }

    /// One more than the highest index of a block, removed ones included.
    pub fn block_bound(&self) -> usize {
        self.blocks.len()
    }

    pub fn entry(&self) -> Option<Block> {
        self.first_block.expand()
    }

    /// The blocks, in the order of the text.
    pub fn blocks(&self) -> impl Iterator<Item = Block> + '_ {
        successors(self.entry(), |&block| self.next_block(block))
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks.get(block).is_some_and(|node| node.placed)
    }

    pub fn block_name(&self, block: Block) -> Name {
        self.blocks[block].name
    }

    /// Whether a `blockaddress` names the block, which then must stay.
    pub fn is_address_taken(&self, block: Block) -> bool {
        self.blocks[block].address_taken
    }

    /// The block's instructions and debug records.
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        successors(self.blocks[block].first.expand(), |&inst| self.next_inst(inst))
    }

    /// The block's instructions without debug records. Passes decide on these alone.
    pub fn code(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.insts(block).filter(|&inst| self[inst].opcode != Opcode::Debug)
    }

    /// Every block's instructions, without debug records.
    pub fn all_code(&self) -> impl Iterator<Item = Inst> + '_ {
        self.blocks().flat_map(|block| self.code(block))
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.code(block).take_while(|&inst| self[inst].opcode == Opcode::Phi)
    }

    pub fn first_non_phi(&self, block: Block) -> Option<Inst> {
        self.code(block).find(|&inst| self[inst].opcode != Opcode::Phi)
    }

    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next.expand()
    }

    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].prev.expand()
    }

    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.last_inst(block).filter(|&inst| self[inst].opcode.is_terminator())
    }

    /// The block that holds `inst`; none if this state of the function does not have it.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts.get(inst)?.block.expand()
    }

    /// The block in which an operand is read. A phi reads an entry at the end of the entry's block.
    pub fn block_of_use(&self, used: Use) -> Block {
        let block = match self[used.user].opcode {
            Opcode::Phi => self.operands(used.user)[used.index | 1].as_block(),
            _ => self.block_of(used.user),
        };
        block.expect("a use is in a block")
    }

    #[inline]
    pub fn has_inst(&self, inst: Inst) -> bool {
        self.block_of(inst).is_some()
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        let range = &self.insts[inst].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    /// A phi's entries.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + '_ {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    /// One block for each edge that leaves `block`, in the order of the text.
    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let operands = self.terminator(block).map_or(&[][..], |inst| self.operands(inst));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// The value that a conditional `br` or a `switch` decides on.
    pub fn condition(&self, terminator: Inst) -> Option<Value> {
        let decides = matches!(self[terminator].opcode, Opcode::Br | Opcode::Switch);
        self.operands(terminator)
            .first()
            .copied()
            .filter(|first| decides && first.as_block().is_none())
    }

    /// Where a conditional `br` or a `switch` goes if its condition is `known`, an integer.
    pub fn target_for(&self, terminator: Inst, known: Const, pool: &Pool) -> Option<Block> {
        let is_zero = pool.as_int(known)?.is_zero();
        let operands = self.operands(terminator);
        if self[terminator].opcode == Opcode::Br {
            return operands[1 + usize::from(is_zero)].as_block();
        }
        let case = operands[2..].chunks_exact(2).find(|case| case[0] == known.into());
        case.map_or(operands[1], |case| case[1]).as_block()
    }

    /// One block for each edge that enters `block`, in no useful order.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let branches = self.uses(block).filter(|used| self[used.user].opcode.is_terminator());
        branches.filter_map(|used| self.block_of(used.user))
    }

    /// The uses of `value` by instructions. Those of a constant are not tracked.
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> + '_ {
        self.all_uses(value).filter(|used| self[used.user].opcode != Opcode::Debug)
    }

    /// The uses of `value`, by debug records too.
    pub fn all_uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> + '_ {
        let first = match value.into() {
            Value::Inst(inst) => self.insts[inst].first_use.expand(),
            Value::Block(block) => self.blocks[block].first_use.expand(),
            Value::Arg(index) => self.arg_uses[index as usize].expand(),
            Value::Const(_) => None,
        };
        successors(first, |&slot| self.links[slot].next.expand()).map(|slot| {
            let user = self.links[slot].user;
            Use { user, index: (slot.as_u32() - self.insts[user].operands.start) as usize }
        })
    }

    pub fn is_used(&self, value: impl Into<Value>) -> bool {
        self.uses(value).next().is_some()
    }

    /// The instruction that makes `value`, with its operands.
    pub fn definition(&self, value: Value) -> Option<(&InstData, &[Value])> {
        value.as_inst().map(|inst| (&self[inst], self.operands(inst)))
    }

    #[inline]
    pub fn type_of(&self, value: Value, pool: &Pool) -> Type {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Arg(index) => self.header.params[index as usize].ty,
            Value::Const(constant) => pool[constant].ty,
            Value::Block(_) => Type::LABEL,
        }
    }

    #[inline]
    pub fn name_of(&self, value: Value) -> Name {
        match value {
            Value::Inst(inst) => self[inst].name,
            Value::Arg(index) => self.header.params[index as usize].name,
            Value::Block(block) => self.block_name(block),
            Value::Const(_) => Name::None,
        }
    }

    /// What the edits so far did, if there were any. Starts a new record.
    pub fn take_edits(&mut self) -> Option<Vec<Lineage>> {
        std::mem::take(&mut self.edited).then(|| std::mem::take(&mut self.lineage))
    }
}
