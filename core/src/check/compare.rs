//! Refinement: whether what the code after a step does is something that the code before it might.
//!
//! Poison before allows any value, and undef any value but poison.

use super::subject::is_local;
use crate::Map;
use crate::exec::{
    Argument, Cell, CellState, Lane, Leaf, Life, Machine, ObjectExtent, ObjectKind, Origin, Spot,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Same,
    /// They differ, but another free choice might make them the same.
    Unsure,
    Differs,
}

/// Compares the state of two machines, and finds out on the way which object is which.
#[derive(Default)]
pub struct MachineComparison {
    /// The object after the step that each object before it has turned out to be.
    pub partners: Map<Origin, Origin>,
    /// Objects that a compared pointer leads to.
    pub reached: Vec<Origin>,
}

/// The first byte in which two objects differ.
pub struct Mismatch {
    pub fit: Fit,
    pub spots: [Spot; 2],
}

impl MachineComparison {
    pub fn value(&mut self, machines: [&Machine; 2], [before, after]: [&Argument; 2]) -> Fit {
        if before.shape.leaves != after.shape.leaves {
            return Fit::Differs;
        }
        let fits = before.shape.leaves.iter().map(|leaf| {
            let [old, new] = [before, after].map(|value| Lane::read(&value.cells, leaf));
            let is_nan = |lane: &Lane| {
                !lane.is(CellState::UNDEF | CellState::POISON)
                    && lane.real(leaf.scalar).is_some_and(|real| real.is_nan())
            };
            if old.is(CellState::POISON)
                || (is_nan(&old)
                    && is_nan(&new)
                    && (old.state | new.state).contains(CellState::NAN))
            {
                return Fit::Same;
            }
            let limbs = leaf.cells().map(|index| {
                self.cell(
                    machines,
                    before.cells[index].with(old.state - CellState::UNDEF),
                    after.cells[index],
                    leaf.width,
                )
            });
            limbs.max().unwrap_or(Fit::Same)
        });
        fits.max().unwrap_or(Fit::Same)
    }

    fn cell(&mut self, machines: [&Machine; 2], old: Cell, new: Cell, width: u32) -> Fit {
        let is_free = |cell: Cell| cell.state.intersects(CellState::FREE - CellState::ADDRESS);
        let is_movable = |side: usize, cell: Cell| {
            cell.origin != Origin::NONE
                && machines[side]
                    .extent_of(cell)
                    .is_none_or(|extent| extent.kind != ObjectKind::Input)
        };
        let fit = if old.state.contains(CellState::POISON) {
            Fit::Same
        } else if new.state.contains(CellState::POISON) {
            return if old.state.contains(CellState::RISKY) { Fit::Unsure } else { Fit::Differs };
        } else if old.undef.count_ones() >= width.min(64) {
            Fit::Same
        } else if new.undef == 0 && (is_movable(0, old) || is_movable(1, new)) {
            self.address(machines, old, new)
        } else if (old.bits ^ new.bits | new.undef) & !old.undef == 0 {
            Fit::Same
        } else {
            Fit::Differs
        };
        let loses_sign = old.state == CellState::SIGN && new == Cell::plain(0) && width > 8;
        if !loses_sign && (is_free(old) || is_free(new)) { fit.min(Fit::Unsure) } else { fit }
    }

    /// Compares two addresses, of which at least one is in an object that could lie anywhere.
    fn address(&mut self, machines: [&Machine; 2], old: Cell, new: Cell) -> Fit {
        let (a, b) = match (machines[0].extent_of(old), machines[1].extent_of(new)) {
            // Nothing can be done with a dangling pointer, but an integer is still a number.
            (Some(a), b) if a.life == Life::Dead => {
                let is_gone = old.state.is_empty() || b.is_some_and(|b| b.life == Life::Dead);
                return if is_gone { Fit::Same } else { Fit::Unsure };
            }
            (Some(a), Some(b)) => (a, b),
            // An allocation may always fail.
            (Some(a), None)
                if new.is_null() && a.kind != ObjectKind::Heap && old.state.is_empty() =>
            {
                return Fit::Differs;
            }
            (None, Some(_)) if old.is_null() && new.state.is_empty() => return Fit::Differs,
            _ => return Fit::Unsure,
        };
        let names = [machines[0].program.name_of(a.origin), machines[1].program.name_of(b.origin)];
        let is_distinct = |side: usize, extent: &ObjectExtent| {
            extent.kind == ObjectKind::Input
                || (!extent.is_mergeable && is_shared(machines[side], extent.origin))
        };
        let is_made_up = |side: usize| {
            let globals = &machines[side].program.module.decls.globals;
            names[side].and_then(|name| globals.get(&name)).is_some_and(|global| global.inferred)
        };
        if names[0].is_none() || names[0] != names[1] {
            if is_made_up(0) || is_made_up(1) {
                return Fit::Unsure;
            } else if is_distinct(0, &a) && is_distinct(1, &b) {
                return Fit::Differs;
            } else if a.kind != b.kind
                || a.kind == ObjectKind::Function
                || is_distinct(0, &a)
                || is_distinct(1, &b)
            {
                // A pass may hand a callee the original in place of a copy, and the like.
                return Fit::Unsure;
            }
        }
        if *self.partners.entry(a.origin).or_insert(b.origin) != b.origin {
            return Fit::Unsure;
        }
        match a.offset(old.bits) == b.offset(new.bits) {
            true => {
                self.reached.push(a.origin);
                Fit::Same
            }
            false if a.size == b.size && a.kind != ObjectKind::Function => Fit::Differs,
            false => Fit::Unsure,
        }
    }

