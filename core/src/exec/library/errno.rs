//! `errno`, with the codes of Linux.

use super::Routine;
use crate::exec::code::Extra;
use crate::exec::{Cell, Leaf, Machine, Rights, Spot};

#[derive(Clone, Copy)]
pub enum ErrorCode {
    NoMemory = 12,
    Invalid = 22,
    Domain = 33,
    Range = 34,
}

/// The name of the library's variable.
const ERRNO: &str = "errno";

/// Each C library has its own name for the function that gives the address of `errno`.
pub fn find(name: &str) -> Option<Routine> {
    let is_known =
        matches!(name, "__errno_location" | "__errno" | "___errno" | "__error" | "_errno");
    is_known.then_some(|machine, _| {
        let value = machine.errno();
        let address = machine.variable(ERRNO, 4)?;
        machine.write_errno(value);
        Ok(address)
    })
}

impl Machine {
    /// The `int` that `errno` holds. It starts as 0.
    pub fn errno(&self) -> Cell {
        let Some(spot) = self.errno_spot() else { return self.runtime.errno };
        let order = if self.program.is_big_endian { [0, 1, 2, 3] } else { [3, 2, 1, 0] };
        let bytes = order.map(|at| self.contents(spot.origin).byte(at));
        bytes.iter().fold(Cell::plain(0), |high, byte| Cell {
            bits: high.bits << 8 | byte.bits,
            undef: high.undef << 8 | byte.undef,
            ..high.with(byte.state)
        })
    }

    /// Sets `errno`, unless the running call is declared not to, as with `-fno-math-errno`.
    pub(super) fn fail_with(&mut self, code: ErrorCode) {
        let frame = self.frame();
        let may_write = match &frame.code.plans[frame.pc].extra {
            Extra::Call(call) => (call.effects.hidden | call.effects.other).contains(Rights::WRITE),
            _ => true,
        };
        if may_write {
            self.write_errno(Cell::plain(code as u64));
        }
    }

    pub fn write_errno(&mut self, value: Cell) {
        match self.errno_spot() {
            Some(spot) => self.write_leaf(spot, &Leaf::int(32), &[value]),
            None => self.runtime.errno = value,
        }
    }

    /// None until the program asks for the address, so that a failing call makes no object.
    fn errno_spot(&self) -> Option<Spot> {
        self.runtime.variable(ERRNO).map(|address| Spot { origin: address.origin, offset: 0 })
    }
}
