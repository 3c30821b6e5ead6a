//! `for` over a range or a generator.

use super::facts::Kind;
use super::flow::{Frame, Outcome};
use super::stack::{Item, Range};
use crate::ir::{Opcode, Predicate, Type, Value};

impl Frame<'_, '_> {
    /// One round of a `for` loop.
    pub fn next(&mut self) -> Outcome {
        let mut iterator = self.pop()?;
        let (has_more, value) = match iterator {
            Item::Running(generator) => {
                self.ir.pair("irstep.next", [Type::I1, Type::I64], &[generator]).into()
            }
            Item::Counter(range) => (self.is_within(range), range.start),
            _ => return Err(self.misfit("`for` needs an iterator", &iterator)),
        };
        // From 3.13 on, which has labels, a row of its own pops the spent iterator.
        let depth = self.stack.len();
        if self.step.detail.contains('L') {
            self.stack.push(Item::Null);
        }
        self.jump_if(has_more, false, "body")?;
        self.stack.truncate(depth);
        if let Item::Counter(Range { start, stop, step }) = &mut iterator {
            *start = if matches!(self.ir.known(*step), Some(1 | -1)) {
                self.ir.binary(Opcode::Add, *start, *step)
            } else {
                // A step past the end of `i64` is past `stop` too.
                let [next, overflowed] = self.ir.overflowing("add", *start, *step);
                self.ir.select(overflowed, *stop, next)
            };
        }
        self.stack.push(iterator);
        self.push(value, Kind::INT);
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
