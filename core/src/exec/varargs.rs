//! Variable arguments.
//!
//! Clang spells out `va_arg` for the target, so a `va_list` must look as the target has it. Ours
//! says that the registers are used up, and keeps every argument in the overflow area.

use super::memory::ObjectExtent;
use super::{Argument, Cell, CellState, Machine, ObjectKind, Scalar, Shape, Step, undefined};

/// The size of a `va_list`, where it has its pointer to the next argument, and its other fields.
struct ListLayout {
    size: u64,
    cursor: u64,
    counters: &'static [(u64, u64)],
}

impl Machine {
    fn list_layout(&self, list: Cell) -> ListLayout {
        let module = &self.program.module;
        let triple = module
            .decls
            .preamble
            .iter()
            .map(|&line| &module[line])
            .find(|line| line.starts_with("target triple"));
        let is = |arch: &str| {
            triple.is_some_and(|triple| triple.contains(arch) && !triple.contains("windows"))
        };
        let room = self
            .extent_of(list)
            .map_or(0, |extent| extent.size.saturating_sub(extent.offset(list.bits)));
        if room >= 32 && is("aarch64") {
            ListLayout { size: 32, cursor: 0, counters: &[(24, 0), (28, 0)] }
        } else if room >= 24 && (triple.is_none() || is("x86_64")) {
            ListLayout { size: 24, cursor: 8, counters: &[(0, 48), (4, 304)] }
        } else {
            ListLayout { size: self.word_bytes(), cursor: 0, counters: &[] }
        }
    }

    fn word_bytes(&self) -> u64 {
        u64::from(self.program.pointer_bits / 8)
    }

    /// Lays the arguments out one behind the other. Each comes with its `byval` size and alignment.
    pub(super) fn pack_varargs(&mut self, args: &[(Argument, Option<(u64, u64)>)]) -> Step<Cell> {
        let (word, mut end) = (self.word_bytes(), 0u64);
        let place = |(arg, byval): &(Argument, Option<(u64, u64)>)| {
            let (size, align) = byval.unwrap_or((arg.shape.size, arg.shape.align));
            let start = end.next_multiple_of(align.max(word));
            end = start + size.next_multiple_of(word);
            start
        };
        let offsets: Vec<u64> = args.iter().map(place).collect();
        let area =
            self.push_slot(ObjectExtent::new(ObjectKind::Stack, end, 64), CellState::UNDEF)?;
        for ((arg, byval), offset) in args.iter().zip(offsets) {
            match byval {
                Some((size, _)) => self.copy(area.plus(offset), arg.cells[0], *size, false)?,
                None => self.store(area.plus(offset), &arg.shape, 1, &arg.cells)?,
            }
        }
        Ok(area)
    }

    pub(super) fn start_varargs(&mut self, list: Cell) -> Step<()> {
        let Some(area) = self.frame().varargs else {
            return undefined("it calls `va_start` in a function without `...`");
        };
        let layout = self.list_layout(list);
        self.fill(list, layout.size, Cell::plain(0))?;
        layout
            .counters
            .iter()
            .try_for_each(|&(offset, value)| self.put(list.plus(offset), 32, Cell::plain(value)))?;
        self.put(list.plus(layout.cursor), self.program.pointer_bits, area)
    }

    /// A list that has been ended cannot be read until it is started again.
    pub(super) fn end_varargs(&mut self, list: Cell) -> Step<()> {
        self.fill(list, self.list_layout(list).size, Cell::POISON)
    }

    pub(super) fn copy_varargs(&mut self, to: Cell, from: Cell) -> Step<()> {
        self.copy(to, from, self.list_layout(from).size, true)
    }

    pub(super) fn next_vararg(&mut self, list: Cell, shape: &Shape) -> Step<Vec<Cell>> {
        let (cursor, bits, word) = (
            list.plus(self.list_layout(list).cursor),
            self.program.pointer_bits,
            self.word_bytes(),
        );
        let next = self.get(cursor, Scalar::Pointer(0), bits)?;
        let next = next.plus(next.bits.wrapping_neg() % shape.align.max(word));
        let value = self.load(next, shape, 1)?;
        self.put(cursor, bits, next.plus(shape.size.next_multiple_of(word))).map(|()| value)
    }
}
