//! The dataflow solver, move by move, on a problem whose facts are sets of values.

use super::{AlgorithmInput, Canvas, Words};
use crate::analysis::{Cfg, Liveness, Problem};
use crate::ir::{Block, GcCall, Value};
use crate::passes::barrier_opt::Freshness;
use crate::view::{LensView, LineMark, Tone};
use cranelift_entity::SecondaryMap;
use std::collections::BTreeSet;

type Values = BTreeSet<Value>;

/// How many values a block's note names.
const MAX_NOTED: usize = 6;

pub(super) fn liveness(subject: AlgorithmInput) -> LensView {
    let opening = "The solver finds the live values backwards: it starts with empty sets and every block on its work list.";
    let replay = SolverReplay::of(&Liveness::problem(&subject.function), &subject);
    replay.show(&subject, "live", opening.to_owned())
}

pub(super) fn freshness(subject: AlgorithmInput) -> LensView {
    let (module, function) = (&subject.module, &subject.function);
    if !module.is_collected(function.header()) {
        return LensView::only(
            "Only a function marked `gc \"cangjie\"` has fresh objects and write barriers.",
        );
    }
    let plan =
        "it follows forwards which objects were allocated since the last safepoint on every path";
    let replay = SolverReplay::of(&Freshness::new(function, module), &subject);
    let mut view = replay.show(&subject, "fresh", subject.opening("barrier-opt", plan));
    for inst in function.all_code() {
        let note = match module.gc_call(function, inst) {
            Some(GcCall::Allocation) => "allocates",
            Some(GcCall::Safepoint) => "safepoint",
            _ => continue,
        };
        let (inst, note) = (inst.as_u32(), Some(note.to_owned()));
        view.overlay.lines.push(LineMark { inst, tone: Tone::Plain, note });
    }
    view
}

/// The solver's state after the moves that were asked for.
#[derive(Default)]
struct SolverReplay {
    is_forward: bool,
    /// The facts with which each block is entered and left, in the direction of the problem.
    entering: SecondaryMap<Block, Option<Values>>,
    leaving: SecondaryMap<Block, Option<Values>>,
    waiting: Vec<Block>,
    /// The block of the last move, the neighbour that it went to, and the fact that it replaced.
    last: Option<(Block, Option<Block>, Option<Values>)>,
    count: usize,
}

impl SolverReplay {
    fn of<P: Problem<Fact = Values>>(problem: &P, subject: &AlgorithmInput) -> SolverReplay {
        let mut replay = SolverReplay { is_forward: P::IS_FORWARD, ..SolverReplay::default() };
        problem.observed(&Cfg::new(&subject.function), |made| {
            replay.count += 1;
            if replay.count == 1 {
                replay.waiting = [made.block].into_iter().chain(&mut *made.waiting).collect();
                for &block in &replay.waiting {
                    replay.entering[block] = Some(problem.boundary());
                }
            }
            if replay.count > subject.moves {
                return;
            }
            let fact = match made.next {
                Some(next) => &mut replay.entering[next],
                None => &mut replay.leaving[made.block],
            };
            replay.last = Some((made.block, made.next, fact.replace(made.fact.clone())));
            if replay.count == 1 {
                replay.waiting.remove(0);
            } else if replay.count == subject.moves {
                replay.waiting = made.waiting.collect();
            }
        });
        replay
    }

    /// The facts at the start and at the end of a block.
    fn facts(&self, block: Block) -> [Option<&Values>; 2] {
        let (entering, leaving) = (self.entering[block].as_ref(), self.leaving[block].as_ref());
        if self.is_forward { [entering, leaving] } else { [leaving, entering] }
    }

