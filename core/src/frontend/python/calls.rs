//! Definitions, and calls of functions and builtins.

use super::facts::{Arity, FactKey, ValueKind};
use super::flow::{Continuation, Outcome, SimulatedFrame, result_type};
use super::listing::title_words;
use super::opcodes::BytecodeOp;
use super::program::{MAIN, link_name};
use super::stack::{Range, StackItem};
use super::variables::is_exception;
use crate::ir::{ConstKind, Predicate, Type};

/// The bits of a function's attributes that hold its annotations, which change nothing.
const ANNOTATIONS: usize = 4 | 16;
const CLOSURE: usize = 8;

impl<'t> SimulatedFrame<'_, 't> {
    pub fn define(&mut self) -> Outcome {
        let step = self.step;
        if self.code != MAIN || step.arg & CLOSURE != 0 {
            return Err(step.unsupported("nested functions and generator expressions"));
        } else if step.arg & !ANNOTATIONS != 0 {
            return Err(
                step.error("default values of parameters are not supported: pass every argument")
            );
        }
        let function = match (step.op, self.pop()?) {
            (BytecodeOp::MakeFunction, StackItem::Code(title)) => {
                let mut codes = self.program.codes.iter();
                let code = codes.rposition(|code| title_words(code.title).eq(title_words(title)));
                code.map_or(StackItem::Code(title), StackItem::Function)
            }
            (BytecodeOp::SetAttribute, function) => function,
            (_, item) => return Err(self.misfit("this needs a code object", &item)),
        };
        self.pop_many(step.arg.count_ones() as usize)?;
        self.stack.push(function);
        Ok(())
    }

    pub fn call(&mut self) -> Outcome<Continuation> {
        let mut args = self.pop_many(self.step.arg)?;
        let callee = match (self.pop()?, self.pop()?) {
            (StackItem::Null, callee) | (callee, StackItem::Null) => callee,
            (first, callee) => {
                args.insert(0, first);
                callee
            }
        };
        match callee {
            StackItem::Function(code) if !self.program.name(code).is_empty() => self.invoke(code, &args),
            StackItem::Function(_) => Err(self.step.error("only a function with a name can be called, so comprehensions and generator expressions are not supported")),
            StackItem::Builtin(name) => self.builtin(name, &args).map(|()| Continuation::Continues),
            _ => Err(self.misfit("a call needs a function", &callee)),
        }
    }

    fn invoke(&mut self, code: usize, args: &[StackItem]) -> Outcome<Continuation> {
        let (name, count) = (self.program.name(code), args.len());
        match self.facts.arities.get(&code) {
            Some(known) if known.count == count => {}
            Some(&Arity { count: other, line: Some(line) }) => {
                return Err(self.step.error(format!("the calls of `{name}` conflict: the one in line {line} passes {other}, and this one passes {count}")));
            }
            _ => self.facts.reach(code, Arity { count, line: Some(self.step.line) }),
        }
        self.facts.arities[&code].line.get_or_insert(self.step.line);
        let mut values = Vec::new();
        for item in args {
            let StackItem::Value(value, _) = *item else {
                return Err(
                    self.misfit(&format!("`{name}` can take integers and generators"), item)
                );
            };
            values.push(self.ir.widen(value));
        }
        let kinds: Vec<_> = args.iter().map(StackItem::kind).collect();
        self.facts.widen(FactKey::Arguments(code), &kinds);
        if self.facts.read(FactKey::Arguments(code), count, self.code).iter().any(|k| k.is_mixed())
        {
            return Err(self.step.error(format!("only some calls of `{name}` pass a generator")));
        }
        self.facts
            .widen(FactKey::Environment(code), &self.variables.kinds[..self.program.globals.len()]);

        let symbol = self.ir.module.symbol(&link_name(name));
        let callee = self.ir.module.constant(Type::PTR, ConstKind::Global(symbol));
        if self.program.generators[code] {
            values.insert(0, callee.into());
            let generator = self.ir.variadic("irstep.generator", Type::PTR, &values);
            self.push(generator, ValueKind::GENERATOR);
            return Ok(Continuation::Continues);
        }
        let ty = result_type(self.program, self.facts, code, self.code);
        let result = self.ir.call(ty, callee, &values);
        match self.facts.read(FactKey::Result(code), 1, self.code)[0] {
            kind if kind.is_empty() => return Ok(self.raise()),
            kind if kind.is_mixed() => {
                return Err(self
                    .step
                    .error(format!("`{name}` returns a generator on only some paths")));
            }
            ValueKind::NONE => self.push_number(0, ValueKind::NONE),
            kind => self.push(result.into(), kind),
        }
        Ok(Continuation::Continues)
    }

    fn builtin(&mut self, name: &'t str, args: &[StackItem<'t>]) -> Outcome {
        match (name, args) {
            ("print", _) => return self.print(args),
            ("bool", [item]) => {
                self.stack.push(item.clone());
                let truth = self.pop_truth()?;
                self.push(truth, ValueKind::BOOL);
                return Ok(());
            }
            _ if is_exception(name) => {
                self.stack.push(StackItem::Builtin(name));
                return Ok(());
            }
            _ => {}
        }
        let values = args.iter().map(|item| self.number(item)).collect::<Outcome<Vec<_>>>()?;
        let [zero, one] = [0, 1].map(|number| self.ir.number(number));
        let item = match (name, &values[..]) {
            ("range", &[stop]) => StackItem::Range(Range { start: zero, stop, step: one }),
            ("range", &[start, stop]) => StackItem::Range(Range { start, stop, step: one }),
            ("range", &[start, stop, step]) => {
                self.ir.trap_on(Predicate::Eq, step, 0);
                StackItem::Range(Range { start, stop, step })
            }
            ("int", &[value]) => StackItem::Value(value, ValueKind::INT),
            ("abs", &[value]) => {
                let negated = self.ir.checked("sub", zero, value);
                let is_negative = self.ir.test(Predicate::Slt, value, 0);
                StackItem::Value(self.ir.choose(is_negative, negated, value), ValueKind::INT)
            }
            ("min" | "max", &[first, _, ..]) => {
                let beats = if name == "min" { Predicate::Slt } else { Predicate::Sgt };
                let best = values[1..].iter().fold(first, |best, &value| {
                    let is_better = self.ir.compare(beats, value, best);
                    self.ir.select(is_better, value, best)
                });
                StackItem::Value(best, args.iter().map(StackItem::kind).collect())
            }
            _ => {
                return Err(self
                    .step
                    .error(format!("`{name}` is not supported with this number of arguments")));
            }
        };
        self.stack.push(item);
        Ok(())
    }

    fn print(&mut self, args: &[StackItem]) -> Outcome {
        let (mut parts, mut values) = (Vec::new(), Vec::new());
        for item in args {
            match *item {
                StackItem::Value(value, ValueKind::INT) => {
                    parts.push("%lld".into());
                    values.push(value);
                }
                StackItem::Text(text) => {
                    let inside = text[1..].strip_suffix(&text[..1]).filter(|s| !s.contains('\\'));
                    let message = "`print` of a string with an escape is not supported";
                    parts.push(inside.ok_or_else(|| self.step.error(message))?.replace('%', "%%"));
                }
                _ => return Err(self.misfit("`print` needs an integer", item)),
            }
        }
        self.ir.printf(&(parts.join(" ") + "\n"), &values);
        self.push_number(0, ValueKind::NONE);
        Ok(())
    }
}
