//! Says which line of one state of a function is which line of another, and what happened to it.
//!
//! Nothing is printed for this, so counting the changes of every step of a trace is cheap.

use super::{ChangeKind, LineCounts, Side};
use crate::ir::{
    Block, DifferenceLevel, Inst, InstData, Likeness, LineId, Name, Opcode, PackedFunction, Value,
};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// The labels and instructions of two states, matched. The `define` line is not among them.
pub struct Correspondence<'a> {
    pub before: Vec<Line<'a>>,
    pub after: Vec<Line<'a>>,
    /// Of the `define` line.
    pub header: ChangeKind,
}

pub struct Line<'a> {
    pub block: Block,
    pub content: Content<'a>,
    /// The index of the same line in the other state.
    pub partner: Option<u32>,
    pub change: ChangeKind,
    /// It and its partner are at one place in the unified diff.
    pub is_aligned: bool,
}

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Label(Name),
    /// An instruction or, of a `switch`, the first line with the operands that are on it.
    Inst(Inst, &'a InstData, &'a [Value]),
    /// A case of a `switch`: its value and its block.
    Case(Inst, &'a [Value]),
    /// The `]` of a `switch`, with its metadata.
    End(Inst, &'a InstData),
}

impl Line<'_> {
    pub fn place(&self) -> LineId {
        match self.content {
            Content::Label(_) => LineId::Block(self.block),
            Content::Inst(inst, ..) | Content::Case(inst, _) | Content::End(inst, _) => {
                LineId::Inst(inst)
            }
        }
    }
}

impl<'a> Correspondence<'a> {
    /// Matches what has the same id. A state is none where the function does not exist.
    ///
    /// States that were read from separate texts first need common ids, which
    /// [`PackedFunction::with_ids`] gives them.
    pub fn by_id(before: Option<&'a PackedFunction>, after: Option<&'a PackedFunction>) -> Self {
        let likeness = before.zip(after).map(|(old, new)| Likeness::of(old, new));
        let header = match (before, after) {
            (None, Some(_)) => ChangeKind::Added,
            (Some(_), None) => ChangeKind::Removed,
            _ if likeness.is_some_and(|it| it.header() != DifferenceLevel::None) => {
                ChangeKind::Changed
            }
            _ => ChangeKind::Same,
        };
        let mut this = Correspondence {
            before: lines(before, ChangeKind::Removed),
            after: lines(after, ChangeKind::Added),
            header,
        };
        if let Some(likeness) = likeness {
            let renamed = this.match_ids(likeness);
            this.align();
            this.classify(likeness, &renamed);
        }
        this
    }

    /// Gives the values whose uses print differently now.
    fn match_ids(&mut self, likeness: Likeness) -> FxHashSet<Value> {
        let mut blocks = SecondaryMap::<Block, Option<u32>>::new();
        let mut insts = SecondaryMap::<Inst, Option<u32>>::new();
        // The lines of switches, last first. Only invalid IR has several with one key.
        let mut cases = FxHashMap::<(Inst, Option<Value>), Vec<u32>>::default();
        for (index, line) in self.before.iter().enumerate().rev() {
            let index = index as u32;
            match line.content {
                Content::Label(_) => blocks[line.block] = Some(index),
                Content::Inst(inst, ..) => insts[inst] = Some(index),
                Content::Case(inst, case) => {
                    cases.entry((inst, Some(case[0]))).or_default().push(index)
                }
                Content::End(inst, _) => cases.entry((inst, None)).or_default().push(index),
            }
        }
        let mut renamed = FxHashSet::default();
        for (line, index) in self.after.iter_mut().zip(0..) {
            let mut take = |key| cases.get_mut(&key).and_then(Vec::pop);
            line.partner = match line.content {
                Content::Label(_) => blocks[line.block],
                Content::Inst(inst, ..) => insts[inst],
                Content::Case(inst, case) => take((inst, Some(case[0]))),
                Content::End(inst, _) => take((inst, None)),
            };
            let Some(partner) = line.partner else { continue };
            let old = &mut self.before[partner as usize];
            old.partner = Some(index);
            renamed.extend(match (old.content, line.content) {
                (Content::Label(old), Content::Label(new)) if !likeness.same_name(old, new) => {
                    Some(Value::Block(line.block))
                }
                (Content::Inst(_, old, _), Content::Inst(inst, new, _)) => (old.ty != new.ty
                    || !likeness.same_name(old.name, new.name))
                .then_some(Value::Inst(inst)),
                _ => None,
            });
        }
        renamed
    }

    /// Aligns as many lines as keep their order. Those that stayed in their block go first, so a
    /// long block that is merged elsewhere does not make the blocks in between look moved.
    fn align(&mut self) {
        let pairs = self.after.iter().zip(0..).filter_map(|(line, new)| Some((line.partner?, new)));
        let (stayed, mut left): (Vec<_>, Vec<_>) = pairs.partition(|&(old, new): &(u32, u32)| {
            self.before[old as usize].block == self.after[new as usize].block
        });
        let fixed = longest_rising(stayed);
        left.retain(|&(old, new)| {
            fixed.partition_point(|pair| pair.0 < old) == fixed.partition_point(|pair| pair.1 < new)
        });
        for (old, new) in fixed.into_iter().chain(longest_rising(left)) {
            self.before[old as usize].is_aligned = true;
            self.after[new as usize].is_aligned = true;
        }
    }