    /// Compares `count` bytes.
    pub fn bytes(
        &mut self,
        machines: &mut [&mut Machine; 2],
        spots: [Spot; 2],
        count: usize,
    ) -> Option<Mismatch> {
        let [old, new] = [0, 1].map(|side| {
            machines[side].contents(spots[side].origin).slice(spots[side].offset, count)
        });
        let pointer = Leaf::int(machines[0].program.pointer_bits);
        let (mut worst, mut resume) = (None::<Mismatch>, 0);
        for at in old.unlike(&new) {
            if at < resume {
                continue;
            }
            let here = spots.map(|spot| Spot { offset: spot.offset + at, ..spot });
            let (mut cells, mut width) = ([old.byte(at), new.byte(at)], 8);
            if cells.iter().any(|byte| byte.origin != Origin::NONE) {
                let size = pointer.width as usize / 8;
                let whole = [0, 1].map(|side| {
                    (at + size <= count).then(|| machines[side].peek(here[side], &pointer))
                });
                (cells, width, resume) = match whole {
                    [Some(old), Some(new)]
                        if !(old.state | new.state)
                            .intersects(CellState::UNDEF | CellState::POISON) =>
                    {
                        ([old, new], pointer.width, at + size)
                    }
                    _ => (
                        cells.map(|byte| {
                            Cell { origin: Origin::NONE, ..byte }.with(CellState::VAGUE)
                        }),
                        8,
                        at + 1,
                    ),
                };
            }
            if cells.iter().all(|byte| byte.state.contains(CellState::ODD)) {
                cells.iter_mut().for_each(|byte| byte.state -= CellState::ODD);
            }
            let fit = self.cell([machines[0], machines[1]], cells[0], cells[1], width);
            if fit > worst.as_ref().map_or(Fit::Same, |worst| worst.fit) {
                worst = Some(Mismatch { fit, spots: here });
            }
            if fit == Fit::Differs {
                break;
            }
        }
        worst
    }

    /// Compares two objects.
    pub fn object(
        &mut self,
        machines: &mut [&mut Machine; 2],
        origins: [Origin; 2],
    ) -> Option<Mismatch> {
        let spots = origins.map(|origin| Spot { origin, offset: 0 });
        let unsure = Some(Mismatch { fit: Fit::Unsure, spots });
        let [Some(a), Some(b)] =
            [0, 1].map(|side| machines[side].memory.extent(origins[side]).copied())
        else {
            return unsure;
        };
        if a.life != Life::Alive || a.kind == ObjectKind::Function {
            return None;
        } else if b.life == Life::Dead {
            return Some(Mismatch { fit: Fit::Differs, spots });
        } else if (0..2).any(|side| machines[side].materialize(origins[side]).is_err())
            || (a.is_open_ended != b.is_open_ended)
        {
            return unsure;
        }
        machines[0].executed += a.size / 64;
        let found = self.bytes(machines, spots, a.size.min(b.size) as usize);
        // Nobody may be looking at the part that is gone.
        if a.size == b.size { found } else { unsure }
    }
}

/// Whether `origin` is a global or a function that other modules can name.
pub fn is_shared(machine: &Machine, origin: Origin) -> bool {
    let module = &machine.program.module;
    let linkage = |name| {
        module
            .decls
            .globals
            .get(&name)
            .map(|global| global.linkage)
            .or_else(|| Some(module.functions.get(&name)?.header().linkage))
    };
    machine
        .program
        .name_of(origin)
        .and_then(linkage)
        .is_some_and(|linkage| !is_local(module, linkage))
}
