//! The one way to edit a function. It keeps uses and phis right, stamps source locations, and
//! records what became of what.

use super::names::shortened;
use super::{
    Access, AttrSet, Block, CallSiteData, Const, Detail, Function, Inst, InstData, Metadata,
    Module, Name, Opcode, Predicate, Type, TypeData, Use, Value, spell, unescape,
};
use smallvec::SmallVec;

/// Where the builder puts what it emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Inst),
    After(Inst),
    /// Ahead of everything in the block, phis too.
    Start(Block),
    /// Behind the block's phis and its exception pad, if it has one.
    AfterPhis(Block),
    End(Block),
}

/// What an edit did to a value or a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lineage {
    ReplacedBy { old: Value, new: Value },
    MergedInto { block: Block, into: Block },
    ClonedFrom { clone: Value, original: Value },
}

/// Edits one function of a module.
pub struct Builder<'a> {
    pub func: &'a mut Function,
    pub module: &'a mut Module,
    /// The block to emit into, and the instruction to emit before.
    cursor: Option<(Block, Option<Inst>)>,
    location: Option<Metadata>,
}

impl<'a> Builder<'a> {
    pub fn new(func: &'a mut Function, module: &'a mut Module) -> Builder<'a> {
        Builder { func, module, cursor: None, location: None }
    }

    /// Moves the builder. Beside an instruction it takes that one's source location.
    pub fn at(&mut self, position: Position) -> &mut Self {
        let func = &*self.func;
        let block_of = |inst| func.block_of(inst).expect("the position is in the function");
        let is_leading = |&inst: &Inst| {
            let opcode = func[inst].opcode;
            opcode == Opcode::Phi || (opcode.is_pad() && !opcode.is_terminator())
        };
        self.cursor = Some(match position {
            Position::Before(inst) => (block_of(inst), Some(inst)),
            Position::After(inst) => (block_of(inst), func.next_inst(inst)),
            Position::Start(block) => (block, func.insts(block).next()),
            Position::AfterPhis(block) => (block, func.insts(block).find(|i| !is_leading(i))),
            Position::End(block) => (block, None),
        });
        if let Position::Before(inst) | Position::After(inst) = position {
            self.location = func[inst].location;
        }
        self
    }

    /// Runs `build` at `position`, and comes back.
    pub fn scoped<T>(&mut self, position: Position, build: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.cursor, self.location);
        let result = build(self.at(position));
        (self.cursor, self.location) = saved;
        result
    }

    /// Sets the source location of what is emitted from now on.
    pub fn set_location(&mut self, location: Option<Metadata>) {
        self.location = location;
    }

    /// A name that the function does not have yet: `base`, or else `base.0`, `base.1` and so on.
    pub fn fresh_name(&mut self, base: &str) -> Name {
        let base = self.module.symbol(&spell(base.as_bytes()));
        self.name_like(Name::Text(base))
    }

    /// A new name for something that stems from the value or block called `origin`.
    pub fn name_like(&mut self, origin: Name) -> Name {
        let Name::Text(base) = origin else { return self.func.fresh_number() };
        let short = shortened(self.module.unquoted(base));
        let base = short.map_or(base, |short| self.module.symbol(&short));
        let func = &mut *self.func;
        if func.suffixes.is_empty() {
            let names = (func.header.params.iter().map(|param| param.name))
                .chain(func.blocks.values().map(|block| block.name))
                .chain(func.insts.values().map(|inst| inst.data.name));
            let texts = names.filter_map(|n| if let Name::Text(t) = n { Some(t) } else { None });
            func.suffixes.reserve(func.insts.len() / 2);
            func.suffixes.extend(texts.map(|text| (text, 0)));
        }
        let mut candidate = base;
        while func.suffixes.contains_key(&candidate) {
            let suffix = func.suffixes.entry(base).or_default();
            let text = format!("{}.{suffix}", self.module.unquoted(base));
            *suffix += 1;
            let is_bare = self.module[base].starts_with(|c: char| c.is_ascii_alphabetic());
            candidate = self.module.symbol(&if is_bare { text } else { spell(&unescape(&text)) });
        }
        func.suffixes.insert(candidate, 0);
        Name::Text(candidate)
    }

    /// Makes an empty block before `before`, or at the end. The first block is the entry.
    pub fn new_block(&mut self, name: Name, before: Option<Block>) -> Block {
        for index in 0..if self.func.is_declaration() { self.func.header.params.len() } else { 0 } {
            if self.func.header.params[index].name == Name::None {
                let number = self.func.fresh_number();
                self.func.rename(Value::Arg(index as u32), number);
            }
        }
        let name = if name == Name::None { self.func.fresh_number() } else { name };
        self.edit().push_block(name, before)
    }

    /// Makes `block` the last of the function, so that a front end can branch to it beforehand.
    pub(crate) fn move_block_to_end(&mut self, block: Block) {
        self.edit().unplace_block(block);
        self.func.place_block(block, None);
    }

    /// Emits any instruction. A result without a name gets a number.
    pub fn emit(&mut self, mut data: InstData, operands: &[Value]) -> Inst {
        let (block, before) = self.cursor.expect("the builder has a position");
        if data.ty != Type::VOID && data.name == Name::None {
            data.name = self.func.fresh_number();
        }
        data.location = data.location.or(self.location);
        self.edit().push_inst(data, operands, block, before)
    }

    /// Emits a copy of `original`, with the same operands and a name of its own.
    pub fn emit_clone(&mut self, original: Inst) -> Inst {
        let mut data = self.func[original];
        if data.ty != Type::VOID {
            data.name = self.name_like(data.name);
        }
        let operands = SmallVec::<[Value; 4]>::from_slice(self.func.operands(original));
        let clone = self.emit(data, &operands);
        self.record(Lineage::ClonedFrom { clone: clone.into(), original: original.into() });
        clone
    }

    /// Gives `value` the name `base`, or one like it if that is taken.
    pub fn set_name(&mut self, value: impl Into<Value>, base: &str) {
        let name = self.fresh_name(base);
        self.edit().rename(value.into(), name);
    }

    /// Changes anything of `inst` but its operands.
    pub fn update(&mut self, inst: Inst, change: impl FnOnce(&mut InstData)) {
        change(&mut self.edit().insts[inst].data);
    }

    pub fn set_operand(&mut self, used: Use, value: impl Into<Value>) {
        self.edit().assign_operand(used.user, used.index, value.into());
    }

    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.edit().assign_operands(inst, operands);
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        if old != new {
            self.redirect_uses(old, new);
            self.record(Lineage::ReplacedBy { old, new });
        }
    }

    /// Replaces the uses of `inst` and removes it.
    pub fn replace(&mut self, inst: Inst, new: impl Into<Value>) {
        self.replace_uses(inst, new);
        self.unlink(inst);
    }

    /// Removes `inst`. What still uses it, as debug records and dead code may, gets poison.
    pub fn unlink(&mut self, inst: Inst) {
        self.step_off(inst);
        self.edit().assign_operands(inst, &[]);
        self.func.unplace_inst(inst);
        if self.func.all_uses(inst).next().is_some() {
            let ty = self.func[inst].ty;
            let gone =
                if ty == Type::TOKEN { self.module.zero(ty) } else { self.module.poison(ty) };
            self.redirect_uses(inst.into(), gone.into());
        }
    }

    /// Moves `inst` to the builder's position.
    pub fn move_here(&mut self, inst: Inst) {
        self.step_off(inst);
        let (block, before) = self.cursor.expect("the builder has a position");
        self.edit().unplace_inst(inst);
        self.func.place_inst(inst, block, before);
    }

    /// Keeps the position valid when `inst` leaves its place.
    fn step_off(&mut self, inst: Inst) {
        if let Some((_, before)) = self.cursor.as_mut().filter(|(_, at)| *at == Some(inst)) {
            *before = self.func.next_inst(inst);
        }
    }

    pub(super) fn redirect_uses(&mut self, old: Value, new: Value) {
        while let Some(used) = { self.func.all_uses(old).next() } {
            self.set_operand(used, new);
        }
    }

    pub(super) fn edit(&mut self) -> &mut Function {
        self.func.edited = true;
        self.func
    }

    pub(super) fn record(&mut self, lineage: Lineage) {
        self.edit().lineage.push(lineage);
    }
}

