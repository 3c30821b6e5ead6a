//! Operators and conversions on values. Integers wrap, so nothing is `nsw`.

use super::{CEmitter, Typed};
use crate::frontend::c::ast::Word;
use crate::frontend::c::number::{NumberLiteral, arithmetic, comparison, computed_in};
use crate::frontend::c::types::{Base, Ty};
use crate::frontend::c::{Fallible, SourceSpan};
use crate::ir::{ConstKind, Detail, Flags, InstData, Opcode, Type, Value};

impl CEmitter<'_, '_> {
    pub fn number(&mut self, number: NumberLiteral) -> Typed {
        let ty = number.base().into();
        let lowered = self.lower(&ty);
        let value = match number.whole() {
            Some(whole) => self.builder.int(lowered, whole.into()),
            None => {
                self.builder.module.constant(lowered, ConstKind::Float(number.bits().into())).into()
            }
        };
        Typed { value, ty }
    }

    fn as_number(&self, found: &Typed) -> Option<NumberLiteral> {
        let bits = match &self.builder.module[found.value.as_const()?].kind {
            ConstKind::Int(value) => value.to_i64()? as u64,
            ConstKind::Float(bits) => *bits as u64,
            _ => return None,
        };
        Some(NumberLiteral::of_bits(found.ty.base, bits))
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
        let opcode = match (found.ty.base, ty.base) {
            (Base::Float, Base::Double) => Opcode::FpExt,
            (Base::Double, Base::Float) => Opcode::FpTrunc,
            (Base::Float | Base::Double, _) => Opcode::FpToSi,
            (Base::Unsigned, Base::Float | Base::Double) => Opcode::UiToFp,
            (_, Base::Float | Base::Double) => Opcode::SiToFp,
            (Base::Unsigned, Base::Long) => Opcode::ZExt,
            (_, Base::Long) => Opcode::SExt,
            (Base::Long, _) => Opcode::Trunc,
            _ => return Ok(found.value),
        };
        let lowered = self.lower(ty);
        Ok(self.builder.cast(opcode, found.value, lowered))
    }

    /// The same integer in a signed type, as an address needs it.
    pub fn signed(&mut self, found: Typed, span: SourceSpan) -> Fallible<Typed> {
        let ty = if found.ty.is(Base::Unsigned) { Base::Long.into() } else { found.ty.clone() };
        Ok(Typed { value: self.convert(found, &ty, span)?, ty })
    }

    /// `+`, `-` or `~`.
    pub fn sign(&mut self, operator: &str, found: Typed, span: SourceSpan) -> Fallible<Typed> {
        let is_float = found.ty.base.is_real();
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
                let zero = builder.int(builder.type_of(found.value), 0);
                builder.binary(Opcode::Sub, zero, found.value)
            }
            _ => {
                let ones = builder.int(builder.type_of(found.value), -1);
                builder.binary(Opcode::Xor, found.value, ones)
            }
        };
        Ok(Typed { value, ..found })
    }

    pub fn binary(&mut self, left: Typed, operator: Word, right: Typed) -> Fallible<Typed> {
        let Word { text, span } = operator;
        self.locate(span);
        let are_numbers = left.ty.is_number() && right.ty.is_number();
        let ty = match are_numbers {
            true => computed_in(left.ty.base, text, right.ty.base).into(),
            false => left.ty.common(&right.ty),
        };
        if let Some(predicate) =
            comparison(text, if are_numbers { ty.base } else { Base::Unsigned })
        {
            let (a, b) = (self.convert(left, &ty, span)?, self.convert(right, &ty, span)?);
            let value = self.builder.compare(predicate, a, b);
            return Ok(Typed { value, ty: Base::Truth.into() });
        }
        let opcode = match (text, arithmetic(text, ty.base)) {
            (_, Some(opcode)) if are_numbers => opcode,
            ("+", _) if left.ty.is_integer() => return self.binary(right, operator, left),
            ("+" | "-", _) if right.ty.is_integer() => {
                let offset = self.signed(right, span)?;
                let offset = self.sign(text, offset, span)?;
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
        Typed { value: count, ty: Base::Long.into() }
    }
}
