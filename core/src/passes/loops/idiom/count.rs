//! Whether the trip count of a fill fits the `i32` that the runtime takes.

use crate::analysis::{Counter, constant};
use crate::ir::{Flags, Function, Inst, Module, Opcode, Predicate, Type, Value};

/// How many instructions are looked at to show that a value is not negative.
const MAX_VISITED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CountRange {
    /// Below 2^31.
    Signed,
    /// Below 2^32.
    Unsigned,
    Unknown,
}

/// `is_monotonic` says that the counter does not wrap.
pub(super) fn count_range(
    func: &Function,
    module: &Module,
    counter: &Counter,
    is_monotonic: bool,
) -> CountRange {
    let is_narrow = |value| {
        func.definition(value).is_some_and(|(data, operands)| {
            data.opcode == Opcode::SExt && func.type_of(operands[0], module) == Type::I32
        })
    };
    let is_narrow =
        counter.width == 32 || (counter.predicate == Predicate::Slt && is_narrow(counter.bound));
    match counter.repeats(module) {
        Some(repeats) if repeats < i32::MAX as u64 => CountRange::Signed,
        None if is_monotonic && counter.is_signed() && is_narrow => {
            match is_never_negative(func, module, counter.variable.start) {
                true => CountRange::Signed,
                false if counter.width == 32 => CountRange::Unsigned,
                false => CountRange::Unknown,
            }
        }
        _ => CountRange::Unknown,
    }
}

/// Whether `value` is made from numbers that are not negative, in ways that keep it so. A cycle of
/// phis, such as an outer counter, is if all that enters it is.
fn is_never_negative(func: &Function, module: &Module, value: Value) -> bool {
    let (mut work, mut seen) = (vec![value], Vec::<Inst>::new());
    while let Some(value) = work.pop() {
        let inst = match value.as_inst() {
            Some(inst) if seen.contains(&inst) => continue,
            Some(inst) if seen.len() < MAX_VISITED => inst,
            None if constant(module, value).is_some_and(|number| number >= 0) => continue,
            _ => return false,
        };
        seen.push(inst);
        match func[inst].opcode {
            Opcode::ZExt => {}
            Opcode::Phi => work.extend(func.incoming(inst).map(|(value, _)| value)),
            Opcode::SExt => work.extend(func.operands(inst)),
            Opcode::Add | Opcode::Mul if func[inst].flags.contains(Flags::NSW) => {
                work.extend(func.operands(inst));
            }
            _ => return false,
        }
    }
    true
}
