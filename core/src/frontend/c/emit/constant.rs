//! Constant expressions: the lengths of arrays, and the values of constants and globals.

use super::operator::{arithmetic, comparison};
use super::{CEmitter, Denotation};
use crate::arith::{float, narrow};
use crate::frontend::c::ast::{Expr, ExprKind, NumberLiteral, Word};
use crate::frontend::c::types::Base;
use crate::frontend::c::{Fallible, SourceSpan};
use crate::ir::Flags;

/// What the ignored headers would define. A program's own names hide them.
const FROM_HEADERS: [(&str, i32); 4] =
    [("NULL", 0), ("EOF", -1), ("INT_MAX", i32::MAX), ("INT_MIN", i32::MIN)];

/// Why an expression has no constant value.
pub enum Unknown<'t> {
    Variable(SourceSpan),
    Undeclared(Word<'t>),
    /// Such as a division by zero.
    Undefined(SourceSpan),
}

impl<'t> CEmitter<'_, 't> {
    pub fn constant(&self, expr: &Expr<'t>, base: Base) -> Fallible<NumberLiteral> {
        let number = self.evaluate(expr);
        number
            .and_then(|it| it.to(base).ok_or(Unknown::Undefined(expr.span)))
            .or_else(|why| self.explain(why))
    }

    pub fn explain<T>(&self, why: Unknown) -> Fallible<T> {
        match why {
            Unknown::Variable(span) => span.error("this must be a constant"),
            Unknown::Undeclared(name) => self.undeclared(name),
            Unknown::Undefined(span) => {
                span.error("this has no value: an operand is out of range or of the wrong type")
            }
        }
    }

    pub fn evaluate(&self, expr: &Expr<'t>) -> Result<NumberLiteral, Unknown<'t>> {
        let undefined = Unknown::Undefined(expr.span);
        match &*expr.kind {
            ExprKind::Number(number) => Ok(*number),
            ExprKind::Name(_) | ExprKind::Index(..) => self.element(expr),
            ExprKind::Unary(operator @ ("+" | "-" | "!" | "~"), operand) => {
                self.evaluate(operand)?.unary(operator).ok_or(undefined)
            }
            ExprKind::Cast(ty, operand) if ty.is_number() => {
                self.evaluate(operand)?.to(ty.base).ok_or(undefined)
            }
            ExprKind::Chain(first, rest) => {
                let mut left = self.evaluate(first)?;
                for (operator, right) in rest {
                    let result = left.binary(operator.text, self.evaluate(right)?);
                    left = result.ok_or(Unknown::Undefined(operator.span))?;
                }
                Ok(left)
            }
            &ExprKind::Logic { decisive, ref operands } => {
                for operand in operands {
                    if self.evaluate(operand)?.is_true() == decisive {
                        return Ok(NumberLiteral::Int(decisive.into()));
                    }
                }
                Ok(NumberLiteral::Int((!decisive).into()))
            }
            ExprKind::Choice(condition, first, second) => {
                let is_first = self.evaluate(condition)?.is_true();
                let (taken, other) = if is_first { (first, second) } else { (second, first) };
                // The other arm has a say in the type.
                match (self.evaluate(taken)?, self.evaluate(other)) {
                    (number, Ok(NumberLiteral::Float(_))) => {
                        Ok(NumberLiteral::Float(number.real()))
                    }
                    (number, Ok(_) | Err(Unknown::Undefined(_))) => Ok(number),
                    (_, Err(why)) => Err(why),
                }
            }
            _ => Err(Unknown::Variable(expr.span)),
        }
    }

    /// A constant, or an element of a constant array.
    fn element(&self, expr: &Expr<'t>) -> Result<NumberLiteral, Unknown<'t>> {
        let (mut array, mut indices) = (expr, Vec::new());
        while let ExprKind::Index(inner, index) = &*array.kind {
            indices.push(index);
            array = inner;
        }
        let ExprKind::Name(text) = *array.kind else { return Err(Unknown::Variable(expr.span)) };
        let (place, known) = match self.find(text) {
            Some(Denotation::Variable { place, known: Some(known) }) => (place, known),
            Some(_) => return Err(Unknown::Variable(expr.span)),
            None => {
                let found =
                    FROM_HEADERS.iter().find(|(name, _)| *name == text && indices.is_empty());
                let undeclared = Unknown::Undeclared(Word { text, span: array.span });
                return found.map(|&(_, value)| NumberLiteral::Int(value)).ok_or(undeclared);
            }
        };
        if indices.len() != place.ty.layers.len() {
            return Err(Unknown::Variable(expr.span));
        }
        let (mut ty, mut position) = (place.ty.clone(), 0);
        for index in indices.into_iter().rev() {
            let length = ty.length().unwrap_or(0);
            match self.evaluate(index)? {
                NumberLiteral::Int(at) if (at as u32) < length => {
                    position = position * u64::from(length) + at as u64;
                }
                _ => return Err(Unknown::Undefined(index.span)),
            }
            ty.layers.pop();
        }
        let zero =
            if ty.base == Base::Int { NumberLiteral::Int(0) } else { NumberLiteral::Float(0.0) };
        Ok(known
            .binary_search_by_key(&position, |&(at, _)| at)
            .map_or(zero, |index| known[index].1))
    }
}

impl NumberLiteral {
    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    fn real(self) -> f32 {
        match self {
            NumberLiteral::Int(value) => value as f32,
            NumberLiteral::Float(value) => value,
        }
    }

    /// None for a `float` that no `int` is near.
    pub fn to(self, base: Base) -> Option<NumberLiteral> {
        match self {
            _ if base == Base::Float => Some(NumberLiteral::Float(self.real())),
            NumberLiteral::Int(_) => Some(self),
            NumberLiteral::Float(value) => (i32::MIN as f32..i32::MAX as f32)
                .contains(&value)
                .then_some(NumberLiteral::Int(value as i32)),
        }
    }

    pub fn unary(self, operator: &str) -> Option<NumberLiteral> {
        Some(match (operator, self) {
            ("+", _) => self,
            ("!", _) => NumberLiteral::Int((!self.is_true()).into()),
            ("-", NumberLiteral::Int(value)) => NumberLiteral::Int(value.wrapping_neg()),
            ("-", NumberLiteral::Float(value)) => NumberLiteral::Float(-value),
            ("~", NumberLiteral::Int(value)) => NumberLiteral::Int(!value),
            _ => return None,
        })
    }

    fn binary(self, operator: &str, other: NumberLiteral) -> Option<NumberLiteral> {
        let predicates = comparison(operator);
        if let (NumberLiteral::Int(a), NumberLiteral::Int(b)) = (self, other) {
            let [a, b] = [a, b].map(|value| u64::from(value as u32));
            return Some(NumberLiteral::Int(match predicates {
                Some([predicate, ..]) => narrow::compare(predicate, 32, a, b).into(),
                None => narrow::binary(arithmetic(operator)?.0, Flags::empty(), 32, a, b)? as i32,
            }));
        }
        let (a, b) = (self.real(), other.real());
        let value = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            _ => {
                return Some(NumberLiteral::Int(
                    float::holds(predicates?[1], a.partial_cmp(&b)).into(),
                ));
            }
        };
        // Machines differ in the bits of a NaN that they make.
        Some(NumberLiteral::Float(if value.is_nan() { f32::NAN } else { value }))
    }
}
