//! Stand-ins for the functions that have no body. Each does what its attributes allow: it may
//! write memory, return null or poison, or never return.

use super::callee::{callee_key, has, may_halt, pointers};
use super::dice::{Dice, key_of, mix};
use super::scene::Target;
use super::trial::{BEFORE, Trial};
use crate::exec::{
    Call, Cell, CellState, Lane, Life, Machine, ObjectKind, Origin, Rights, Spot, Step, Stop,
};
use crate::ir::Int;

/// An uninitialised object that is passed to a stand-in gets up to this many bytes.
const MAX_INITIALIZED: usize = 128;

/// What a stand-in returns, in words that mean the same on both sides.
#[derive(Clone)]
pub enum Answer {
    Lanes(Vec<Result<Lane, Target>>),
    /// The argument at this position.
    Argument(usize),
}

/// The place that `pointer` points to, if the running functions let a callee use it so.
fn usable(machine: &mut Machine, pointer: Cell, rights: Rights) -> Option<Spot> {
    let extent = machine.extent_of(pointer).filter(|extent| {
        pointer.state.is_empty()
            && extent.life == Life::Alive
            && extent.kind != ObjectKind::Function
    })?;
    let is_allowed = machine.granted(&extent).contains(rights)
        && !(extent.is_constant && rights.contains(Rights::WRITE));
    let offset = extent.offset(pointer.bits);
    (is_allowed && offset < extent.size && machine.materialize(extent.origin).is_ok())
        .then_some(Spot { origin: extent.origin, offset: offset as usize })
}

fn write(machine: &mut Machine, spot: Spot, byte: u8) {
    machine.contents_mut(spot.origin).write_bytes(spot.offset, &[byte]);
    machine.memory.object_mut(spot.origin).into_iter().for_each(|object| object.is_written = true);
}

