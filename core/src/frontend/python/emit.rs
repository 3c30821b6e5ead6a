//! The IR for traps, runtime calls and Python's arithmetic. An integer is an `i64`, and whatever
//! has no `i64` for an answer traps.

use crate::ir::{
    AttrArg, AttrSet, Attribute, Block, Builder, CallSiteData, Const, ConstKind, Detail, Global,
    GlobalKind, Header, Inst, InstData, Module, Opcode, Position, Predicate, Type, TypeData, Value,
};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

pub struct PythonEmitter<'a> {
    builder: Builder<'a>,
    pub block: Block,
    /// The function's last block, once anything may trap.
    pub trap: Option<Block>,
}

impl<'a> Deref for PythonEmitter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for PythonEmitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

pub fn word(module: &mut Module, word: &str) -> AttrSet {
    let word = module.symbol(word);
    module.attr_set(&[Attribute::Named(word, AttrArg::None)])
}

impl<'a> PythonEmitter<'a> {
    pub fn new(mut builder: Builder<'a>) -> PythonEmitter<'a> {
        let name = builder.fresh_name("entry");
        let block = builder.new_block(name, None);
        builder.at(Position::End(block));
        PythonEmitter { builder, block, trap: None }
    }

    pub fn enter(&mut self, block: Block) {
        self.block = block;
        self.at(Position::End(block));
    }

    pub fn block_before(&mut self, name: &str, before: Option<Block>) -> Block {
        let name = self.fresh_name(name);
        self.new_block(name, before)
    }

    /// Leaves for `exit` if `condition` is `when`, and else goes on in a new block.
    pub fn leave_if(&mut self, condition: Value, when: bool, exit: Block, name: &str) {
        let next = self.block_before(name, self.func.next_block(self.block));
        let (if_true, if_false) = if when { (exit, next) } else { (next, exit) };
        self.branch(condition, if_true, if_false);
        self.enter(next);
    }

    pub fn trap_block(&mut self) -> Block {
        if let Some(trap) = self.trap {
            return trap;
        }
        let (block, trap) = (self.block, self.block_before("trap", None));
        self.enter(trap);
        self.runtime("llvm.trap", Type::VOID, &[]);
        self.emit(InstData::new(Opcode::Unreachable, Type::VOID), &[]);
        self.enter(block);
        *self.trap.insert(trap)
    }

    pub fn trap_if(&mut self, condition: Value, when: bool) {
        if self.known(condition).is_none_or(|known| (known != 0) == when) {
            let trap = self.trap_block();
            self.leave_if(condition, when, trap, "ok");
        }
    }

    pub fn runtime(&mut self, name: &str, ret: Type, args: &[Value]) -> Value {
        let params: Vec<_> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let header = Header::new(self.module.symbol(name), ret, &params);
        let callee = self.module.declare(header);
        self.call(ret, callee, args).into()
    }

    /// Calls a function that is declared as `(ptr, ...)`.
    pub fn variadic(&mut self, name: &str, ret: Type, args: &[Value]) -> Value {
        let header = Header::new(self.module.symbol(name), ret, &[Type::PTR]);
        let callee = self.module.declare(Header { variadic: true, ..header });
        let call = self.call(ret, callee, args);
        let params = [Type::PTR].into();
        let ty = self.module.intern_type(TypeData::Function { ret, params, variadic: true });
        if let Detail::Call(site) = self.func[call].detail {
            let data = CallSiteData { ty, ..self.module[site].clone() };
            let site = self.module.call_site(data);
            self.update(call, |data| data.detail = Detail::Call(site));
        }
        call.into()
    }

    /// Calls a function that returns a pair, and takes the pair apart.
    pub fn pair(&mut self, name: &str, types: [Type; 2], args: &[Value]) -> [Value; 2] {
        let ty = self.module.intern_type(TypeData::Struct { fields: types.into(), packed: false });
        let pair = self.runtime(name, ty, args);
        [0, 1].map(|index| {
            let indices = Detail::Indices(self.module.index_list(&[index as u32]));
            let data = InstData::new(Opcode::ExtractValue, types[index]).with_detail(indices);
            self.emit(data, &[pair]).into()
        })
    }

    /// The address of a global of this module alone, which is defined if it is new.
    pub fn global(&mut self, name: &str, kind: GlobalKind, value: Const) -> Value {
        let name = self.module.symbol(name);
        if !self.module.decls.globals.contains_key(&name) {
            let global = Global {
                kind,
                linkage: word(self.module, "internal"),
                ty: self.module[value].ty,
                value: Some(value),
                properties: AttrSet::EMPTY,
                attachments: crate::ir::Attachments::EMPTY,
                attrs: AttrSet::EMPTY,
                inferred: false,
            };
            Arc::make_mut(&mut self.module.decls).globals.insert(name, global);
        }
        self.module.constant(Type::PTR, ConstKind::Global(name)).into()
    }

    pub fn printf(&mut self, format: &str, args: &[Value]) {
        let bytes: Box<[u8]> = format.bytes().chain([0]).collect();
        let array = TypeData::Array { len: bytes.len() as u64, element: Type::I8 };
        let ty = self.module.intern_type(array);
        let text = self.module.constant(ty, ConstKind::Bytes(bytes));
        let globals = &self.module.decls.globals;
        let index = globals.values().position(|g| g.value == Some(text)).unwrap_or(globals.len());
        let format = self.global(&format!(".format.{index}"), GlobalKind::Constant, text);
        self.variadic("printf", Type::I32, &[&[format], args].concat());
    }

    pub fn number(&mut self, value: i64) -> Value {
        self.int(Type::I64, value.into())
    }

    pub fn known(&self, value: Value) -> Option<i64> {
        self.module.as_int(value.as_const()?)?.to_i64()
    }

    /// Turns an `i1` into an `i64`, and leaves all else.
    pub fn widen(&mut self, value: Value) -> Value {
        match (self.type_of(value), self.known(value)) {
            (Type::I1, Some(known)) => self.number((known != 0).into()),
            (Type::I1, None) => self.cast(Opcode::ZExt, value, Type::I64),
            _ => value,
        }
    }

    pub fn truth(&mut self, value: Value) -> Value {
        if self.type_of(value) == Type::I1 { value } else { self.test(Predicate::Ne, value, 0) }
    }

    /// Compares with a number. Guards on constants are decided here, to keep the IR short.
    pub fn test(&mut self, predicate: Predicate, value: Value, with: i64) -> Value {
        let answer = match (predicate, self.known(value)) {
            (Predicate::Eq, Some(known)) => known == with,
            (Predicate::Ne, Some(known)) => known != with,
            (Predicate::Slt, Some(known)) => known < with,
            (Predicate::Sgt, Some(known)) => known > with,
            _ => {
                let with = self.number(with);
                return self.compare(predicate, value, with);
            }
        };
        self.int(Type::I1, answer.into())
    }

    pub fn trap_on(&mut self, predicate: Predicate, value: Value, with: i64) {
        let fails = self.test(predicate, value, with);
        self.trap_if(fails, true);
    }

    pub fn choose(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match self.known(condition) {
            Some(0) => if_false,
            Some(_) => if_true,
            None => self.select(condition, if_true, if_false),
        }
    }

    /// `operation` is `add`, `sub` or `mul`. Gives the result, and whether it overflowed.
    pub fn overflowing(&mut self, operation: &str, left: Value, right: Value) -> [Value; 2] {
        let name = format!("llvm.s{operation}.with.overflow.i64");
        self.pair(&name, [Type::I64, Type::I1], &[left, right])
    }

    pub fn checked(&mut self, operation: &str, left: Value, right: Value) -> Value {
        let [result, overflowed] = self.overflowing(operation, left, right);
        self.trap_if(overflowed, true);
        result
    }

    pub fn named_phi(&mut self, name: &str, ty: Type, incoming: &[(Value, Block)]) -> Inst {
        let phi = self.phi(ty, incoming);
        self.set_name(phi, name);
        phi
    }
}
