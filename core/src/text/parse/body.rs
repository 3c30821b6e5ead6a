//! A function's blocks, and the names of its values.

use super::recover::Line;
use super::{FunctionSpans, Parse, Parser, Reported};
use crate::ir::{
    Block, ConstKind, Detail, Function, Header, Inst, Metadata, Name, Opcode, Type, TypeData, Value,
};
use crate::text::Token;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::ops::Range;

/// A function while it is read.
pub(super) struct Body {
    func: Function,
    /// The operands of the instruction that is being read, and their types.
    pub operands: SmallVec<[Value; 8]>,
    pub types: SmallVec<[Type; 8]>,
    /// What the text defines by name or number.
    named: FxHashMap<Name, Value>,
    /// What the text leaves unnamed, by the number that LLVM gives it. A value that the text
    /// numbers the same, as students' compilers do, takes precedence.
    unnamed: Vec<(u32, Value)>,
    next_number: u32,
    /// Uses of names that are not defined yet.
    pending: Vec<Pending>,
    /// The names of instructions that had an error, whose uses should not be errors too.
    failed: FxHashSet<Name>,
    /// Each `extractvalue` whose type only a use can tell, and the struct that it reads.
    untold: Vec<(Inst, Type)>,
}

struct Pending {
    user: Inst,
    index: usize,
    name: Name,
    ty: Type,
    span: Range<usize>,
}

impl Body {
    pub fn is_variadic(&self) -> bool {
        self.func.header().variadic
    }

    /// Takes constants out of the instruction that is being read.
    pub fn remove_operands(&mut self, range: Range<usize>) {
        let user = Inst::from_u32(self.func.inst_bound() as u32);
        for pending in self.pending.iter_mut().rev().take_while(|pending| pending.user == user) {
            pending.index -= if pending.index >= range.end { range.len() } else { 0 };
        }
        self.operands.drain(range.clone());
        self.types.drain(range);
    }

    pub fn push(&mut self, value: impl Into<Value>, ty: Type) {
        self.operands.push(value.into());
        self.types.push(ty);
    }
}

