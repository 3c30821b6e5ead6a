//! A register: up to 64 bits, and what is known about them.

/// A scalar, or one limb of a wide one. Aggregates and vectors are runs of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Always a value that the program could really have. Undefined bits are 0.
    pub bits: u64,
    /// The bits that may be anything, anew at each use.
    pub undef: u64,
    /// The object that a pointer, or an integer that is an `ADDRESS`, was derived from.
    pub origin: Origin,
    pub state: CellState,
}

bitflags::bitflags! {
    /// What sets a value, or a byte of memory, apart from a plain one.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CellState: u8 {
        const UNDEF = 1;
        const POISON = 1 << 1;
        /// It depends on a free choice, so other values would be just as right.
        const VAGUE = 1 << 2;
        /// It is `VAGUE`, and another choice might have made it poison.
        const RISKY = 1 << 3;
        /// A NaN that an operation made, whose sign and payload are free.
        const NAN = 1 << 4;
        /// An integer that is an object's address; in memory, a byte of one or of a pointer.
        const ADDRESS = 1 << 5;
        /// The result of a comparing library call, of which only the sign is fixed.
        const SIGN = 1 << 6;
        /// In memory: the last byte of an integer such as `i1`, whose spare bits are free.
        const ODD = 1 << 7;
        /// Each way in which the bits can be one choice among several.
        const FREE = 0b1111_1100;
    }
}

/// Names an object: a slot in the table of objects, and how often that slot has been reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin(pub u32);

impl Origin {
    pub const NONE: Origin = Origin(0);
    pub const SLOTS: usize = 1 << 22;

    pub fn slot(self) -> usize {
        self.0 as usize % Origin::SLOTS
    }

    /// The name of the slot's next object.
    pub fn successor(self) -> Origin {
        Origin(self.0.wrapping_add(Origin::SLOTS as u32))
    }
}

impl Cell {
    pub const POISON: Cell = Cell { state: CellState::POISON, ..Cell::plain(0) };

    pub const fn plain(bits: u64) -> Cell {
        Cell { bits, undef: 0, origin: Origin::NONE, state: CellState::empty() }
    }

    pub fn undefined(width: u32) -> Cell {
        Cell { undef: crate::arith::narrow::mask(width), state: CellState::UNDEF, ..Cell::plain(0) }
    }

    pub fn with(self, state: CellState) -> Cell {
        Cell { state: self.state | state, ..self }
    }

    /// The pointer `bytes` further on.
    pub fn plus(self, bytes: u64) -> Cell {
        Cell { bits: self.bits.wrapping_add(bytes), ..self }
    }

    pub fn is_null(self) -> bool {
        self.bits == 0 && self.origin == Origin::NONE && self.state.is_empty()
    }

    /// "poison" or "undef", if it is either.
    pub fn flaw(self) -> Option<&'static str> {
        match self.state {
            state if state.contains(CellState::POISON) => Some("poison"),
            state if state.contains(CellState::UNDEF) => Some("undef"),
            _ => None,
        }
    }
}

impl CellState {
    /// What a value is that was computed from one in this state.
    pub fn derived(self) -> CellState {
        if self.intersects(CellState::FREE) {
            CellState::VAGUE | (self & CellState::RISKY)
        } else {
            CellState::empty()
        }
    }
}
