//! What each operation does to the stack, and the IR that it leaves.

use super::facts::{FactKey, ValueKind};
use super::flow::{Continuation, Outcome, SimulatedFrame};
use super::opcodes::BytecodeOp;
use super::program::MAIN;
use super::stack::StackItem;
use crate::ir::{Opcode, Predicate, Type, Value};

impl<'t> SimulatedFrame<'_, 't> {
    pub fn simulate(&mut self) -> Outcome<Continuation> {
        let step = self.step;
        match step.op {
            BytecodeOp::Nothing => {}
            BytecodeOp::Constant => {
                let item = self.constant(step.detail)?;
                self.stack.push(item);
            }
            BytecodeOp::SmallInt => self.push_number(step.arg as i64, ValueKind::INT),
            BytecodeOp::Null => self.stack.push(StackItem::Null),
            BytecodeOp::AssertionError if matches!(step.detail, "" | "AssertionError") => {
                self.stack.push(StackItem::Builtin("AssertionError"));
            }
            BytecodeOp::AssertionError => return Err(step.unsupported("")),
            BytecodeOp::LoadLocal | BytecodeOp::LoadName | BytecodeOp::LoadGlobal => {
                if step.op == BytecodeOp::LoadGlobal && step.arg & 1 == 1 {
                    self.stack.push(StackItem::Null);
                }
                return self.load();
            }
            BytecodeOp::StoreLocal | BytecodeOp::StoreGlobal => self.store()?,
            BytecodeOp::Pop => _ = self.pop()?,
            BytecodeOp::Copy => self.stack.push(self.stack[self.below(step.arg.max(1))?].clone()),
            BytecodeOp::Swap => {
                let (top, other) = (self.below(1)?, self.below(step.arg.max(1))?);
                self.stack.swap(top, other);
            }
            BytecodeOp::Tuple => {
                let items = self.pop_many(step.arg)?;
                if items.iter().any(|item| matches!(item, StackItem::Tuple(_))) {
                    return Err(step.unsupported("nested tuples"));
                }
                self.stack.push(StackItem::Tuple(items));
            }
            BytecodeOp::Unpack => match self.pop()? {
                StackItem::Tuple(items) if items.len() == step.arg => {
                    self.stack.extend(items.into_iter().rev());
                }
                _ => {
                    return Err(step.error(
                        "only a tuple of as many values, written right here, can be unpacked",
                    ));
                }
            },
            BytecodeOp::Binary => self.binary()?,
            BytecodeOp::Compare => self.compare()?,
            BytecodeOp::Is => {
                if self.pop()?.kind() != ValueKind::NONE {
                    return Err(step.error("`is` can only compare with `None`: use `==`"));
                }
                let answer = self.pop_is_none(step.arg == 0)?;
                self.push(answer, ValueKind::BOOL);
            }
            BytecodeOp::Positive | BytecodeOp::Negative | BytecodeOp::Invert => {
                let (value, _) = self.pop_number()?;
                let [zero, ones] = [0, -1].map(|number| self.ir.number(number));
                let result = match step.op {
                    BytecodeOp::Negative => self.ir.checked("sub", zero, value),
                    BytecodeOp::Invert => self.ir.binary(Opcode::Xor, value, ones),
                    _ => value,
                };
                self.push(result, ValueKind::INT);
            }
            BytecodeOp::Truth | BytecodeOp::Not => {
                let mut truth = self.pop_truth()?;
                if step.op == BytecodeOp::Not {
                    let yes = self.ir.int(Type::I1, 1);
                    truth = self.ir.binary(Opcode::Xor, truth, yes);
                }
                self.push(truth, ValueKind::BOOL);
            }
            BytecodeOp::Jump => {
                let target = self.edge(step.target)?;
                self.ir.jump(target);
                return Ok(Continuation::Ends);
            }
            BytecodeOp::JumpIf(when) => {
                let condition = self.pop_truth()?;
                self.jump_if(condition, when, "next")?;
            }
            BytecodeOp::JumpOrPop(when) => {
                self.stack.push(self.stack[self.below(1)?].clone());
                let condition = self.pop_truth()?;
                self.jump_if(condition, when, "next")?;
                self.pop()?;
            }
            BytecodeOp::JumpIfNone(when) => {
                let condition = self.pop_is_none(true)?;
                self.jump_if(condition, when, "next")?;
            }
            BytecodeOp::Iterate => match self.pop()? {
                StackItem::Range(range) => self.stack.push(StackItem::Counter(range)),
                StackItem::Value(value, ValueKind::GENERATOR) => {
                    self.stack.push(StackItem::Running(value))
                }
                item => return Err(self.misfit("`for` needs a range or a generator", &item)),
            },
            BytecodeOp::Next => self.next()?,
            BytecodeOp::MakeFunction | BytecodeOp::SetAttribute => self.define()?,
            BytecodeOp::Call => return self.call(),
            BytecodeOp::Return => return self.finish(),
            BytecodeOp::Raise => return Ok(self.raise()),
            // What a generator is sent is always `None`.
            BytecodeOp::StartGenerator => self.push_number(0, ValueKind::NONE),
            BytecodeOp::Yield => match self.pop()? {
                StackItem::Value(value, ValueKind::INT) if self.program.generators[self.code] => {
                    self.ir.runtime("irstep.yield", Type::VOID, &[value]);
                    self.push_number(0, ValueKind::NONE);
                }
                item => return Err(self.misfit("`yield` needs a generator and an integer", &item)),
            },
            BytecodeOp::Unsupported(purpose) => return Err(step.unsupported(purpose)),
        }
        Ok(Continuation::Continues)
    }

    pub fn misfit(&self, need: &str, item: &StackItem) -> crate::text::Diagnostic {
        self.step.error(format!("{need}, but gets {}", item.describe()))
    }

    /// The index of the lowest of the top `count` items.
    fn below(&self, count: usize) -> Outcome<usize> {
        let message = "this takes more from the stack than is on it";
        self.stack.len().checked_sub(count).ok_or_else(|| self.step.error(message))
    }

    pub fn pop_many(&mut self, count: usize) -> Outcome<Vec<StackItem<'t>>> {
        Ok(self.stack.split_off(self.below(count)?))
    }

    pub fn pop(&mut self) -> Outcome<StackItem<'t>> {
        Ok(self.stack.remove(self.below(1)?))
    }

    pub fn push(&mut self, value: Value, kind: ValueKind) {
        self.stack.push(StackItem::Value(value, kind));
    }

    pub fn push_number(&mut self, number: i64, kind: ValueKind) {
        let value = self.ir.number(number);
        self.push(value, kind);
    }

    /// An integer or a bool, as an `i64`.
    pub fn number(&mut self, item: &StackItem) -> Outcome<Value> {
        match *item {
            StackItem::Value(value, kind) if (ValueKind::INT | ValueKind::BOOL).contains(kind) => {
                Ok(self.ir.widen(value))
            }
            _ => Err(self.misfit("this needs an integer", item)),
        }
    }

    fn pop_number(&mut self) -> Outcome<(Value, ValueKind)> {
        let item = self.pop()?;
        Ok((self.number(&item)?, item.kind()))
    }

    pub fn pop_truth(&mut self) -> Outcome<Value> {
        match self.pop()? {
            StackItem::Value(value, kind) if !kind.contains(ValueKind::GENERATOR) => {
                Ok(self.ir.truth(value))
            }
            item => Err(self.misfit("a condition needs an integer or a bool", &item)),
        }
    }

    fn pop_is_none(&mut self, wanted: bool) -> Outcome<Value> {
        let kind = self.pop()?.kind();
        if kind.contains(ValueKind::NONE) && kind != ValueKind::NONE {
            return Err(self.step.error("this is `None` on only some paths, and an `i64` cannot tell which: use an integer such as -1 instead"));
        }
        Ok(self.ir.int(Type::I1, ((kind == ValueKind::NONE) == wanted).into()))
    }

    fn constant(&mut self, text: &'t str) -> Outcome<StackItem<'t>> {
        let (number, kind) = match (text, text.parse()) {
            (_, Ok(number)) => (number, ValueKind::INT),
            ("None", _) => (0, ValueKind::NONE),
            ("False", _) => (0, ValueKind::BOOL),
            ("True", _) => (1, ValueKind::BOOL),
            _ if text.starts_with(['\'', '"']) => return Ok(StackItem::Text(text)),
            _ if text.starts_with("<code") => return Ok(StackItem::Code(text)),
            _ => {
                let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
                let Some(inside) = inside.filter(|inside| !inside.contains('(')) else {
                    return Err(self
                        .step
                        .error(format!("the constant `{text}` is not an integer of 64 bits")));
                };
                let parts = inside.split(',').map(str::trim).filter(|part| !part.is_empty());
                return parts
                    .map(|part| self.constant(part))
                    .collect::<Outcome<_>>()
                    .map(StackItem::Tuple);
            }
        };
        Ok(StackItem::Value(self.ir.number(number), kind))
    }

    fn binary(&mut self) -> Outcome {
        let operator = self.step.detail.trim_end_matches('=');
        let ((right, right_kind), (left, left_kind)) = (self.pop_number()?, self.pop_number()?);
        let Some(result) = self.ir.operate(operator, left, right) else {
            let hint = if operator == "/" { ": `//` is" } else { "" };
            return Err(self
                .step
                .error(format!("`{operator}` is not an operator on integers alone{hint}")));
        };
        // A bit operator makes a bool of two bools.
        let kind = match operator {
            "&" | "|" | "^" => {
                (left_kind & right_kind) | ((left_kind | right_kind) & ValueKind::INT)
            }
            _ => ValueKind::INT,
        };
        self.push(result, kind);
        Ok(())
    }

    fn compare(&mut self) -> Outcome {
        let predicate = match self.step.detail.trim_start_matches("bool(").trim_end_matches(')') {
            "==" => Predicate::Eq,
            "!=" => Predicate::Ne,
            "<" => Predicate::Slt,
            "<=" => Predicate::Sle,
            ">" => Predicate::Sgt,
            ">=" => Predicate::Sge,
            _ => return Err(self.step.error("this comparison lacks its operator")),
        };
        let (right, left) = (self.pop()?, self.pop()?);
        let answer = match (&left, &right, predicate) {
            (StackItem::Text(a), StackItem::Text(b), Predicate::Eq | Predicate::Ne) => {
                self.ir.int(Type::I1, ((a == b) == (predicate == Predicate::Eq)).into())
            }
            _ => {
                let (left, right) = (self.number(&left)?, self.number(&right)?);
                self.ir.compare(predicate, left, right)
            }
        };
        self.push(answer, ValueKind::BOOL);
        Ok(())
    }

    pub fn jump_if(&mut self, condition: Value, when: bool, rest: &str) -> Outcome {
        let target = self.edge(self.step.target)?;
        self.ir.leave_if(condition, when, target, rest);
        Ok(())
    }

    fn finish(&mut self) -> Outcome<Continuation> {
        let item = self.pop()?;
        let StackItem::Value(value, kind) = item else {
            return Err(self.misfit("`return` needs an integer or a generator", &item));
        };
        self.facts.widen(FactKey::Result(self.code), &[kind]);
        let result = match self.ir.func.header().ret {
            _ if self.code == MAIN => Some(self.ir.int(Type::I32, 0)),
            Type::VOID => None,
            _ if self.facts.read(FactKey::Result(self.code), 1, self.code)[0].is_mixed() => {
                return Err(self
                    .step
                    .error("this function returns a generator on only some paths"));
            }
            _ => Some(self.ir.widen(value)),
        };
        self.ir.ret(result);
        Ok(Continuation::Ends)
    }

    /// Nothing catches an exception, so each is a trap.
    pub fn raise(&mut self) -> Continuation {
        let trap = self.ir.trap_block();
        self.ir.jump(trap);
        Continuation::Ends
    }
}