impl Parser<'_> {
    pub(super) fn body(
        &mut self,
        header: Header,
        params: &[Range<usize>],
        spans: &mut FunctionSpans,
    ) -> Parse<Function> {
        let errors = self.errors;
        let mut body = Body {
            func: Function::new(header),
            operands: SmallVec::new(),
            types: SmallVec::new(),
            named: FxHashMap::default(),
            unnamed: Vec::new(),
            next_number: 0,
            pending: Vec::new(),
            failed: FxHashSet::default(),
            untold: Vec::new(),
        };
        for (index, span) in params.iter().enumerate() {
            let value = Value::Arg(index as u32);
            let name = body.func.name_of(value);
            self.define(&mut body, name, value, span.clone());
        }
        self.expect(Token::OpenBrace, "an attribute or `{`")?;
        let mut current = None;
        while !self.eat(Token::CloseBrace) {
            let start = self.span.start;
            if self.token == Token::End
                || matches!(self.word(), "define" | "declare" | "attributes")
            {
                let header = spans.header.start as usize..spans.header.end as usize;
                self.error(header, "this function has no closing `}`");
                break;
            }
            if self.statement(&mut body, &mut current, spans).is_err() {
                self.recover_in_body(start);
                if self.token != Token::End && self.line_kind() == Line::Entity {
                    break;
                }
            }
        }
        if body.func.is_declaration() && self.errors == errors {
            self.error(
                self.last_end - 1..self.last_end,
                "a function needs a block, with at least a `ret` in it",
            );
        }
        if !body.untold.is_empty() {
            self.settle_untold_types(&mut body);
        }
        self.resolve_names(&mut body);
        Ok(body.func)
    }

    /// Reads a label or an instruction.
    fn statement(
        &mut self,
        body: &mut Body,
        current: &mut Option<Block>,
        spans: &mut FunctionSpans,
    ) -> Parse<()> {
        let span = self.span.clone();
        if self.word() == "uselistorder" {
            return self.use_list_order();
        }
        let is_label = self.token == Token::Label;
        // An instruction after a terminator starts a block too.
        let block =
            match current.filter(|&block| !is_label && body.func.terminator(block).is_none()) {
                Some(block) => block,
                None => {
                    let name = if is_label { self.local_name()? } else { Name::None };
                    let block = body.func.push_block(name, None);
                    self.define(body, name, block.into(), span.clone());
                    spans.blocks.push(span.start as u32..span.end as u32);
                    *current.insert(block)
                }
            };
        if is_label {
            return Ok(());
        }
        let name = if self.token == Token::Local { self.local_name()? } else { Name::None };
        let pending = body.pending.len();
        body.operands.clear();
        body.types.clear();
        let has_equals = span.start == self.span.start || self.expect(Token::Equals, "`=`").is_ok();
        let Some(mut data) = has_equals.then(|| self.instruction(body).ok()).flatten() else {
            body.failed.insert(name);
            body.pending.truncate(pending);
            return Err(Reported);
        };
        if data.ty != Type::VOID || name == Name::None {
            data.name = name;
        } else if data.opcode == Opcode::Call {
            self.warn("named void", span.clone(), |_| {
                "a `void` call has no result, so LLVM allows it no name; the name is dropped".into()
            });
        } else {
            self.error(span.clone(), "this instruction has no result, so it cannot have a name");
        }
        let inst = body.func.push_inst(data, &body.operands, block, None);
        if data.opcode == Opcode::ExtractValue && data.ty == self.untold_type() {
            body.untold.push((inst, body.types[0]));
        }
        spans.insts.push(span.start as u32..self.last_end as u32);
        if data.ty != Type::VOID {
            self.define(body, name, inst.into(), span);
        }
        Ok(())
    }

    fn define(&mut self, body: &mut Body, name: Name, value: Value, span: Range<usize>) {
        if name == Name::None {
            body.unnamed.push((body.next_number, value));
            body.next_number += 1;
            return;
        }
        if body.named.insert(name, value).is_some() {
            let written = self.text[span.clone()].trim_end_matches(':');
            let message = format!(
                "`{written}` is defined twice: each value and block needs a name of its own"
            );
            return self.error(span, message);
        }
        if let Name::Number(number) = name {
            let due = body.next_number;
            if number != due && body.failed.is_empty() {
                self.warn("numbering", span, |_| {
                    format!("LLVM expects the number {due} here; values are renumbered when the IR is printed")
                });
            }
            body.next_number = due.max(number + 1);
        }
    }

    /// Reads a value of type `ty` as the next operand.
    pub(super) fn operand(&mut self, body: &mut Body, ty: Type) -> Parse<()> {
        if ty == Type::METADATA && self.token != Token::Local {
            return self.metadata_operand(body);
        }
        if self.token != Token::Local {
            let constant = self.constant(ty)?;
            body.push(constant, ty);
            return Ok(());
        }
        if self.lexer.remainder().trim_start_matches(' ').starts_with('=') {
            // This name starts the next instruction.
            return self.expected("a value");
        }
        let span = self.span.clone();
        let name = self.local_name()?;
        let value = match body.named.get(&name) {
            Some(&value) if body.func.type_of(value, &self.pool) == ty => value,
            _ => {
                let user = Inst::from_u32(body.func.inst_bound() as u32);
                body.pending.push(Pending { user, index: body.operands.len(), name, ty, span });
                self.pool.poison(Type::VOID).into()
            }
        };
        body.push(value, ty);
        Ok(())
    }

    /// A local that is passed as metadata is an operand like any other.
    fn metadata_operand(&mut self, body: &mut Body) -> Parse<()> {
        let metadata = if self.at_metadata() {
            self.metadata()?
        } else {
            let ty = self.value_type()?;
            if self.token == Token::Local {
                return self.operand(body, ty);
            }
            Metadata::Value(self.constant(ty)?)
        };
        body.push(
            self.pool.constant(Type::METADATA, ConstKind::Metadata(metadata)),
            Type::METADATA,
        );
        Ok(())
    }

    /// Reads a type and a value, and gives the type.
    pub(super) fn typed_operand(&mut self, body: &mut Body) -> Parse<Type> {
        let ty = self.operand_type()?;
        let pointee = self.pointee;
        self.operand(body, ty)?;
        self.pointee = pointee;
        Ok(ty)
    }

    /// The type before an operand. A name before a comma is a value whose type was left out.
    pub(super) fn operand_type(&mut self) -> Parse<Type> {
        if self.token == Token::Local && self.peek().0 == Token::Comma {
            return self.expected("a type before the value");
        }
        self.value_type()
    }

    /// `label %name`
    pub(super) fn label(&mut self, body: &mut Body) -> Parse<()> {
        self.expect_word("label")?;
        self.block_operand(body)
    }

    pub(super) fn block_operand(&mut self, body: &mut Body) -> Parse<()> {
        if self.token == Token::Local {
            self.operand(body, Type::LABEL)
        } else {
            self.expected("a block's `%` name")
        }
    }

    /// Gives each `extractvalue` from an undefined struct the type that it is first used as.
    fn settle_untold_types(&mut self, body: &mut Body) {
        let is_field =
            |ty| !matches!(self.pool[ty], TypeData::Label | TypeData::Metadata | TypeData::Token);
        let uses = body.pending.iter().rev().filter(|used| is_field(used.ty));
        let used_as: FxHashMap<Name, Type> = uses.map(|used| (used.name, used.ty)).collect();
        let mut members = std::mem::take(&mut body.untold);
        // An unused one comes last, so that it agrees with the others.
        members.sort_by_key(|&(inst, _)| !used_as.contains_key(&body.func[inst].name));
        for (inst, aggregate) in members {
            let Detail::Indices(indices) = body.func[inst].detail else { continue };
            let &[field] = &self.pool[indices] else { continue };
            let told = used_as.get(&body.func[inst].name).copied().unwrap_or(Type::I64);
            let member = self.infer_member(aggregate, &[field], Some(told));
            body.func.retype(inst, member.unwrap_or(told));
        }
    }

    fn resolve_names(&mut self, body: &mut Body) {
        let unnamed: FxHashMap<Name, Value> =
            body.unnamed.iter().map(|&(n, value)| (Name::Number(n), value)).collect();
        for Pending { user, index, name, ty, span } in std::mem::take(&mut body.pending) {
            let candidates =
                || body.named.get(&name).into_iter().chain(unnamed.get(&name)).copied();
            let written = &self.text[span.clone()];
            let type_of = |value| body.func.type_of(value, &self.pool);
            let message =
                match (candidates().find(|&value| type_of(value) == ty), candidates().next()) {
                    (Some(value), _) => {
                        body.func.assign_operand(user, index, value);
                        continue;
                    }
                    _ if body.failed.contains(&name) => continue,
                    (_, Some(Value::Block(_))) => format!(
                        "`{written}` is a block, but a value of type `{}` is expected here",
                        self.show(ty)
                    ),
                    (_, Some(_)) if ty == Type::LABEL => {
                        format!("`{written}` is a value, but a block is expected here")
                    }
                    (_, Some(other)) => {
                        format!(
                            "`{written}` has type `{}`, but `{}` is expected here",
                            self.show(type_of(other)),
                            self.show(ty)
                        )
                    }
                    (_, None) if ty == Type::LABEL => {
                        format!("this function has no block `{written}`")
                    }
                    (_, None) => format!("`{written}` is not defined in this function"),
                };
            self.error(span, message);
        }
        body.func.reserve_number(Name::Number(body.next_number.saturating_sub(1)));
        for &(number, value) in &body.unnamed {
            let name = Name::Number(number);
            let name = if body.named.contains_key(&name) { body.func.fresh_number() } else { name };
            body.func.rename(value, name);
        }
    }
}
