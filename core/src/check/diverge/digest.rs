//! Values as numbers that mean the same on both sides of a step, one for each cell.

use super::sites::{Aspect, MatchedSite, Sites};
use crate::check::dice::mix;
use crate::check::trial::BEFORE;
use crate::exec::{Cell, CellState, Machine, Moment, ObjectKind, Origin, Phase};
use crate::ir::{Block, Inst, Opcode, Symbol};

// A plain value is hashed, so it is none of these.
/// Poison before the step, or something that the two sides have no common word for.
const ANYTHING: u64 = 0;
/// Undef before the step, or a free choice.
const ANY_VALUE: u64 = 1;
const POISON: u64 = 2;
const UNDEF: u64 = 3;
/// A block that both sides have, but that only one side's branch leads to.
const ELSEWHERE: u64 = 4;

/// Whether the cell after the step refines the one before it.
pub fn agree(before: u64, after: u64) -> bool {
    match (before, after) {
        (ANYTHING, _) | (_, ANYTHING) => true,
        (_, POISON) => false,
        (ANY_VALUE, _) | (_, ANY_VALUE) => true,
        _ => before == after,
    }
}

/// The `alloca` that made each stack slot, by the slot of its origin.
#[derive(Default)]
pub struct SlotMakers(Vec<Option<(Origin, Symbol, Inst)>>);

impl SlotMakers {
    pub fn notice(&mut self, moment: &Moment) {
        if moment.phase == Phase::Ended && moment.opcode() == Opcode::Alloca {
            let origin = moment.result().cells[0].origin;
            self.0.resize(self.0.len().max(origin.slot() + 1), None);
            self.0[origin.slot()] = Some((origin, moment.function, moment.inst));
        }
    }

    pub fn of(&self, origin: Origin) -> Option<(Symbol, Inst)> {
        let (made, function, inst) = (*self.0.get(origin.slot())?)?;
        (made == origin).then_some((function, inst))
    }
}

/// The block that a branch has just gone to.
pub fn target(sites: &Sites, side: usize, moment: &Moment) -> Option<Block> {
    sites.functions.get(&moment.function)?.sides[side].block_of(moment.next())
}

pub struct Digester<'a> {
    pub sites: &'a Sites,
    pub slots: &'a SlotMakers,
    pub side: usize,
}

impl Digester<'_> {
    /// Gives `take` the digest of each cell that `site` has at this moment.
    pub fn each(&self, site: &MatchedSite, moment: &Moment, mut take: impl FnMut(u64)) {
        let cell = |cell: &Cell| take(self.cell(moment.machine, *cell));
        match site.aspect {
            Aspect::Result => moment.result().cells.iter().for_each(cell),
            Aspect::Operands => moment.operands().flat_map(|held| held.cells).for_each(cell),
            Aspect::Target => {
                let other = &self.sites.functions[&site.function].sides[1 - self.side];
                take(match target(self.sites, self.side, moment) {
                    Some(to) if site.targets.binary_search(&to).is_ok() => {
                        mix(1, to.as_u32().into())
                    }
                    Some(to) if other.has_block(to) => ELSEWHERE,
                    _ => ANYTHING,
                })
            }
        }
    }

    fn cell(&self, machine: &Machine, cell: Cell) -> u64 {
        let is_before = self.side == BEFORE;
        match cell.state {
            state if state.is_empty() && cell.origin == Origin::NONE => mix(1, cell.bits),
            state if state.is_empty() => self.pointer(machine, cell).unwrap_or(ANY_VALUE),
            state if is_before && state.intersects(CellState::POISON | CellState::RISKY) => {
                ANYTHING
            }
            state if state.contains(CellState::POISON) => POISON,
            state if !is_before && state.contains(CellState::UNDEF) => UNDEF,
            _ => ANY_VALUE,
        }
    }

    /// An object may lie anywhere, so it goes by its name, by its `alloca`, or else by its size.
    fn pointer(&self, machine: &Machine, pointer: Cell) -> Option<u64> {
        let extent = machine.memory.extent(pointer.origin)?;
        let object = match (machine.program.name_of(extent.origin), self.slots.of(extent.origin)) {
            _ if extent.kind == ObjectKind::Input => return Some(mix(1, pointer.bits)),
            (Some(_), _) if extent.is_mergeable => return None,
            (Some(name), _) => mix(2, name.as_u32().into()),
            (_, Some((function, alloca))) => {
                let other = &self.sites.functions.get(&function)?.sides[1 - self.side];
                other.has_inst(alloca).then(|| mix(3, alloca.as_u32().into()))?
            }
            _ => mix(4, extent.size),
        };
        Some(mix(object, extent.offset(pointer.bits)))
    }
}
