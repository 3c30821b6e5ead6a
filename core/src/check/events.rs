//! What the two sides of a trial have done to the world outside: output, input, volatile accesses
//! and `errno`. They are compared at each unknown call, so that their order with calls counts.

use super::compare::Fit;
use super::trial::{AFTER, BEFORE, Trial, TrialOutcome};
use crate::exec::{ObjectKind, VolatileAccess, VolatileLog};
use crate::ir::Opcode;

/// The code of `errno` for a result that is out of range.
const ERANGE: u64 = 34;

impl Trial<'_> {
    /// How the events since the last comparison differ.
    pub fn event_difference(&mut self) -> Option<TrialOutcome> {
        self.stream_difference().or_else(|| self.volatile_difference())
    }

    fn stream_difference(&mut self) -> Option<TrialOutcome> {
        let runtimes = self.machines.each_ref().map(|machine| &machine.runtime);
        let streams = [runtimes.map(|it| &it.stdout), runtimes.map(|it| &it.stderr)];
        for ([old, new], compared) in streams.into_iter().zip(self.compared_output) {
            if old[compared..] != new[compared..] {
                let common = old.iter().zip(new).take_while(|(a, b)| a == b).count();
                let tell = |_: &Self, side: usize| excerpt([old, new][side], common);
                return Some(self.differs("it prints something else", tell));
            }
        }
        self.compared_output = streams.map(|[old, _]| old.len());
        let reads_otherwise = runtimes[BEFORE].position != runtimes[AFTER].position;
        (reads_otherwise && !self.scene.input.is_program).then(|| {
            self.differs("it reads another amount of input", |_, side| {
                format!("reads {} bytes", runtimes[side].position)
            })
        })
    }

    fn volatile_difference(&mut self) -> Option<TrialOutcome> {
        let logs: [VolatileLog; 2] = self.machines.each_mut().map(|machine| {
            machine.audit.as_mut().map(|it| std::mem::take(&mut it.volatile)).unwrap_or_default()
        });
        let [old, new] = logs.each_ref().map(|log| &log.accesses);
        let first = (old.iter().zip(new).position(|(old, new)| self.accesses_differ(old, new)))
            .or((logs[BEFORE].count != logs[AFTER].count).then_some(old.len().min(new.len())))?;
        if old.iter().any(|access| access.opcode == Opcode::Call) {
            self.machines[BEFORE].doubt("a volatile `memcpy` or `memset` may be split in any way");
        }
        Some(self.differs("it makes other volatile accesses", |trial, side| {
            let Some(access) = logs[side].accesses.get(first) else {
                return format!("makes no further volatile access, and {}", trial.account(side));
            };
            let show = |value| trial.scene.show(side, &trial.machines[side], value);
            let what = match &access.stored {
                Some(value) => format!("store of `{}`", show(value)),
                None if access.opcode == Opcode::Load => format!("load of {} bytes", access.size),
                None => format!("write of {} bytes", access.size),
            };
            format!("makes a volatile {what} at `{}`", show(&access.pointer))
        }))
    }

    fn accesses_differ(&mut self, old: &VolatileAccess, new: &VolatileAccess) -> bool {
        // A pass may split a stack slot, and give the access to one of the parts.
        let is_local = |side: usize, access: &VolatileAccess| {
            let extent = self.machines[side].extent_of(access.pointer.cells[0]);
            extent.is_some_and(|extent| extent.kind == ObjectKind::Stack)
        };
        let are_local = is_local(BEFORE, old) && is_local(AFTER, new);
        let stored = old.stored.as_ref().zip(new.stored.as_ref());
        let stored = stored.filter(|(old, new)| old.shape.leaves == new.shape.leaves);
        let reached = self.comparison.reached.len();
        let differs = (old.opcode, old.size) != (new.opcode, new.size)
            || (!are_local
                && (self.values_differ([&old.pointer, &new.pointer])
                    || stored.is_some_and(|(old, new)| self.values_differ([old, new]))));
        self.comparison.reached.truncate(reached);
        differs
    }

    pub fn errno_difference(&mut self) -> Option<TrialOutcome> {
        let [old, new] = self.machines.each_ref().map(|machine| machine.errno());
        let mut fit = self.comparison.cell(self.machines.each_ref(), old, new, 32);
        // LLVM turns `pow(x, 2)` into `x * x`, and holds that to be right where it overflows.
        if old.bits == ERANGE || new.bits == ERANGE {
            fit = fit.min(Fit::Doubted("an optimiser need not keep the `errno` of an overflow"));
        }
        self.is_mismatch(fit).then(|| {
            self.differs("it leaves another value in `errno`", |trial, side| {
                let code = [old, new][side].bits as i32;
                format!("{}, with `errno` at {code}", trial.account(side))
            })
        })
    }
}

/// The part of some output around the byte at which it starts to differ.
fn excerpt(text: &[u8], at: usize) -> String {
    let (start, end) = (at.saturating_sub(20), at.saturating_sub(20) + 60);
    let lead = if start > 0 { "…" } else { "" };
    let tail = if text.len() > end { "…" } else { "" };
    let shown = text[start..text.len().min(end)].escape_ascii().to_string().replace('`', "\\x60");
    format!("prints `\"{lead}{shown}{tail}\"`")
}
