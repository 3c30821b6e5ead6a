//! Decides which blocks and instructions of a text are which of an earlier state.
//!
//! Names decide first. What is left is matched by diffing the two lists of lines several times,
//! each time on a weaker likeness, with the pairs found so far as fixed points. Numbers, of values,
//! metadata and attribute groups, are no evidence: every printer assigns them anew.
//!
//! A poor match makes a longer diff, never a wrong program.

use crate::ir::{Detail, Function, Inst, InstData, Name, Value};
use imara_diff::{Algorithm, Diff, InternedInput, Token};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::ops::Range;

pub(super) struct Matching {
    /// For each of the two states, each matched value and what it is in the earlier one.
    identities: [FxHashMap<Value, Value>; 2],
}

/// What two instructions must share to be matched, the strongest first.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// Shape, operands, users and metadata.
    Everything,
    /// Shape, operands and users.
    Context,
    /// Shape, and the operands that are matched.
    Operands,
    /// Opcode, type, flags and constant operands.
    Shape,
    /// The same type in the same operands of the same users.
    Users,
    Opcode,
}

#[derive(Default, PartialEq, Eq, Hash)]
enum Key {
    #[default]
    Label,
    Matched(Value),
    Like(u64),
    /// It matches nothing in this round: the state, and the line.
    Alone(usize, Value),
}

/// The labels and instructions, in the order of the text.
pub(super) fn lines(function: &Function) -> impl Iterator<Item = Value> + '_ {
    let lines =
        |block| [Value::Block(block)].into_iter().chain(function.insts(block).map(Value::Inst));
    function.blocks().flat_map(lines)
}

impl Matching {
    pub fn of(old: &Function, new: &Function) -> Matching {
        let mut matcher = Matcher {
            states: [old, new],
            lines: [old, new].map(|function| lines(function).collect()),
            found: Matching { identities: Default::default() },
        };
        matcher.by_name();
        matcher.in_order(Likeness::Operands, Ties::Defer);
        matcher.blocks_by_content();
        for likeness in [Likeness::Everything, Likeness::Context, Likeness::Operands] {
            matcher.in_order(likeness, Ties::Break);
        }
        matcher.blocks_by_content();
        matcher.moved();
        for likeness in [Likeness::Shape, Likeness::Users, Likeness::Opcode, Likeness::Users] {
            matcher.in_order(likeness, Ties::Break);
        }
        matcher.blocks_by_content();
        matcher.found
    }

    /// What a value of the new state was before.
    pub fn earlier(&self, value: Value) -> Option<Value> {
        self.identities[1].get(&value).copied()
    }
}

/// What to do where a run of like lines lost or gained some, and the diff cannot tell which.
#[derive(Clone, Copy, PartialEq)]
enum Ties {
    Defer,
    Break,
}

struct Matcher<'a> {
    states: [&'a Function; 2],
    lines: [Vec<Value>; 2],
    found: Matching,
}