    fn classify(&mut self, likeness: Likeness, renamed: &FxHashSet<Value>) {
        let same_data = |inst, old, new| likeness.data(inst, old, new) == DifferenceLevel::None;
        let same_operands = |inst, old: &[Value], new: &[Value]| {
            likeness.same_operands(inst, old, new)
                && (renamed.is_empty() || !new.iter().any(|value| renamed.contains(value)))
        };
        for line in &mut self.after {
            let Some(partner) = line.partner else { continue };
            let old = &mut self.before[partner as usize];
            let is_same = match (old.content, line.content) {
                (Content::Label(old), Content::Label(new)) => likeness.same_name(old, new),
                (Content::Inst(inst, old, uses), Content::Inst(_, new, new_uses)) => {
                    let are_switches = old.opcode == Opcode::Switch && new.opcode == old.opcode;
                    (are_switches || same_data(inst, old, new))
                        && same_operands(inst, uses, new_uses)
                }
                (Content::Case(inst, old), Content::Case(_, new)) => same_operands(inst, old, new),
                (Content::End(inst, old), Content::End(_, new)) => same_data(inst, old, new),
                _ => false,
            };
            line.change = match (is_same, line.is_aligned && line.block == old.block) {
                (false, _) => ChangeKind::Changed,
                (true, false) => ChangeKind::Moved,
                (true, true) => ChangeKind::Same,
            };
            old.change = line.change;
        }
    }

    /// The rows of the unified diff: each an index of `before`, or else of `after`.
    pub fn unified(&self) -> impl Iterator<Item = (Side, usize)> + '_ {
        let (mut old, mut new) = (0, 0);
        // The second half of a changed line that kept its place is due.
        let mut is_half_done = false;
        std::iter::from_fn(move || {
            let side = match (self.before.get(old), self.after.get(new)) {
                _ if std::mem::take(&mut is_half_done) => Side::After,
                (Some(line), _) if !line.is_aligned => Side::Before,
                (_, Some(line)) if !line.is_aligned => Side::After,
                (_, Some(line)) if line.change == ChangeKind::Changed => {
                    is_half_done = true;
                    Side::Before
                }
                (_, Some(_)) => Side::Both,
                (_, None) => return None,
            };
            let index = if side == Side::Before { old } else { new };
            old += usize::from(side != Side::After);
            new += usize::from(side != Side::Before);
            Some((side, index))
        })
    }

    /// The lines that the index of a row on `side` refers to, and those of the other state.
    pub fn sides(&self, side: Side) -> (&[Line<'a>], &[Line<'a>]) {
        if side == Side::Before { (&self.before, &self.after) } else { (&self.after, &self.before) }
    }

    pub fn counts(&self) -> LineCounts {
        let count = |lines: &[Line], own: ChangeKind| {
            let differs = |line: &&Line| !line.is_aligned || line.change == ChangeKind::Changed;
            let has_body = !lines.is_empty();
            let header = self.header == own || self.header == ChangeKind::Changed;
            let brace = has_body && (self.before.is_empty() || self.after.is_empty());
            lines.iter().filter(differs).count() as u32 + u32::from(header) + u32::from(brace)
        };
        LineCounts {
            added: count(&self.after, ChangeKind::Added),
            removed: count(&self.before, ChangeKind::Removed),
        }
    }
}

/// The lines of a state, all with the `change` of those that find no partner.
fn lines(function: Option<&PackedFunction>, change: ChangeKind) -> Vec<Line<'_>> {
    let Some(function) = function else { return Vec::new() };
    let mut lines = Vec::with_capacity(function.size() + function.blocks().len());
    for block in function.blocks() {
        let mut push = |content| {
            lines.push(Line { block: block.id, content, partner: None, change, is_aligned: false })
        };
        push(Content::Label(block.name));
        for (inst, data, operands) in block.insts() {
            if data.opcode == Opcode::Switch {
                push(Content::Inst(inst, data, &operands[..2]));
                operands[2..].chunks_exact(2).for_each(|case| push(Content::Case(inst, case)));
                push(Content::End(inst, data));
            } else {
                push(Content::Inst(inst, data, operands));
            }
        }
    }
    lines
}

/// A longest subsequence of `pairs` whose first members rise, by patience sorting.
fn longest_rising(pairs: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
    if pairs.is_sorted() {
        return pairs;
    }
    // The last pair of the best subsequence of each length, and the pair before each pair.
    let mut tails = Vec::<usize>::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let length = tails.partition_point(|&tail| pairs[tail].0 < pair.0);
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let backwards = std::iter::successors(tails.last().copied(), |&index| previous[index]);
    let mut rising: Vec<_> = backwards.map(|index| pairs[index]).collect();
    rising.reverse();
    rising
}
