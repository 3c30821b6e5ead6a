//! Fills more elements, or rows, than one call can.
//!
//! The runtime takes a signed `i32` count, but a counter that starts below zero can run up to
//! 2^32 - 1 times. The call then goes into a small loop, which runs once for any ordinary count:
//!
//! ```text
//! do { more = left > MAX; fill(p, more ? MAX : left); p += MAX; left -= MAX; } while (more);
//! ```

use super::IdiomShape;
use crate::ir::{Block, Builder, Detail, Inst, InstData, Opcode, Position, Predicate, Type, Use};
use crate::passes::inline::split_before;
use crate::passes::loops::name_after;

const PORTION: i128 = i32::MAX as i128;

/// Makes `call` read its count as unsigned. Gives the block that repeats it.
pub(super) fn repeat_call(builder: &mut Builder, call: Inst, shape: &IdiomShape) -> Block {
    let (count_index, stride) = match *shape {
        IdiomShape::Rows { stride, .. } => (3, stride),
        _ => (2, 1),
    };
    let [address, count] = [1, count_index].map(|index| builder.func.operands(call)[index]);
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
    builder.set_operand(Use { user: call, index: count_index }, now);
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
