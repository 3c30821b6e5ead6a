//! `constprop`, move by move: lattice values, executable edges and the two work lists.

use super::{AlgorithmInput, Canvas, Words};
use crate::Map;
use crate::fold::is_foldable;
use crate::ir::{Block, Inst, Opcode, Value};
use crate::passes::args;
use crate::passes::constprop::{self, ConstpropMove, Lattice, lattice_of};
use crate::view::{LensView, Tone};
use cranelift_entity::{EntitySet, SecondaryMap};

pub(super) fn show(mut subject: AlgorithmInput) -> LensView {
    let events = constprop::moves(&subject.function, &mut subject.module);
    let words = Words::of(&subject.module, &subject.function);
    // The last move is to find the work lists empty.
    let total = events.len() + 1;
    let done = subject.moves.min(total);
    let mut state = ConstpropState::default();
    state.waiting_blocks.extend(subject.function.entry().map(|entry| (entry, ())));
    events.iter().take(done).for_each(|&event| state.apply(event));

    let mut canvas = Canvas::default();
    state.draw(words, &mut canvas);
    let caption = match done.checked_sub(1).map(|last| events.get(last)) {
        Some(Some(&event)) => state.tell(event, words, &mut canvas),
        Some(None) => state.conclusion(words),
        None => subject.opening(
            "constprop",
            "it assumes that no block runs and no value varies, until it is forced to give way",
        ),
    };
    canvas.finish(caption, done, total)
}

#[derive(Default)]
struct ConstpropState {
    values: SecondaryMap<Inst, Lattice>,
    /// What the value that was last lowered had been.
    previous: Lattice,
    running: EntitySet<Block>,
    edges: Vec<(Block, Block)>,
    waiting_values: Vec<Inst>,
    waiting_blocks: Map<Block, ()>,
}

impl ConstpropState {
    fn apply(&mut self, event: ConstpropMove) {
        match event {
            ConstpropMove::Entered(block) => {
                self.running.insert(block);
                self.waiting_blocks.shift_remove(&block);
            }
            ConstpropMove::Spread(_) => _ = self.waiting_values.pop(),
            ConstpropMove::Lowered { inst, state, .. } => {
                self.previous = std::mem::replace(&mut self.values[inst], state);
                self.waiting_values.push(inst);
            }
            ConstpropMove::Opened { from, to } => {
                self.edges.push((from, to));
                if !self.running.contains(to) {
                    self.waiting_blocks.shift_remove(&to);
                    self.waiting_blocks.insert(to, ());
                }
            }
        }
    }

    /// The values that the pass would replace if it stopped now.
    fn constants(&self, words: Words) -> Vec<(Inst, Value)> {
        let blocks = words.before.blocks().filter(|&block| self.running.contains(block));
        let constant = |inst| match self.values[inst] {
            Lattice::Constant(value) => Some((inst, value.into())),
            _ => None,
        };
        blocks.flat_map(|block| words.before.code(block)).filter_map(constant).collect()
    }

    fn draw(&self, words: Words, canvas: &mut Canvas) {
        for block in words.before.blocks().filter(|&block| !self.running.contains(block)) {
            let is_waiting = self.waiting_blocks.contains_key(&block);
            canvas.block(block).tone = if is_waiting { Tone::Secondary } else { Tone::Faded };
        }
        for from in words.before.blocks() {
            words.before.successors(from).for_each(|to| canvas.edge(from, to, Tone::Faded));
        }
        self.edges.iter().for_each(|&(from, to)| canvas.edge(from, to, Tone::Primary));
        for (inst, &state) in self.values.iter() {
            match state {
                Lattice::NotYetComputed => {}
                Lattice::Varying => canvas.line(inst).note = Some("varying".to_owned()),
                Lattice::Constant(value) => {
                    canvas.line(inst).note = Some(format!("= {}", words.plain(value)));
                    canvas.line(inst).tone = Tone::Primary;
                }
            }
        }
        self.waiting_values.iter().for_each(|&inst| canvas.line(inst).tone = Tone::Secondary);
        canvas.legend(&[
            (Tone::Current, "being worked on"),
            (Tone::Primary, "executable, or constant"),
            (Tone::Secondary, "on a work list"),
            (Tone::Faded, "not found to run"),
        ]);
        let name = |value: Value| (words.code(value), Some(value));
        canvas
            .list("Values to look at", self.waiting_values.iter().rev(), |&inst| name(inst.into()));
        canvas.list("Blocks to look at", self.waiting_blocks.keys().rev(), |&block| {
            name(block.into())
        });
        canvas.list("Constants", self.constants(words), |(inst, value)| {
            (words.say("{} = {}", args![inst, value]), Some(inst.into()))
        });
    }

