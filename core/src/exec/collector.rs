//! The model of the collector in functions marked `gc "cangjie"`.
//!
//! An object is fresh until the next safepoint, and only a fresh object or the stack may take a
//! reference without a barrier. An allocation is a safepoint too, so one object at most is fresh.

use super::code::{Operand, Plan};
use super::{
    Argument, Cell, CellState, Machine, ObjectExtent, ObjectKind, Origin, Rights, Scalar, Step,
    undefined,
};
use crate::ir::{GcCall, HEAP_SPACE};

/// What an array gets besides its elements, and what each of those gets. Their real sizes are in
/// the type's descriptor, which only the runtime can read.
const ARRAY_BYTES: (u64, u64) = (32, 8);

impl Machine {
    /// Ages the fresh object at a safepoint, and carries out the collector's own calls.
    pub(super) fn collector_call(
        &mut self,
        call: GcCall,
        plan: &Plan,
        args: &[Argument],
    ) -> Step<Option<Vec<Cell>>> {
        if call.is_safepoint() {
            self.frame().fresh = Origin::NONE;
        }
        let scalars: Vec<Cell> = args.iter().filter_map(|arg| arg.cells.first().copied()).collect();
        match (call, &scalars[..]) {
            (GcCall::Allocation, &[.., count]) if plan.result.shape.cells == 1 => {
                let is_array = args[args.len() - 1].shape.size > 4;
                let count = self.decisive(count, "the size")?;
                let size = if is_array {
                    count.saturating_mul(ARRAY_BYTES.1).saturating_add(ARRAY_BYTES.0)
                } else {
                    count
                };
                let object = self.memory.allocate(
                    ObjectExtent {
                        is_open_ended: true,
                        ..ObjectExtent::new(ObjectKind::Heap, size, 8)
                    },
                    CellState::empty(),
                )?;
                self.frame().fresh = object.origin;
                return Ok(Some(vec![object]));
            }
            (GcCall::BarrierStore, &[_, _, field]) => {
                self.store(field, &args[0].shape, args[0].shape.align, &args[0].cells)?
            }
            (GcCall::BarrierCopy, &[_, to, from, size]) => {
                let size = self.decisive(size, "the length")?;
                self.copy(to, from, size, false)?;
            }
            (GcCall::PlainCopy, &[_, from, size, ..]) if size.bits > 0 => {
                let source = self.access(from, size.bits, 1, Rights::READ)?;
                // The checker's own memory stands for any contents.
                let is_unknown =
                    self.extent_of(from).is_some_and(|extent| extent.kind == ObjectKind::Input);
                let mut bytes = (0..size.bits as usize)
                    .map(|at| self.contents(source.origin).byte(source.offset + at));
                if is_unknown || bytes.any(|byte| byte.origin != Origin::NONE) {
                    self.require_fresh(&plan.operands[1])?;
                }
                return Ok(None);
            }
            _ => return Ok(None),
        }
        Ok(Some(plan.result.shape.filled(|_| Cell::POISON)))
    }

    /// Checks a store without a barrier.
    pub(super) fn collector_store(&mut self, value: &Argument, address: &Operand) -> Step<()> {
        let is_reference = |leaf: &super::Leaf| {
            leaf.scalar == Scalar::Pointer(HEAP_SPACE) && value.cells[leaf.cell].bits != 0
        };
        if self.frame().code.is_collected && value.shape.leaves.iter().any(is_reference) {
            self.require_fresh(address)
        } else {
            Ok(())
        }
    }

    fn require_fresh(&mut self, address: &Operand) -> Step<()> {
        let is_heap =
            address.shape.single().is_some_and(|leaf| leaf.scalar == Scalar::Pointer(HEAP_SPACE));
        let (extent, fresh) = (self.extent_of(self.cells(address)[0]), self.frame().fresh);
        match extent {
            Some(extent)
                if is_heap && extent.kind != ObjectKind::Stack && extent.origin != fresh =>
            {
                undefined(
                    "it writes a reference without a barrier into an object that the collector may have seen",
                )
            }
            _ => Ok(()),
        }
    }
}
