//! Which bytes of a scene's memory a run reads before it has written them.

use crate::exec::{Cell, Machine, Moment, ObjectKind, Observer, Origin, Phase};
use rustc_hash::FxHashMap;

/// A scene fills no larger object.
const MAX_BYTES: u64 = 1 << 17;

#[derive(Clone, Copy, PartialEq)]
pub enum FirstUse {
    None,
    Read,
    Written,
}

/// For each global and each object of the caller's: its first bytes, and what the run first did to each.
#[derive(Default)]
pub struct Reads(pub FxHashMap<Origin, Vec<(Cell, FirstUse)>>);

impl Reads {
    fn keep(&mut self, machine: &Machine, origin: Origin) {
        let Some(object) = machine.memory.object(origin) else { return };
        let is_given = matches!(object.extent.kind, ObjectKind::Input | ObjectKind::Global);
        if is_given && object.extent.size <= MAX_BYTES {
            let bytes =
                (0..object.contents.len()).map(|at| (object.contents.byte(at), FirstUse::None));
            self.0.entry(origin).or_insert_with(|| bytes.collect());
        }
    }
}

impl Observer for Reads {
    fn notice(&mut self, moment: &Moment) {
        let machine = moment.machine;
        match moment.phase {
            Phase::Entered if moment.depth() == 1 => {
                machine.memory.objects().for_each(|object| self.keep(machine, object.extent.origin))
            }
            // What a stand-in returns is made later.
            Phase::Starts => {
                let cells = moment.operands().flat_map(|operand| operand.cells);
                cells.for_each(|cell| self.keep(machine, cell.origin))
            }
            _ => {}
        }
        for touch in moment.touches {
            let bytes = self.0.get_mut(&touch.spot.origin).into_iter().flatten();
            for (_, first) in bytes.skip(touch.spot.offset).take(touch.size) {
                if *first == FirstUse::None {
                    *first = if touch.is_write { FirstUse::Written } else { FirstUse::Read };
                }
            }
        }
    }
}