    /// Marks what the move touched, and says what it did.
    fn tell(&self, event: ConstpropMove, words: Words, canvas: &mut Canvas) -> String {
        let func = words.before;
        match event {
            ConstpropMove::Entered(block) => {
                canvas.focus(block);
                words.say("{} can run, so each of its instructions is evaluated.", args![block])
            }
            ConstpropMove::Spread(inst) => {
                canvas.focus(inst);
                let template = match func.is_used(inst) {
                    true => {
                        "{} is taken from the work list, and its uses in blocks that can run are evaluated again."
                    }
                    false => "{} is taken from the work list, but nothing uses it.",
                };
                words.say(template, args![inst])
            }
            ConstpropMove::Lowered { inst, met, state } => {
                canvas.focus(inst);
                self.lowering(inst, met, state, words)
            }
            ConstpropMove::Opened { from, to } => {
                let jump = func.terminator(from).expect("a valid block has a terminator");
                canvas.focus(jump);
                canvas.edge(from, to, Tone::Current);
                let edge = words.say("the edge from {} to {} is executable", args![from, to]);
                let condition = func.condition(jump);
                let reason = match condition.map(|value| (value, lattice_of(&self.values, value))) {
                    None => words.say("{} runs to its end", args![from]),
                    Some((Value::Const(value), _)) => {
                        words.say("The branch is on {}", args![value])
                    }
                    Some((value, Lattice::Constant(known))) => {
                        words.say("{} is {} so far", args![value, known])
                    }
                    Some((value, _)) => words.say("{} is varying", args![value]),
                };
                format!("{reason}, so {edge}.")
            }
        }
    }

    fn lowering(&self, inst: Inst, met: Lattice, state: Lattice, words: Words) -> String {
        let data = &words.before[inst];
        let is_varying = |&&operand: &&Value| lattice_of(&self.values, operand) == Lattice::Varying;
        match (self.previous, met, state) {
            (_, _, Lattice::Constant(value)) if data.opcode == Opcode::Phi => words.say(
                "{} is taken to be {}: no executable edge has brought it another value.",
                args![inst, value],
            ),
            (_, _, Lattice::Constant(value)) => words.say(
                "{} is taken to be {}: that follows from its operands so far.",
                args![inst, value],
            ),
            (Lattice::Constant(old), Lattice::Constant(new), _) => {
                words.say("{} was {} and can also be {}, so it is varying.", args![inst, old, new])
            }
            _ if data.opcode == Opcode::Phi => words
                .say("{} is varying: an executable edge brings it a varying value.", args![inst]),
            _ if !is_foldable(data) => words.say(
                "{} is varying: the pass cannot tell what this `{}` gives.",
                args![inst, data.opcode.keyword()],
            ),
            _ => match words.before.operands(inst).iter().find(is_varying) {
                Some(&operand) => {
                    words.say("{} is varying, as its operand {} is.", args![inst, operand])
                }
                None => words.say("{} is varying: its operands fold to no constant.", args![inst]),
            },
        }
    }

    fn conclusion(&self, words: Words) -> String {
        let constants = self.constants(words);
        let replaced = match constants.len() {
            0 => "no value is constant".to_owned(),
            1 => format!("{} is replaced by its constant", words.code(constants[0].0)),
            _ => {
                let values = words.series(constants.iter().map(|&(inst, _)| inst));
                format!("{values} are replaced by their constants")
            }
        };
        let dead: Vec<_> =
            words.before.blocks().filter(|&block| !self.running.contains(block)).collect();
        match dead.is_empty() {
            true => format!("Both work lists are empty: {replaced}."),
            false => format!(
                "Both work lists are empty: {replaced}, and {} cannot run.",
                words.series(dead)
            ),
        }
    }
}
