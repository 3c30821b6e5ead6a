//! The values of expressions, and the places that they name.

use super::{CEmitter, Denotation, Typed};
use crate::frontend::c::Fallible;
use crate::frontend::c::ast::{Expr, ExprKind, Word};
use crate::frontend::c::number::NumberLiteral;
use crate::frontend::c::types::{Base, Layer, Ty};
use crate::ir::{Opcode, Type, Value};

impl<'t> CEmitter<'_, 't> {
    /// An array gives the address of its first element.
    pub fn value(&mut self, expr: &Expr<'t>) -> Fallible<Typed> {
        self.locate(expr.span);
        match &*expr.kind {
            ExprKind::Number(number) => Ok(self.number(*number)),
            ExprKind::String(_) => expr.span.outside("a string that is not passed to `printf`"),
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Unary("*", _) => self.read(expr),
            ExprKind::Call(name, args) => self.call(*name, args),
            ExprKind::Unary(operator, operand) => self.unary(operator, operand),
            ExprKind::Cast(ty, operand) => self.cast(ty, operand),
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Logic { decisive, operands } => self.logic(*decisive, operands),
            ExprKind::Choice(condition, first, second) => self.choice(condition, first, second),
            ExprKind::Assign { target, operator, value, gives_old } => {
                self.assign(target, *operator, value, *gives_old)
            }
            ExprKind::Commas(all) => {
                all[..all.len() - 1].iter().try_for_each(|expr| self.discard(expr))?;
                self.value(&all[all.len() - 1])
            }
        }
    }

    pub fn discard(&mut self, expr: &Expr<'t>) -> Fallible<()> {
        self.value(expr).map(drop)
    }

    /// A number or a pointer.
    pub fn operand(&mut self, expr: &Expr<'t>) -> Fallible<Typed> {
        match self.value(expr)? {
            found if found.ty.is(Base::Void) => expr.span.error("this is `void`: it has no value"),
            found => Ok(self.widen(found)),
        }
    }

    pub fn value_as(&mut self, expr: &Expr<'t>, ty: &Ty) -> Fallible<Value> {
        let found = self.operand(expr)?;
        self.convert(found, ty, expr.span)
    }

    /// Whether it is not zero, as an `i1`.
    pub fn truth(&mut self, expr: &Expr<'t>) -> Fallible<Value> {
        self.test(expr, "!=")
    }

    fn test(&mut self, expr: &Expr<'t>, text: &'static str) -> Fallible<Value> {
        let found = self.value(expr)?;
        if found.ty.is(Base::Void) {
            return expr.span.error("this is `void`: it has no value");
        } else if !found.ty.is(Base::Truth) {
            let zero = self.number(NumberLiteral::Int(0));
            return Ok(self.binary(found, Word { text, span: expr.span }, zero)?.value);
        } else if text == "!=" {
            return Ok(found.value);
        }
        let one = self.builder.int(Type::I1, 1);
        Ok(self.builder.binary(Opcode::Xor, found.value, one))
    }

    fn read(&mut self, expr: &Expr<'t>) -> Fallible<Typed> {
        if let (ExprKind::Name(_), Ok(number)) = (&*expr.kind, self.evaluate(expr)) {
            return Ok(self.number(number));
        }
        let place = self.place(expr)?;
        Ok(self.load(place))
    }

    fn load(&mut self, Typed { value, ty }: Typed) -> Typed {
        if ty.length().is_some() {
            return Typed { value, ty: ty.inner().within(Layer::Pointer) };
        }
        let lowered = self.lower(&ty);
        Typed { value: self.builder.load(lowered, value), ty }
    }

    fn place(&mut self, expr: &Expr<'t>) -> Fallible<Typed> {
        let pointer = match &*expr.kind {
            &ExprKind::Name(text) => return self.named(Word { text, span: expr.span }),
            ExprKind::Index(array, index) => self.index(array, index)?,
            ExprKind::Unary("*", pointer) => self.operand(pointer)?,
            _ => return expr.span.error("this is not a variable or an element of an array"),
        };
        if !pointer.ty.is_pointer() {
            return expr.span.error(format!("`*` needs a pointer, not {}", pointer.ty));
        }
        Ok(Typed { value: pointer.value, ty: pointer.ty.inner() })
    }

    fn named(&self, name: Word) -> Fallible<Typed> {
        match self.find(name.text) {
            Some(Denotation::Variable { place, .. }) => Ok(place.clone()),
            Some(Denotation::Function(_)) => name.span.outside("a function that is not called"),
            None => self.undeclared(name),
        }
    }

    fn index(&mut self, array: &Expr<'t>, index: &Expr<'t>) -> Fallible<Typed> {
        let (base, offset) = (self.operand(array)?, self.operand(index)?);
        if !base.ty.is_pointer() {
            array.span.error(format!("this is {}, not an array or a pointer", base.ty))
        } else if !offset.ty.is_integer() {
            index.span.error(format!("an index is an `int`, not {}", offset.ty))
        } else {
            let offset = self.signed(offset, index.span)?;
            Ok(self.advance(base, offset.value))
        }
    }

    fn unary(&mut self, operator: &str, operand: &Expr<'t>) -> Fallible<Typed> {
        if operator == "!" {
            return Ok(Typed { value: self.test(operand, "==")?, ty: Base::Truth.into() });
        } else if operator == "&" {
            let Typed { value, ty } = self.place(operand)?;
            return Ok(Typed { value, ty: ty.within(Layer::Pointer) });
        }
        let found = self.operand(operand)?;
        self.sign(operator, found, operand.span)
    }

    fn cast(&mut self, ty: &Ty, operand: &Expr<'t>) -> Fallible<Typed> {
        let found = if ty.is(Base::Void) { self.value(operand)? } else { self.operand(operand)? };
        let value = match (found.ty.is_pointer(), ty.is_pointer()) {
            _ if ty.is(Base::Void) => found.value,
            (true, true) => found.value,
            (from, to) if from != to && !self.is_null(&found) => {
                return operand.span.outside("a cast between a pointer and a number");
            }
            _ => self.convert(found, ty, operand.span)?,
        };
        Ok(Typed { value, ty: ty.clone() })
    }

    fn chain(&mut self, first: &Expr<'t>, rest: &[(Word<'t>, Expr<'t>)]) -> Fallible<Typed> {
        let mut left = self.operand(first)?;
        for (operator, right) in rest {
            left = self.widen(left);
            let right = self.operand(right)?;
            left = self.binary(left, *operator, right)?;
        }
        Ok(left)
    }

    fn logic(&mut self, decisive: bool, operands: &[Expr<'t>]) -> Fallible<Typed> {
        let end = self.new_block(if decisive { "or.end" } else { "and.end" });
        let last = self.short_circuit(decisive, operands, end)?;
        let truth = self.truth(last)?;
        let decided = self.builder.int(Type::I1, decisive.into());
        let mut incoming: Vec<_> =
            self.builder.func.predecessors(end).map(|from| (decided, from)).collect();
        incoming.sort();
        incoming.push((truth, self.current()));
        self.jump(end, end);
        Ok(Typed { value: self.builder.phi(Type::I1, &incoming).into(), ty: Base::Truth.into() })
    }

    fn choice(
        &mut self,
        condition: &Expr<'t>,
        first: &Expr<'t>,
        second: &Expr<'t>,
    ) -> Fallible<Typed> {
        let blocks = ["cond.true", "cond.false"].map(|name| self.new_block(name));
        self.branch(condition, blocks[0], blocks[1])?;
        let mut arms = Vec::new();
        for (block, arm) in blocks.into_iter().zip([first, second]) {
            self.enter(block);
            let found = self.value(arm)?;
            arms.push((self.widen(found), self.current(), arm.span));
        }
        // The type is known only now, so each arm is converted and ended afterwards.
        let (ty, end) = (arms[0].0.ty.common(&arms[1].0.ty), self.new_block("cond.end"));
        let mut incoming = Vec::new();
        for (found, block, span) in arms {
            self.resume(block);
            self.locate(span);
            incoming.push((self.convert(found, &ty, span)?, block));
            self.builder.jump(end);
        }
        self.enter(end);
        self.locate(condition.span);
        let value = match self.lower(&ty) {
            Type::VOID => incoming[0].0,
            lowered => self.builder.phi(lowered, &incoming).into(),
        };
        Ok(Typed { value, ty })
    }

    /// The right side comes first, as with clang. C leaves the order open.
    fn assign(
        &mut self,
        target: &Expr<'t>,
        operator: Word,
        value: &Expr<'t>,
        gives_old: bool,
    ) -> Fallible<Typed> {
        let (mut new, place) = (self.operand(value)?, self.place(target)?);
        if place.ty.length().is_some() {
            return target.span.error("an array cannot be assigned to, only its elements");
        } else if place.ty.is_const && place.ty.is_number() {
            return target.span.error("this is `const`, so it cannot be changed");
        }
        self.locate(operator.span);
        let old = (!operator.text.is_empty()).then(|| self.load(place.clone()));
        if let Some(old) = &old {
            new = self.binary(old.clone(), operator, new)?;
        }
        let stored = self.convert(new, &place.ty, value.span)?;
        self.builder.store(stored, place.value);
        Ok(old.filter(|_| gives_old).unwrap_or(Typed { value: stored, ty: place.ty }))
    }
}