impl Trial<'_> {
    /// Answers a movable call on one side. What it does depends on its arguments alone. Gives
    /// false if it never returns.
    pub fn answer_movable(&mut self, side: usize, call: &Call) -> Step<bool> {
        self.do_calls_matter = true;
        let machine = &mut self.machines[side];
        let mut key = callee_key(machine, call);
        if *self.effects.entry(key).or_insert(call.effects) != call.effects {
            machine.doubt("calls of one function differ in their attributes");
        }
        let mut is_vague = false;
        for cell in call.args.iter().flat_map(|arg| &arg.cells) {
            let extent = machine
                .extent_of(*cell)
                .filter(|extent| cell.origin != Origin::NONE && extent.kind != ObjectKind::Input);
            let name = extent.and_then(|extent| machine.program.name_of(extent.origin));
            is_vague |= !cell.state.is_empty()
                || extent.is_some_and(|extent| !super::compare::is_shared(machine, extent.origin));
            key = mix(
                key,
                extent.map_or(cell.bits, |extent| {
                    mix(
                        name.map_or(0, |name| key_of(&machine.program.module[name])),
                        extent.offset(cell.bits),
                    )
                }),
            );
        }
        for (_, pointer, _) in pointers(call).filter(|&(.., rights)| rights.contains(Rights::READ))
        {
            let byte = usable(machine, pointer, Rights::READ)
                .map(|spot| machine.contents(spot.origin).byte(spot.offset));
            is_vague |= byte.is_some_and(|byte| !byte.state.is_empty());
            key = mix(key, byte.map_or(0, |byte| byte.bits));
        }
        let mut dice = self.scene.dice(key);
        let byte = dice.roll() as u8;
        for (_, pointer, _) in pointers(call).filter(|&(.., rights)| rights.contains(Rights::WRITE))
        {
            usable(machine, pointer, Rights::WRITE)
                .into_iter()
                .for_each(|spot| write(machine, spot, byte));
        }
        if is_vague {
            machine.doubt("a call's result depends on a free choice");
        }
        let may_halt = may_halt(machine, call)
            && !has(machine, call, "mustprogress")
            && !self.scene.input.is_program
            && side == BEFORE;
        let halts = dice.one_in(12);
        if *self.halts.entry(key).or_insert(halts && may_halt) {
            return Ok(false);
        }
        let answer = self
            .answers
            .get(&key)
            .cloned()
            .unwrap_or_else(|| self.choose_answer(&mut dice, key, call, &[]));
        self.answers.insert(key, answer.clone());
        self.give(side, call, &answer, Vec::new()).map(|()| true)
    }

    /// Lets a call of the sequence do its work, on each side that has one. Gives what became of each.
    pub fn answer_in_sequence(&mut self, calls: &[&Call]) -> Vec<Step<()>> {
        let (call, key) = (calls[BEFORE], mix(key_of("call"), self.calls_made));
        let mut dice = self.scene.dice(key);
        let is_gentle =
            self.scene.input.is_program || self.scene.input.seed < 4 || self.scene.is_plain(key);
        // The places that it writes, on each side, and whether the call after the step allows that.
        let mut places: Vec<(Vec<Cell>, bool)> = Vec::new();
        for (index, ..) in pointers(call).filter(|(.., rights)| rights.contains(Rights::WRITE)) {
            let found = calls.iter().map(|call| pointers(call).find(|&(at, ..)| at == index));
            let Some(found) = found.collect::<Option<Vec<_>>>() else { continue };
            let is_allowed = found.iter().all(|(.., rights)| rights.contains(Rights::WRITE));
            places.push((found.iter().map(|&(_, pointer, _)| pointer).collect(), is_allowed));
        }
        let arguments = places.len();
        if call.effects.other.contains(Rights::WRITE) {
            let is_allowed = calls.iter().all(|call| call.effects.other.contains(Rights::WRITE));
            let chosen = self.reachable_places(calls.len()).into_iter().filter(|_| dice.one_in(2));
            places.extend(chosen.map(|place| (place, is_allowed)));
        }
        let mut breaks_promise = false;
        let mut deeds = Vec::new();
        for (index, (pointers, is_allowed)) in places.iter().enumerate() {
            let spots: Vec<_> = pointers
                .iter()
                .zip(&mut self.machines)
                .map(|(&pointer, machine)| usable(machine, pointer, Rights::WRITE))
                .collect();
            let Some(first) = spots[BEFORE] else { continue };
            let Some(spots) = spots.into_iter().collect::<Option<Vec<Spot>>>() else {
                self.machines[BEFORE].doubt("a callee may write memory that only one side has");
                continue;
            };
            let room = spots
                .iter()
                .zip(&self.machines)
                .map(|(spot, machine)| machine.contents(spot.origin).len() - spot.offset)
                .min()
                .unwrap_or(0);
            let overwrites = !is_gentle && dice.one_in(2);
            for at in 0..room.min(if index < arguments { MAX_INITIALIZED } else { 1 }) {
                // A pointer is left whole, so that the caller can go on using it.
                let old = self.machines[BEFORE].contents(first.origin).byte(first.offset + at);
                if old.state.contains(CellState::UNDEF)
                    || (at == 0 && overwrites && old.origin == Origin::NONE)
                {
                    breaks_promise |= !is_allowed;
                    self.do_calls_matter = true;
                    let byte = if at == 0 { old.bits as u8 ^ (1 + dice.below(3) as u8) } else { 0 };
                    spots.iter().zip(&mut self.machines).for_each(|(spot, machine)| {
                        write(machine, Spot { offset: spot.offset + at, ..*spot }, byte)
                    });
                    deeds.extend((at == 0 && self.is_narrated).then(|| {
                        format!(
                            "writes the byte {byte} to `{}`",
                            self.show_pointer(BEFORE, pointers[BEFORE])
                        )
                    }));
                }
            }
        }
        let aliases = if is_gentle {
            Vec::new()
        } else {
            self.reachable_places(1)
                .into_iter()
                .filter_map(|place| self.scene.target_of(BEFORE, place[0]))
                .collect()
        };
        let capturing: Vec<usize> = pointers(call)
            .map(|(index, ..)| index)
            .filter(|&index| {
                !call.arg_promises[index].nocapture && call.arg_promises[index].byval.is_none()
            })
            .collect();
        let gives_pointer = call.result.single().is_some_and(|leaf| leaf.is_pointer())
            && !call.result_promises.noalias;
        let answer = match dice.pick(&capturing) {
            Some(&index)
                if gives_pointer
                    && !is_gentle
                    && dice.one_in(5)
                    && !call.arg_promises.iter().any(|promises| promises.returned) =>
            {
                Answer::Argument(index)
            }
            _ => self.choose_answer(&mut dice, key, call, &aliases),
        };
        let finish = |(side, call): (usize, &&Call)| match side != BEFORE && breaks_promise {
            true => Err(Box::new(Stop::Undefined(
                "the callee writes memory that the call's attributes say it does not".into(),
            ))),
            false => self.give(side, call, &answer, deeds.clone()),
        };
        calls.iter().enumerate().map(finish).collect()
    }

    /// What any function can reach without being given it, as a pointer on each of `sides` sides.
    fn reachable_places(&mut self, sides: usize) -> Vec<Vec<Cell>> {
        let globals = self.scene.subject.shared.iter().map(|&name| Target::Global(name));
        let mut places = Vec::new();
        for target in self.scene.objects().into_iter().chain(globals) {
            let cells = (0..sides)
                .map(|side| self.scene.place(side, &mut self.machines[side], target).ok())
                .collect::<Option<Vec<Cell>>>();
            places.extend(cells.filter(|cells| !self.is_private(cells[BEFORE].origin)));
        }
        for origin in &self.captured {
            let origins = [Some(*origin), self.comparison.partners.get(origin).copied()];
            let start = |side: usize| {
                Some(
                    self.machines[side]
                        .memory
                        .extent(origins[side]?)
                        .filter(|extent| extent.kind != ObjectKind::Input)?
                        .pointer(),
                )
            };
            places.extend(
                (0..sides)
                    .map(start)
                    .collect::<Option<Vec<Cell>>>()
                    .filter(|_| !self.machines[BEFORE].is_exclusive(*origin)),
            );
        }
        places
    }

    fn choose_answer(
        &mut self,
        dice: &mut Dice,
        key: u64,
        call: &Call,
        aliases: &[Target],
    ) -> Answer {
        if let Some(index) = call.arg_promises.iter().position(|promises| promises.returned) {
            return Answer::Argument(index);
        }
        let promises = &call.result_promises;
        let is_zero = call.result.cells > 0 && self.scene.is_plain(mix(key, key_of("result")));
        let lanes = call.result.leaves.iter().map(|leaf| match leaf.is_pointer() {
            false if is_zero => Ok(Int::new(leaf.width, 0).into()),
            _ if self.scene.allows_poison(promises) && dice.one_in(3) => {
                Ok(Lane::poison(leaf.width))
            }
            true => Err(self.scene.pointer(dice, mix(key, leaf.cell as u64), promises, aliases)),
            false => Ok(self.scene.numbers.scalar(dice, leaf, promises).into()),
        });
        Answer::Lanes(lanes.collect())
    }

    /// Returns from the call on one side.
    fn give(
        &mut self,
        side: usize,
        call: &Call,
        answer: &Answer,
        mut deeds: Vec<String>,
    ) -> Step<()> {
        let mut cells = Vec::new();
        match answer {
            Answer::Argument(index) => {
                cells.extend(call.args.get(*index).into_iter().flat_map(|arg| &arg.cells))
            }
            Answer::Lanes(lanes) => {
                for lane in lanes {
                    match lane {
                        Ok(lane) => lane.write(&mut cells),
                        Err(target) => {
                            cells.push(self.scene.place(side, &mut self.machines[side], *target)?)
                        }
                    }
                }
            }
        }
        if cells.len() != call.result.cells {
            self.machines[side].doubt("a call does not have its callee's type");
            cells = call.result.filled(|_| Cell::POISON);
        }
        if call.result_promises.noalias && side == BEFORE {
            self.fresh.extend(cells.iter().map(|cell| cell.origin));
        }
        if self.is_narrated {
            let result = crate::exec::Argument { shape: call.result.clone(), cells: cells.clone() };
            deeds.extend((!cells.is_empty()).then(|| {
                format!("returns `{}`", self.scene.show(side, &self.machines[side], &result))
            }));
            self.log(side, call, &deeds.join(", "));
        }
        self.machines[side].finish_call(cells)
    }
}
