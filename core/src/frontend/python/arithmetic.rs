//! Python's binary operators on integers.

use super::emit::PythonEmitter;
use crate::ir::Predicate::{Eq, Ne, Sgt, Slt};
use crate::ir::{Opcode, Type, Value};

impl PythonEmitter<'_> {
    /// None if `operator` is not one on integers.
    pub fn operate(&mut self, operator: &str, left: Value, right: Value) -> Option<Value> {
        Some(match operator {
            "+" => self.checked("add", left, right),
            "-" => self.checked("sub", left, right),
            "*" => self.checked("mul", left, right),
            "&" => self.binary(Opcode::And, left, right),
            "|" => self.binary(Opcode::Or, left, right),
            "^" => self.binary(Opcode::Xor, left, right),
            "//" => self.floor_divide(left, right),
            "%" => self.modulo(left, right),
            "<<" => self.shift_left(left, right),
            ">>" => {
                let count = self.shift_count(right);
                self.binary(Opcode::AShr, left, count)
            }
            "**" => self.power(left, right),
            _ => return None,
        })
    }

    fn floor_divide(&mut self, left: Value, right: Value) -> Value {
        self.trap_on(Eq, right, 0);
        if self.known(right).is_none_or(|known| known == -1) {
            let (least, negates) = (self.test(Eq, left, i64::MIN), self.test(Eq, right, -1));
            let overflows = self.binary(Opcode::And, least, negates);
            self.trap_if(overflows, true);
        }
        let quotient = self.binary(Opcode::SDiv, left, right);
        let remainder = self.binary(Opcode::SRem, left, right);
        let rounded_up = self.has_other_sign(remainder, right);
        let excess = self.widen(rounded_up);
        self.binary(Opcode::Sub, quotient, excess)
    }

    fn modulo(&mut self, left: Value, right: Value) -> Value {
        self.trap_on(Eq, right, 0);
        // `srem` of the least integer by -1 is undefined, and by 1 it gives Python's answer.
        let (negates, one) = (self.test(Eq, right, -1), self.number(1));
        let divisor = self.choose(negates, one, right);
        let remainder = self.binary(Opcode::SRem, left, divisor);
        let is_off = self.has_other_sign(remainder, right);
        let moved = self.binary(Opcode::Add, remainder, right);
        self.select(is_off, moved, remainder)
    }

    /// Whether division towards zero and Python's division towards minus infinity differ.
    fn has_other_sign(&mut self, remainder: Value, divisor: Value) -> Value {
        if let Some(known) = self.known(divisor) {
            return self.test(if known < 0 { Sgt } else { Slt }, remainder, 0);
        }
        let signs = self.binary(Opcode::Xor, remainder, divisor);
        let (differ, is_inexact) = (self.test(Slt, signs, 0), self.test(Ne, remainder, 0));
        self.binary(Opcode::And, differ, is_inexact)
    }

    fn shift_count(&mut self, count: Value) -> Value {
        self.trap_on(Slt, count, 0);
        let (is_long, most) = (self.test(Sgt, count, 63), self.number(63));
        self.choose(is_long, most, count)
    }

    fn shift_left(&mut self, value: Value, count: Value) -> Value {
        let limited = self.shift_count(count);
        let shifted = self.binary(Opcode::Shl, value, limited);
        let back = self.binary(Opcode::AShr, shifted, limited);
        let (is_long, zero) = (self.test(Sgt, count, 63), self.number(0));
        let kept = self.choose(is_long, zero, back);
        let loses_bits = self.compare(Ne, kept, value);
        self.trap_if(loses_bits, true);
        shifted
    }

    /// Squares and multiplies. A negative exponent would make a float.
    fn power(&mut self, base: Value, exponent: Value) -> Value {
        if self.known(exponent) == Some(2) {
            return self.checked("mul", base, base);
        }
        self.trap_on(Slt, exponent, 0);
        let (before, one) = (self.block, self.number(1));
        let head = self.block_before("power", self.func.next_block(before));
        self.jump(head);
        self.enter(head);
        let phis = [("product", one), ("square", base), ("bits", exponent)]
            .map(|(name, first)| self.named_phi(name, Type::I64, &[(first, before)]));
        let [product, square, bits] = phis.map(Value::from);
        let is_odd = self.cast(Opcode::Trunc, bits, Type::I1);
        let factor = self.select(is_odd, square, one);
        let product = self.checked("mul", product, factor);
        let bits = self.binary(Opcode::LShr, bits, one);
        // The square after the last bit is not needed, and must not trap.
        let goes_on = self.test(Ne, bits, 0);
        let square = self.select(goes_on, square, one);
        let square = self.checked("mul", square, square);
        let latch = self.block;
        for (phi, next) in phis.into_iter().zip([product, square, bits]) {
            self.add_incoming(phi, next, latch);
        }
        self.leave_if(goes_on, true, head, "power.end");
        product
    }
}
