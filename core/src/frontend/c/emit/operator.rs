//! Operators and conversions on values. Integers wrap, so nothing is `nsw`.

use super::{CEmitter, Typed};
use crate::frontend::c::ast::{NumberLiteral, Word};
use crate::frontend::c::types::{Base, Ty};
use crate::frontend::c::{Fallible, SourceSpan};
use crate::ir::{ConstKind, Detail, Flags, InstData, Opcode, Predicate, Type, Value};

/// The instruction for `int`s, and that for `float`s.
pub fn arithmetic(operator: &str) -> Option<(Opcode, Option<Opcode>)> {
    use Opcode::*;
    Some(match operator {
        "+" => (Add, Some(FAdd)),
        "-" => (Sub, Some(FSub)),
        "*" => (Mul, Some(FMul)),
        "/" => (SDiv, Some(FDiv)),
        "%" => (SRem, None),
        "&" => (And, None),
        "|" => (Or, None),
        "^" => (Xor, None),
        "<<" => (Shl, None),
        ">>" => (AShr, None),
        _ => return None,
    })
}

/// The predicates for `int`s, `float`s and pointers.
pub fn comparison(operator: &str) -> Option<[Predicate; 3]> {
    use Predicate::*;
    Some(match operator {
        "==" => [Eq, Oeq, Eq],
        "!=" => [Ne, Une, Ne],
        "<" => [Slt, Olt, Ult],
        "<=" => [Sle, Ole, Ule],
        ">" => [Sgt, Ogt, Ugt],
        ">=" => [Sge, Oge, Uge],
        _ => return None,
    })
}

impl CEmitter<'_, '_> {
    pub fn number(&mut self, number: NumberLiteral) -> Typed {
        match number {
            NumberLiteral::Int(value) => {
                Typed { value: self.builder.int(Type::I32, value.into()), ty: Base::Int.into() }
            }
            NumberLiteral::Float(value) => {
                let ty = Base::Float.into();
                let (lowered, bits) = (self.lower(&ty), ConstKind::Float(value.to_bits().into()));
                Typed { value: self.builder.module.constant(lowered, bits).into(), ty }
            }
        }
    }

    fn as_number(&self, found: &Typed) -> Option<NumberLiteral> {
        match &self.builder.module[found.value.as_const()?].kind {
            ConstKind::Int(value) => Some(NumberLiteral::Int(value.to_i64()? as i32)),
            ConstKind::Float(bits) => Some(NumberLiteral::Float(f32::from_bits(*bits as u32))),
            _ => None,
        }
    }

    pub fn is_null(&self, found: &Typed) -> bool {
        found.ty.is(Base::Int) && self.as_number(found) == Some(NumberLiteral::Int(0))
    }

    /// Makes an `int` of a comparison.
    pub fn widen(&mut self, found: Typed) -> Typed {
        if !found.ty.is(Base::Truth) {
            return found;
        }
        Typed {
            value: self.builder.cast(Opcode::ZExt, found.value, Type::I32),
            ty: Base::Int.into(),
        }
    }

    /// Converts as an assignment does.
    pub fn convert(&mut self, found: Typed, ty: &Ty, span: SourceSpan) -> Fallible<Value> {
        // SysY programs hand a whole matrix to what takes a flat array.
        let is_alike = found.ty.is_pointer() && ty.is_pointer() && found.ty.scalar() == ty.scalar();
        if found.ty == *ty || is_alike {
            return Ok(found.value);
        } else if ty.is_pointer() && self.is_null(&found) {
            return Ok(self.builder.module.zero(Type::PTR).into());
        } else if !found.ty.is_number() || !ty.is_number() {
            return span.error(format!("expected {ty}, but this is {}", found.ty));
        }
        if let Some(number) = self.as_number(&found).and_then(|number| number.to(ty.base)) {
            return Ok(self.number(number).value);
        }
        let opcode = if ty.is(Base::Float) { Opcode::SiToFp } else { Opcode::FpToSi };
        let lowered = self.lower(ty);
        Ok(self.builder.cast(opcode, found.value, lowered))
    }

    /// `+`, `-` or `~`.
    pub fn sign(&mut self, operator: &str, found: Typed, span: SourceSpan) -> Fallible<Typed> {
        let is_float = found.ty.is(Base::Float);
        if !found.ty.is_number() || (is_float && operator == "~") {
            return span.error(format!("`{operator}` does not take {}", found.ty));
        }
        if let Some(number) = self.as_number(&found).and_then(|number| number.unary(operator)) {
            return Ok(self.number(number));
        }
        let builder = &mut self.builder;
        let value = match operator {
            "+" => found.value,
            "-" if is_float => {
                builder.cast(Opcode::FNeg, found.value, builder.type_of(found.value))
            }
            "-" => {
                let zero = builder.int(Type::I32, 0);
                builder.binary(Opcode::Sub, zero, found.value)
            }
            _ => {
                let ones = builder.int(Type::I32, -1);
                builder.binary(Opcode::Xor, found.value, ones)
            }
        };
        Ok(Typed { value, ..found })
    }

    pub fn binary(&mut self, left: Typed, operator: Word, right: Typed) -> Fallible<Typed> {
        let Word { text, span } = operator;
        self.locate(span);
        let ty = left.ty.common(&right.ty);
        if let Some([ints, floats, pointers]) = comparison(text) {
            let numbers = if ty.is(Base::Float) { floats } else { ints };
            let (a, b) = (self.convert(left, &ty, span)?, self.convert(right, &ty, span)?);
            let value =
                self.builder.compare(if ty.is_pointer() { pointers } else { numbers }, a, b);
            return Ok(Typed { value, ty: Base::Truth.into() });
        }
        let opcode = match (text, arithmetic(text)) {
            (_, Some((opcode, _))) if ty.is(Base::Int) => opcode,
            (_, Some((_, Some(opcode)))) if ty.is(Base::Float) => opcode,
            ("+", _) if left.ty.is(Base::Int) => return Ok(self.advance(right, left.value)),
            ("+" | "-", _) if right.ty.is(Base::Int) => {
                let offset = self.sign(text, right, span)?;
                return Ok(self.advance(left, offset.value));
            }
            ("-", _) if left.ty == right.ty => return Ok(self.distance(left, right.value)),
            _ => return span.error(format!("`{text}` does not take {} and {}", left.ty, right.ty)),
        };
        let (a, b) = (self.convert(left, &ty, span)?, self.convert(right, &ty, span)?);
        Ok(Typed { value: self.builder.binary(opcode, a, b), ty })
    }

    /// The pointer that is `offset` elements further.
    pub fn advance(&mut self, pointer: Typed, offset: Value) -> Typed {
        let element = Detail::Element(self.lower(&pointer.ty.inner()));
        let data = InstData::new(Opcode::GetElementPtr, Type::PTR).with_detail(element);
        let data = data.with_flags(Flags::INBOUNDS | Flags::NUSW);
        Typed { value: self.builder.emit(data, &[pointer.value, offset]).into(), ..pointer }
    }

    fn distance(&mut self, to: Typed, from: Value) -> Typed {
        let builder = &mut self.builder;
        let [end, start] = [to.value, from].map(|it| builder.cast(Opcode::PtrToInt, it, Type::I64));
        let bytes = builder.binary(Opcode::Sub, end, start);
        let size = builder.int(Type::I64, to.ty.inner().bytes().into());
        let count = builder.binary(Opcode::SDiv, bytes, size);
        Typed { value: builder.cast(Opcode::Trunc, count, Type::I32), ty: Base::Int.into() }
    }
}