/// Shorthands for the common instructions.
impl Builder<'_> {
    pub fn type_of(&self, value: Value) -> Type {
        self.func.type_of(value, self.module)
    }

    pub fn int(&mut self, ty: Type, value: i128) -> Value {
        self.module.int(ty, value).into()
    }

    pub fn binary(&mut self, opcode: Opcode, left: Value, right: Value) -> Value {
        self.emit(InstData::new(opcode, self.type_of(left)), &[left, right]).into()
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let operand = self.type_of(left);
        let is_float = self.module.float_kind(operand).is_some();
        let ty = self.module.shaped_like(operand, Type::I1);
        let data = InstData::new(if is_float { Opcode::FCmp } else { Opcode::ICmp }, ty);
        self.emit(data.with_detail(Detail::Predicate(predicate)), &[left, right]).into()
    }

    pub fn cast(&mut self, opcode: Opcode, value: Value, to: Type) -> Value {
        self.emit(InstData::new(opcode, to), &[value]).into()
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let data = InstData::new(Opcode::Select, self.type_of(if_true));
        self.emit(data, &[condition, if_true, if_false]).into()
    }

    pub fn alloca(&mut self, ty: Type) -> Value {
        let space = self.module.decls.data_layout.alloca_space;
        let data = InstData::new(Opcode::Alloca, self.module.intern_type(TypeData::Ptr(space)));
        self.emit(data.with_detail(Detail::Alloca { ty, align: None }), &[]).into()
    }

    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        let data = InstData::new(Opcode::Load, ty).with_detail(Detail::Access(Access::default()));
        self.emit(data, &[address]).into()
    }

    pub fn store(&mut self, value: Value, address: Value) -> Inst {
        let data = InstData::new(Opcode::Store, Type::VOID);
        self.emit(data.with_detail(Detail::Access(Access::default())), &[value, address])
    }

    /// Calls `callee` as a function from the arguments' types to `ret`.
    pub fn call(&mut self, ret: Type, callee: Const, args: &[Value]) -> Inst {
        let params = args.iter().map(|&arg| self.type_of(arg)).collect();
        let ty = self.module.intern_type(TypeData::Function { ret, params, variadic: false });
        self.call_as(ty, callee, args)
    }

    /// Calls `callee` as a function of type `ty`, which may be variadic.
    pub(crate) fn call_as(&mut self, ty: Type, callee: Const, args: &[Value]) -> Inst {
        let (ret, ..) = self.module.signature(ty).expect("a call has a function type");
        let site = self.module.call_site(CallSiteData {
            ty,
            convention: AttrSet::EMPTY,
            ret_attrs: AttrSet::EMPTY,
            arg_attrs: vec![AttrSet::EMPTY; args.len()].into(),
            attrs: AttrSet::EMPTY,
            bundles: Box::default(),
            forwards_varargs: false,
        });
        let operands = [&[callee.into()], args].concat();
        self.emit(InstData::new(Opcode::Call, ret).with_detail(Detail::Call(site)), &operands)
    }

    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Inst {
        let phi = self.emit(InstData::new(Opcode::Phi, ty), &[]);
        self.set_incoming(phi, incoming.iter().copied());
        phi
    }

    pub fn jump(&mut self, target: Block) -> Inst {
        self.emit(InstData::new(Opcode::Br, Type::VOID), &[target.into()])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        let operands = [condition, if_true.into(), if_false.into()];
        self.emit(InstData::new(Opcode::Br, Type::VOID), &operands)
    }

    pub fn ret(&mut self, value: Option<Value>) -> Inst {
        self.emit(InstData::new(Opcode::Ret, Type::VOID), value.as_slice())
    }
}