    fn show(mut self, subject: &AlgorithmInput, quality: &str, opening: String) -> LensView {
        let words = Words::of(&subject.module, &subject.function);
        // The last move is to find the work list empty.
        let total = self.count + 1;
        let done = subject.moves.min(total);
        if done == total {
            self.waiting.clear();
        }
        let mut canvas = Canvas::default();
        for block in subject.function.blocks() {
            let ([start, end], mark) = (self.facts(block), canvas.block(block));
            mark.above = start.map(|values| note("in", values, words));
            mark.below = end.map(|values| note("out", values, words));
            mark.tone = if start.or(end).is_some() { Tone::Plain } else { Tone::Faded };
        }
        self.waiting.iter().for_each(|&block| canvas.block(block).tone = Tone::Secondary);
        canvas.legend(&[
            (Tone::Current, "being worked on"),
            (Tone::Secondary, "on the work list"),
            (Tone::Faded, "not reached"),
        ]);
        canvas.list("Work list", &self.waiting, |&block| (words.code(block), Some(block.into())));
        let caption = match done {
            0 => opening,
            _ if done < total => self.tell(quality, words, &mut canvas),
            _ => format!(
                "The work list is empty: no set can change any more, so these are the {quality} values."
            ),
        };
        canvas.finish(caption, done, total)
    }

    /// Marks what the last move touched, and says what it did.
    fn tell(&self, quality: &str, words: Words, canvas: &mut Canvas) -> String {
        let (block, next, old) = self.last.as_ref().expect("a move was made");
        let (touched, name) = (next.unwrap_or(*block), words.code(*block));
        canvas.focus(*block);
        for (values, side) in self.facts(touched).into_iter().zip(["start", "end"]) {
            let Some(values) = values else { continue };
            let heading = format!("At the {side} of {}", words.code(touched));
            canvas.list(&heading, values, |&value| (words.code(value), Some(value)));
        }
        let (near, far) = if self.is_forward { ("start", "end") } else { ("end", "start") };
        let empty = Values::new();
        let entering = self.entering[touched].as_ref().unwrap_or(&empty);
        let Some(next) = *next else {
            let leaving = self.leaving[*block].as_ref().unwrap_or(&empty);
            let way = if self.is_forward { "through" } else { "back through" };
            let change = change(entering, leaving, words).unwrap_or("changes nothing".to_owned());
            let result = words.series(leaving.iter().copied());
            return format!(
                "Going {way} {name} {change}, which leaves {result} {quality} at its {far}."
            );
        };
        let (from, to) = if self.is_forward { (*block, next) } else { (next, *block) };
        canvas.edge(from, to, Tone::Current);
        let edge = format!("The edge from {} to {}", words.code(from), words.code(to));
        let next = words.code(next);
        match old.as_ref().map(|old| change(old, entering, words)) {
            Some(None) => format!("{edge} changes nothing at the {near} of {next}."),
            Some(Some(change)) => {
                format!("{edge} {change} at the {near} of {next}, which must be looked at again.")
            }
            None => {
                let values = words.series(entering.iter().copied());
                format!(
                    "{edge} is the first to reach it, with {values} {quality}, so it goes on the work list."
                )
            }
        }
    }
}

/// "adds `%a` and drops `%b`"; none if the sets are equal.
fn change(old: &Values, new: &Values, words: Words) -> Option<String> {
    let part = |verb, more: &Values, fewer: &Values| {
        let values = words.series(more.difference(fewer).copied());
        (!more.is_subset(fewer)).then(|| format!("{verb} {values}"))
    };
    match (part("adds", new, old), part("drops", old, new)) {
        (Some(added), Some(dropped)) => Some(format!("{added} but {dropped}")),
        (added, dropped) => added.or(dropped),
    }
}

fn note(label: &str, values: &Values, words: Words) -> String {
    let names: Vec<_> = values.iter().take(MAX_NOTED).map(|&value| words.plain(value)).collect();
    match values.len() {
        0 => format!("{label}: none"),
        1..=MAX_NOTED => format!("{label}: {}", names.join(" ")),
        count => format!("{label}: {} +{}", names.join(" "), count - MAX_NOTED),
    }
}
