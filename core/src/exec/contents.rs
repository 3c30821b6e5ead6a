//! The bytes of an object, with what is known about each.

use super::{Cell, CellState, Origin};
use crate::arith::narrow::mask;

const ONES: u64 = 0x0101_0101_0101_0101;

/// Bytes, with what is known about each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// It ends in 8 spare bytes, so that any access can move a whole word.
    data: Vec<u8>,
    /// The state of each byte of `data`. Empty while all are plain.
    marks: Vec<u8>,
    /// The origin of each `ADDRESS` byte, and the defined bits of each `UNDEF` one. Empty until needed.
    extra: Vec<u32>,
}

impl Contents {
    /// Makes it `size` bytes that are 0, or undefined.
    pub fn reset(&mut self, size: usize, state: CellState) {
        refill(&mut self.data, size + 8, 0);
        refill(&mut self.marks, if state.is_empty() { 0 } else { size + 8 }, state.bits());
        self.extra.clear();
    }

    /// What the interpreter has allocated for it.
    pub fn footprint(&self) -> u64 {
        let sizes = [self.data.capacity(), self.marks.capacity(), 4 * self.extra.capacity()];
        sizes.into_iter().map(allocated).sum()
    }

    /// What [`Contents::reset`] allocates.
    pub fn first_footprint(size: u64, state: CellState) -> u64 {
        size.saturating_add(8).saturating_mul(if state.is_empty() { 1 } else { 2 })
    }

    /// Whether storing a pointer allocates nothing.
    #[inline(always)]
    pub fn has_origins(&self) -> bool {
        !self.extra.is_empty()
    }

    #[inline(always)]
    fn marks_at(&self, at: usize) -> u64 {
        if self.marks.is_empty() { 0 } else { word(&self.marks, at) }
    }

    fn marks_mut(&mut self) -> &mut [u8] {
        if self.marks.is_empty() {
            refill(&mut self.marks, self.data.len(), 0);
        }
        &mut self.marks
    }

    fn extra_mut(&mut self) -> &mut [u32] {
        if self.extra.is_empty() {
            refill(&mut self.extra, self.data.len(), 0);
        }
        &mut self.extra
    }

    fn make_plain(&mut self, at: usize, count: usize) {
        self.marks.get_mut(at..at + count).unwrap_or_default().fill(0);
    }

    pub fn len(&self) -> usize {
        self.data.len().saturating_sub(8)
    }

    /// The little-endian value of `size` bytes, if they are plain or, for a pointer, one pointer.
    #[inline(always)]
    pub fn read_plain(&self, at: usize, size: u32, is_pointer: bool) -> Option<Cell> {
        let mask = mask(8 * size);
        let (bits, marks) = (word(&self.data, at) & mask, self.marks_at(at) & mask);
        if !is_pointer {
            return (marks == 0).then_some(Cell::plain(bits));
        }
        let origins = self
            .extra
            .get(at..at + size as usize)
            .filter(|_| marks == (ONES * u64::from(CellState::ADDRESS.bits())) & mask)?;
        origins
            .iter()
            .all(|&origin| origin == origins[0])
            .then(|| Cell { origin: Origin(origins[0]), ..Cell::plain(bits) })
    }

    /// Writes a plain value or a pointer, in little-endian order.
    #[inline(always)]
    pub fn write_plain(&mut self, at: usize, size: u32, cell: Cell) {
        let mask = mask(8 * size);
        merge(&mut self.data, at, cell.bits, mask);
        if cell.origin != Origin::NONE {
            merge(self.marks_mut(), at, ONES * u64::from(CellState::ADDRESS.bits()), mask);
            self.extra_mut()[at..at + size as usize].fill(cell.origin.0);
        } else if !self.marks.is_empty() {
            merge(&mut self.marks, at, 0, mask);
        }
    }

    pub fn byte(&self, at: usize) -> Cell {
        let (state, extra) = (
            CellState::from_bits_retain(self.marks_at(at) as u8),
            self.extra.get(at).copied().unwrap_or(0),
        );
        let undef = if state.contains(CellState::UNDEF) { u64::from(!extra as u8) } else { 0 };
        let origin = if state.contains(CellState::ADDRESS) { Origin(extra) } else { Origin::NONE };
        Cell { bits: self.data[at].into(), undef, origin, state }
    }

    pub fn set_byte(&mut self, at: usize, byte: Cell) {
        let extra = if byte.state.contains(CellState::UNDEF) {
            u32::from(!byte.undef as u8)
        } else {
            byte.origin.0
        };
        self.data[at] = byte.bits as u8;
        if !byte.state.is_empty() || !self.marks.is_empty() {
            self.marks_mut()[at] = byte.state.bits();
        }
        if extra != 0 || !self.extra.is_empty() {
            self.extra_mut()[at] = extra;
        }
    }

    pub fn fill(&mut self, at: usize, count: usize, byte: Cell) {
        if byte.state.is_empty() {
            self.data[at..at + count].fill(byte.bits as u8);
            self.make_plain(at, count);
        } else {
            (at..at + count).for_each(|at| self.set_byte(at, byte));
        }
    }

    pub fn write_bytes(&mut self, at: usize, bytes: &[u8]) {
        self.data[at..at + bytes.len()].copy_from_slice(bytes);
        self.make_plain(at, bytes.len());
    }

    pub fn slice(&self, at: usize, count: usize) -> Contents {
        let padded = |bytes: &[u8]| {
            bytes.get(at..at + count).map_or(Vec::new(), |part| [part, &[0; 8]].concat())
        };
        let extra =
            self.extra.get(at..at + count).map_or(Vec::new(), |extra| [extra, &[0; 8]].concat());
        Contents { data: padded(&self.data), marks: padded(&self.marks), extra }
    }

    pub fn paste(&mut self, at: usize, source: &Contents) {
        let (count, range) = (source.len(), at..at + source.len());
        self.data[range.clone()].copy_from_slice(&source.data[..count]);
        if source.marks.iter().all(|&mark| mark == 0) {
            return self.make_plain(at, count);
        }
        self.marks_mut()[range.clone()].copy_from_slice(&source.marks[..count]);
        if !source.extra.is_empty() {
            self.extra_mut()[range].copy_from_slice(&source.extra[..count]);
        } else if !self.extra.is_empty() {
            self.extra[range].fill(0);
        }
    }

    /// The offsets at which the two may differ. Both have the same length.
    pub fn unlike<'a>(&'a self, other: &'a Contents) -> impl Iterator<Item = usize> + 'a {
        let is_alike = |at| {
            word(&self.data, at) == word(&other.data, at)
                && self.marks_at(at) | other.marks_at(at) == 0
        };
        (0..self.len())
            .step_by(8)
            .filter(move |&at| !is_alike(at))
            .flat_map(|at| at..self.len().min(at + 8))
    }
}

/// Makes `items` `count` copies of `item`. Fresh zeros take no memory until they are written, so
/// only an allocation that is about the right size is used again.
fn refill<T: Clone>(items: &mut Vec<T>, count: usize, item: T) {
    if count > items.capacity() || items.capacity() > count + 64 {
        *items = vec![item; count];
    } else {
        items.clear();
        items.resize(count, item);
    }
}

/// What an allocator sets aside when it is asked for `bytes`.
fn allocated(bytes: usize) -> u64 {
    (bytes as u64).next_multiple_of(16)
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().expect("eight bytes"))
}

#[inline(always)]
fn merge(bytes: &mut [u8], at: usize, value: u64, mask: u64) {
    let merged = word(bytes, at) & !mask | value & mask;
    bytes[at..at + 8].copy_from_slice(&merged.to_le_bytes());
}
