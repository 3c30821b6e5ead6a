//! Fills more elements, or rows, than one call can.
//!
//! The runtime takes a signed `i32` count, but a counter that starts below zero can run up to
//! 2^32 - 1 times. The call then goes into a small loop, which runs once for any ordinary count:
//!
//! ```text
//! do { more = left > MAX; fill(p, more ? MAX : left); p += MAX; left -= MAX; } while (more);
//! ```

use super::{Fill, IdiomShape};
use crate::Map;
use crate::ir::{
    Block, Builder, Detail, Function, Inst, InstData, Opcode, Position, Predicate, Type, Use,
};
use crate::passes::inline::split_before;
use crate::passes::loops::name_after;
use crate::passes::{PassContext, args};

const PORTION: i128 = i32::MAX as i128;

/// An operand of a call that is to be read as unsigned, and the elements that each unit of it spans.
#[derive(Clone, Copy)]
struct WideCount {
    operand: usize,
    stride: i64,
}

const ELEMENTS: WideCount = WideCount { operand: 2, stride: 1 };
const ELEMENTS_OF_A_ROW: WideCount = WideCount { operand: 5, stride: 1 };
const ROWS_OPERAND: usize = 3;

/// The calls that need a loop. They get it last, since a loop around a row would hide the row
/// from the loop that holds it.
#[derive(Default)]
pub(super) struct Portions(Map<Inst, Vec<WideCount>>);

impl Portions {
    /// Takes note that `call` has replaced `fill`.
    pub fn note(&mut self, fill: &Fill, call: Inst) {
        let mut counts =
            Vec::from_iter(self.0.swap_remove(&fill.effect).map(|_| ELEMENTS_OF_A_ROW));
        counts.extend(fill.needs_portions.then_some(match fill.shape {
            IdiomShape::Rows { stride, .. } => WideCount { operand: ROWS_OPERAND, stride },
            _ => ELEMENTS,
        }));
        if !counts.is_empty() {
            self.0.insert(call, counts);
        }
    }

    pub fn make_loops(self, func: &mut Function, cx: &mut PassContext) {
        for (call, counts) in self.0 {
            for count in counts {
                let block = repeat_call(&mut cx.builder(func), call, count);
                cx.applied(
                    "{} repeats the call while 2^31 or more are left, as the counter may start below zero.",
                    args![block],
                );
            }
        }
    }
}

/// Gives the block that starts the new loop.
fn repeat_call(
    builder: &mut Builder,
    call: Inst,
    WideCount { operand, stride }: WideCount,
) -> Block {
    let [address, count] = [1, operand].map(|index| builder.func.operands(call)[index]);
    let before = builder.func.block_of(call).expect("the call is in the function");
    let after = split_before(builder, call, before, "filled");
    let name = name_after(builder, before, "portion");
    let block = builder.new_block(name, Some(after));
    builder.at(Position::Before(call)).at(Position::End(before)).jump(block);

    builder.at(Position::End(block));
    let (start, left) = (builder.phi(Type::PTR, &[]), builder.phi(Type::I32, &[]));
    let portion = builder.int(Type::I32, PORTION);
    let more = builder.compare(Predicate::Ugt, left.into(), portion);
    let now = builder.select(more, portion, left.into());
    builder.move_here(call);
    builder.set_operand(Use { user: call, index: 1 }, start);
    builder.set_operand(Use { user: call, index: operand }, now);
    let distance = builder.int(Type::I64, PORTION * i128::from(stride));
    let step =
        InstData::new(Opcode::GetElementPtr, Type::PTR).with_detail(Detail::Element(Type::I32));
    let next_start = builder.emit(step, &[start.into(), distance]);
    let next_left = builder.binary(Opcode::Sub, left.into(), portion);
    builder.emit(InstData::new(Opcode::Br, Type::VOID), &[more, block.into(), after.into()]);
    builder.set_incoming(start, [(address, before), (next_start.into(), block)]);
    builder.set_incoming(left, [(count, before), (next_left, block)]);
    block
}
