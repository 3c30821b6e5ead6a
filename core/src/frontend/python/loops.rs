//! `for` over a range or a generator.

use super::facts::ValueKind;
use super::flow::{Outcome, SimulatedFrame};
use super::stack::{Range, StackItem};
use crate::ir::{Opcode, Predicate, Type, Value};

impl SimulatedFrame<'_, '_> {
    /// One round of a `for` loop.
    pub fn next(&mut self) -> Outcome {
        let mut iterator = self.pop()?;
        let (has_more, value) = match iterator {
            StackItem::Running(generator) => {
                self.ir.pair("irstep.next", [Type::I1, Type::I64], &[generator]).into()
            }
            StackItem::Counter(range) => (self.is_within(range), range.start),
            _ => return Err(self.misfit("`for` needs an iterator", &iterator)),
        };
        // From 3.13 on, which has labels, a row of its own pops the spent iterator.
        let depth = self.stack.len();
        if self.step.detail.contains('L') {
            self.stack.push(StackItem::Null);
        }
        self.jump_if(has_more, false, "body")?;
        self.stack.truncate(depth);
        if let StackItem::Counter(Range { start, stop, step }) = &mut iterator {
            *start = if matches!(self.ir.known(*step), Some(1 | -1)) {
                self.ir.binary(Opcode::Add, *start, *step)
            } else {
                // A step past the end of `i64` is past `stop` too.
                let [next, overflowed] = self.ir.overflowing("add", *start, *step);
                self.ir.select(overflowed, *stop, next)
            };
        }
        self.stack.push(iterator);
        self.push(value, ValueKind::INT);
        Ok(())
    }

    fn is_within(&mut self, Range { start, stop, step }: Range) -> Value {
        if let Some(step) = self.ir.known(step) {
            return self.ir.compare(
                if step < 0 { Predicate::Sgt } else { Predicate::Slt },
                start,
                stop,
            );
        }
        let [above, below] =
            [Predicate::Sgt, Predicate::Slt].map(|p| self.ir.compare(p, start, stop));
        let falls = self.ir.test(Predicate::Slt, step, 0);
        self.ir.select(falls, above, below)
    }
}
