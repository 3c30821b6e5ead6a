//! What can be seen of the two sides of a trial where they stand: results, calls, output, memory.

use super::callee;
use super::compare::{Fit, Mismatch, is_shared};
use super::trial::{AFTER, BEFORE, Trial, TrialOutcome};
use crate::exec::{Argument, Call, Cell, Life, ObjectKind, Origin, Promises, Rights, Stop};

impl Trial<'_> {
    /// How the two sides differ where they stand now.
    pub fn difference(&mut self, before: &Stop, after: &Stop) -> Option<TrialOutcome> {
        let reason = match (before, after) {
            (_, Stop::Undefined(_)) => {
                "it has undefined behaviour after the step, and had none before"
            }
            (Stop::Unknown(old), Stop::Unknown(new))
                if self.is_stuck[BEFORE] == self.is_stuck[AFTER] =>
            {
                return self.call_difference([old, new]);
            }
            (Stop::Returned(old), Stop::Returned(new)) if self.values_differ([old, new]) => {
                "it returns another value"
            }
            (Stop::Returned(_), Stop::Returned(_)) => {
                return self.stream_difference().or_else(|| self.memory_difference(None));
            }
            (Stop::Exited(old), Stop::Exited(new)) if old != new => "it exits with another status",
            (Stop::Exited(_), Stop::Exited(_)) | (Stop::Aborted(_), Stop::Aborted(_)) => {
                return self.stream_difference();
            }
            (Stop::Unknown(_), _) | (_, Stop::Unknown(_)) => self.other_calls(),
            _ => "it ends in another way",
        };
        Some(self.differs(reason, |trial, side| trial.account(side)))
    }

    fn differs(
        &self,
        reason: &'static str,
        account: impl Fn(&Self, usize) -> String,
    ) -> TrialOutcome {
        TrialOutcome::Differs(
            reason,
            [BEFORE, AFTER]
                .map(|side| if self.is_narrated { account(self, side) } else { String::new() }),
        )
    }

    fn values_differ(&mut self, values: [&Argument; 2]) -> bool {
        let fit = self.comparison.value([&self.machines[BEFORE], &self.machines[AFTER]], values);
        self.is_unsure |= fit == Fit::Unsure;
        fit == Fit::Differs
    }

    /// The reason for a sequence of calls that differs, with a doubt if it may only seem to.
    fn other_calls(&mut self) -> &'static str {
        for side in [BEFORE, AFTER] {
            let Some(Stop::Unknown(call)) = &self.stops[side] else { continue };
            let has_body = call
                .name
                .and_then(|name| self.machines[1 - side].program.module.functions.get(&name))
                .is_some_and(|other| !other.is_declaration());
            let is_also_movable = !self.is_stuck[side]
                && self.effects.contains_key(&callee::callee_key(&self.machines[side], call));
            let is_final =
                call.never_returns || matches!(self.stops[1 - side], Some(Stop::Aborted(_)));
            if callee::may_be_reordered(&self.machines[side], call) && !is_final {
                self.machines[side].doubt("a call's attributes may allow another order of calls");
            } else if has_body || is_also_movable {
                self.machines[side].doubt("the two sides know different things about a callee");
            }
        }
        "it makes other calls"
    }

    fn call_difference(&mut self, calls: [&Call; 2]) -> Option<TrialOutcome> {
        let [old, new] = calls;
        let keys =
            [BEFORE, AFTER].map(|side| callee::callee_key(&self.machines[side], calls[side]));
        if keys[0] != keys[1] || old.args.len() != new.args.len() {
            let reason = self.other_calls();
            return Some(self.differs(reason, |trial, side| trial.account(side)));
        } else if self.is_stuck[BEFORE] {
            return None;
        }
        self.comparison.reached.clear();
        for (index, promises) in old.arg_promises.iter().enumerate() {
            let (args, reached) =
                (calls.map(|call| &call.args[index]), self.comparison.reached.len());
            if let Some((size, _)) = promises.byval {
                match self.copy_difference(args.map(|arg| arg.cells[0]), size) {
                    None => continue,
                    found => return found,
                }
            } else if self.values_differ(args) {
                if callee::may_be_reordered(&self.machines[BEFORE], old) {
                    self.other_calls();
                }
                return Some(
                    self.differs("it passes other arguments", |trial, side| trial.account(side)),
                );
            }
            let given = args[BEFORE]
                .cells
                .iter()
                .map(|cell| cell.origin)
                .filter(|&origin| origin != Origin::NONE);
            self.comparison.reached.truncate(reached);
            self.comparison.reached.extend(
                given.clone().filter(|_| {
                    (old.effects.arguments - promises.forbidden).contains(Rights::READ)
                }),
            );
            self.captured.extend(
                given
                    .filter(|origin| !promises.nocapture && !self.captured.contains(origin))
                    .collect::<Vec<_>>(),
            );
        }
        let ends = old.never_returns.then(|| self.stream_difference()).flatten();
        ends.or_else(|| self.memory_difference(Some(old)))
    }

    /// Compares what two `byval` arguments hold.
    fn copy_difference(&mut self, pointers: [Cell; 2], size: u64) -> Option<TrialOutcome> {
        let spots = [BEFORE, AFTER]
            .map(|side| self.machines[side].access(pointers[side], size, 1, Rights::READ).ok());
        let [Some(old), Some(new)] = spots else {
            self.is_unsure = true;
            return None;
        };
        let mismatch =
            self.comparison.bytes(&mut self.machines.each_mut(), [old, new], size as usize);
        self.conclude(mismatch)
    }

    fn stream_difference(&self) -> Option<TrialOutcome> {
        let runtimes = self.machines.each_ref().map(|machine| &machine.runtime);
        let [old, new] =
            [runtimes.map(|runtime| &runtime.stdout), runtimes.map(|runtime| &runtime.stderr)]
                .into_iter()
                .find(|[old, new]| old != new)
                .or_else(|| {
                    (runtimes[BEFORE].position != runtimes[AFTER].position
                        && !self.scene.input.is_program)
                        .then_some([&runtimes[BEFORE].stdout; 2])
                })?;
        if old == new {
            return Some(self.differs("it reads another amount of input", |_, side| {
                format!("reads {} bytes", runtimes[side].position)
            }));
        }
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count().saturating_sub(20);
        let excerpt = |_: &Self, side: usize| {
            let text = [old, new][side];
            let (lead, tail) =
                (if start > 0 { "…" } else { "" }, if text.len() > start + 60 { "…" } else { "" });
            format!(
                "prints `\"{lead}{}{tail}\"`",
                text[start..text.len().min(start + 60)]
                    .escape_ascii()
                    .to_string()
                    .replace('`', "\\x60")
            )
        };
        Some(self.differs("it prints something else", excerpt))
    }

    /// Whether no callee can see the object unless it is handed to it.
    pub fn is_private(&self, origin: Origin) -> bool {
        self.machines[BEFORE].is_exclusive(origin)
            || (self.fresh.contains(&origin) && !self.captured.contains(&origin))
    }

    /// Compares the memory that `call` can read, or without one the memory that the caller can.
    fn memory_difference(&mut self, call: Option<&Call>) -> Option<TrialOutcome> {
        let subject = self.scene.subject;
        let mut work = std::mem::take(&mut self.comparison.reached);
        if call.is_none_or(|call| call.effects.other.contains(Rights::READ))
            && !(call.is_none() && self.scene.input.is_program)
        {
            for side in [BEFORE, AFTER] {
                let written = self.machines[side]
                    .memory
                    .objects()
                    .filter(|object| object.is_written || object.extent.life == Life::Dead);
                for origin in written.map(|object| object.extent.origin).collect::<Vec<_>>() {
                    // A callee cannot name an internal global, and a pass over the whole module may use one as it likes.
                    let sees_all = call.is_none() && !subject.is_module_wide;
                    let is_unnamed = self.machines[side].program.name_of(origin).is_none();
                    let known = self.counterpart(side, origin).filter(|&other| {
                        let ends = [(side, origin), (1 - side, other)];
                        is_unnamed
                            || sees_all
                            || ends.iter().all(|&(side, it)| is_shared(&self.machines[side], it))
                    });
                    let known = known.map(|other| [origin, other][side]);
                    work.extend(known.filter(|&origin| {
                        if call.is_some() {
                            !self.is_private(origin)
                        } else {
                            !self.fresh.contains(&origin)
                        }
                    }));
                }
            }
            work.extend(
                self.captured.iter().filter(|&&origin| call.is_none() || !self.is_private(origin)),
            );
        }
        let module = &subject.programs[BEFORE].module;
        if call.is_none()
            && subject
                .header
                .params
                .iter()
                .any(|param| Promises::of(module, &[param.attrs]).is_dead_after)
        {
            self.machines[BEFORE].doubt("`dead_on_return` is not modelled");
        }
        let mut done = Vec::new();
        while let Some(origin) = work.pop() {
            let other =
                self.counterpart(BEFORE, origin).or(self.comparison.partners.get(&origin).copied());
            let Some(other) = other.filter(|_| !done.contains(&origin)) else { continue };
            done.push(origin);
            let mismatch = self.comparison.object(&mut self.machines.each_mut(), [origin, other]);
            if let Some(outcome) = self.conclude(mismatch) {
                return Some(outcome);
            }
            // A callee that reads only its arguments does not follow the pointers in them.
            work.extend(
                self.comparison
                    .reached
                    .drain(..)
                    .filter(|_| call.is_none_or(|call| call.effects.other.contains(Rights::READ))),
            );
        }
        None
    }

    /// The same global, or the same object of the caller's, on the other side.
    fn counterpart(&mut self, side: usize, origin: Origin) -> Option<Origin> {
        let extent = *self.machines[side].memory.extent(origin)?;
        if extent.kind == ObjectKind::Input {
            let target = self.scene.target_of(side, extent.pointer())?;
            return self
                .scene
                .place(1 - side, &mut self.machines[1 - side], target)
                .ok()
                .map(|pointer| pointer.origin);
        }
        let paired = self.comparison.partners.get(&origin).copied().filter(|_| side == BEFORE);
        let name = self.machines[side].program.name_of(origin)?;
        paired.or(self.machines[1 - side].program.origin_of(name))
    }

    fn conclude(&mut self, mismatch: Option<Mismatch>) -> Option<TrialOutcome> {
        let Mismatch { fit, spots } = mismatch?;
        self.is_unsure |= fit == Fit::Unsure;
        self.unlike_bytes = self.unlike_bytes.or((fit == Fit::Differs).then_some(spots));
        let contents = (fit == Fit::Differs && self.is_narrated)
            .then(|| [BEFORE, AFTER].map(|side| self.show_spot(side, spots[side])));
        (fit == Fit::Differs).then(|| {
            TrialOutcome::Differs("it leaves other values in memory", contents.unwrap_or_default())
        })
    }
}