impl Matcher<'_> {
    fn identity(&self, side: usize, value: Value) -> Option<Value> {
        self.found.identities[side].get(&value).copied()
    }

    /// Matches the two, unless one is taken.
    fn pair(&mut self, old: Value, new: Value) {
        let is_same_kind = std::mem::discriminant(&old) == std::mem::discriminant(&new);
        if is_same_kind && self.identity(0, old).or(self.identity(1, new)).is_none() {
            self.found.identities[0].insert(old, old);
            self.found.identities[1].insert(new, old);
        }
    }

    fn by_name(&mut self) {
        let [old, new] = self.states;
        let is_named = |(name, _): &(Name, Value)| matches!(name, Name::Text(_));
        let named: FxHashMap<_, _> =
            lines(old).map(|line| (old.name_of(line), line)).filter(is_named).collect();
        for line in lines(new) {
            if let Some(&partner) = named.get(&new.name_of(line)) {
                self.pair(partner, line);
            }
        }
        for index in 0..old.header().params.len().min(new.header().params.len()) as u32 {
            self.pair(Value::Arg(index), Value::Arg(index));
        }
        if let (Some(old), Some(new)) = (old.entry(), new.entry()) {
            self.pair(old.into(), new.into());
        }
    }

    /// Matches the instructions that a diff of the two states aligns.
    fn in_order(&mut self, likeness: Likeness, ties: Ties) {
        let has_unmatched =
            |side: usize| self.lines[side].iter().any(|&line| self.identity(side, line).is_none());
        if !has_unmatched(0) || !has_unmatched(1) {
            return;
        }
        let mut input = InternedInput::default();
        input.update_before(self.lines[0].iter().map(|&line| self.key(0, line, likeness)));
        input.update_after(self.lines[1].iter().map(|&line| self.key(1, line, likeness)));
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_no_heuristic(&input);

        let kept_old = (0..input.before.len()).filter(|&index| !diff.is_removed(index as u32));
        let kept_new = (0..input.after.len()).filter(|&index| !diff.is_added(index as u32));
        let mut in_doubt = [&input.before, &input.after].map(|tokens| vec![false; tokens.len()]);
        for hunk in diff.hunks().filter(|_| ties == Ties::Defer) {
            mark_slide(&input.before, hunk.before, &mut in_doubt[0]);
            mark_slide(&input.after, hunk.after, &mut in_doubt[1]);
        }
        for (old, new) in kept_old.zip(kept_new) {
            // Labels all look alike, so they only guide the diff.
            if !in_doubt[0][old] && !in_doubt[1][new] && self.lines[0][old].as_inst().is_some() {
                self.pair(self.lines[0][old], self.lines[1][new]);
            }
        }
    }

    /// Matches instructions wherever they are, if each state has just one of their kind left.
    fn moved(&mut self) {
        let mut kinds = crate::Map::<Key, [Vec<Value>; 2]>::default();
        for side in 0..2 {
            for &line in &self.lines[side] {
                let Value::Inst(inst) = line else { continue };
                let is_fixed = self.states[side][inst].opcode.is_terminator();
                if !is_fixed && self.identity(side, line).is_none() {
                    let key = self.key(side, line, Likeness::Operands);
                    kinds.entry(key).or_default()[side].push(line);
                }
            }
        }
        for [old, new] in kinds.into_values() {
            if let (&[old], &[new]) = (&old[..], &new[..]) {
                self.pair(old, new);
            }
        }
    }

    /// A block is the one that its first matched instruction came from, so a merged block is its
    /// upper part.
    fn blocks_by_content(&mut self) {
        let [old, new] = self.states;
        for block in new.blocks() {
            for inst in new.insts(block) {
                let partner = self.identity(1, inst.into()).and_then(Value::as_inst);
                if let Some(origin) = partner.and_then(|partner| old.block_of(partner)) {
                    self.pair(origin.into(), block.into());
                }
            }
        }
    }

    fn key(&self, side: usize, line: Value, likeness: Likeness) -> Key {
        if let Some(identity) = self.identity(side, line) {
            return Key::Matched(identity);
        }
        let Value::Inst(inst) = line else { return Key::Label };
        let (function, mut hasher) = (self.states[side], FxHasher::default());
        let data = &function[inst];
        match likeness {
            Likeness::Opcode => (data.opcode, data.ty).hash(&mut hasher),
            Likeness::Users => match self.users(side, inst) {
                0 => return Key::Alone(side, line),
                users => (data.ty, users).hash(&mut hasher),
            },
            _ => {
                shape(data).hash(&mut hasher);
                for &operand in function.operands(inst) {
                    let known = match operand {
                        Value::Const(_) => Some(operand),
                        _ => self.identity(side, operand).filter(|_| likeness != Likeness::Shape),
                    };
                    known.hash(&mut hasher);
                }
            }
        }
        if matches!(likeness, Likeness::Everything | Likeness::Context) {
            self.users(side, inst).hash(&mut hasher);
        }
        if likeness == Likeness::Everything {
            InstData { name: Name::None, ..*data }.hash(&mut hasher);
        }
        Key::Like(hasher.finish())
    }

    /// A hash of the uses by matched instructions, in any order; zero if there are none.
    fn users(&self, side: usize, inst: Inst) -> u64 {
        let hash = |used: crate::ir::Use| {
            // These are summed, which a multiplicative hash does not survive.
            let mut hasher = std::hash::DefaultHasher::new();
            (self.identity(side, used.user.into())?, used.index as u32).hash(&mut hasher);
            Some(hasher.finish())
        };
        self.states[side].all_uses(inst).filter_map(hash).fold(0, u64::wrapping_add)
    }
}

/// An instruction without its name, and without what may hold a `#N` or a `!N`.
fn shape(data: &InstData) -> InstData {
    let detail = match data.detail {
        Detail::Call(_) | Detail::Debug(_) => Detail::None,
        other => other,
    };
    InstData::new(data.opcode, data.ty).with_flags(data.flags).with_detail(detail)
}

/// Marks the lines that `hunk` could cover instead, with the same result.
fn mark_slide(tokens: &[Token], hunk: Range<u32>, marks: &mut [bool]) {
    let (start, end) = (hunk.start as usize, hunk.end as usize);
    let length = end - start;
    if length == 0 {
        return;
    }
    // Stopping at a line that is marked keeps the work linear.
    for index in (0..start).rev().take_while(|&index| tokens[index] == tokens[index + length]) {
        if std::mem::replace(&mut marks[index], true) {
            break;
        }
    }
    for index in (end..tokens.len()).take_while(|&index| tokens[index] == tokens[index - length]) {
        if std::mem::replace(&mut marks[index], true) {
            break;
        }
    }
}
