//! Decides which blocks and instructions of a text are which of an earlier state.
//!
//! Names decide first. What is left is matched by diffing the two lists of lines several times,
//! each time on a weaker likeness, with the pairs found so far as fixed points. Numbers, of values,
//! metadata and attribute groups, are no evidence: every printer assigns them anew.
//!
//! A poor match makes a longer diff, never a wrong program.

use crate::ir::{
    Detail, Function, Gist, Gists, Inst, InstData, Name, Opcode, PackedFunction, Value,
};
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
    /// Takes the old and the new state, in both their forms.
    pub fn of(states: [&Function; 2], packed: [&PackedFunction; 2]) -> Matching {
        let gists = packed.map(|state| state.gists().map(AsRef::as_ref));
        let mut matcher = Matcher {
            states,
            gists,
            layer: usize::from(gists.iter().flatten().all(|gists| !gists.is_loose)),
            lines: states.map(|function| lines(function).collect()),
            found: Matching { identities: Default::default() },
        };
        matcher.by_name();
        if matcher.by_position(|_| true) {
            return matcher.found;
        }
        matcher.by_position(|opcode| opcode != Opcode::Debug);
        matcher.in_order(Likeness::Operands, Ties::Defer);
        matcher.blocks_by_content();
        for likeness in [Likeness::Everything, Likeness::Context, Likeness::Operands] {
            matcher.in_order(likeness, Ties::Break);
        }
        matcher.blocks_by_content();
        matcher.by_operands();
        matcher.moved();
        for likeness in [Likeness::Shape, Likeness::Users, Likeness::Opcode, Likeness::Users] {
            matcher.in_order(likeness, Ties::Break);
        }
        matcher.blocks_by_content();
        matcher.by_operands();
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
    gists: [Option<&'a Gists>; 2],
    /// The deepest of the hashes of metadata that both states have.
    layer: usize,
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
        let params = |state: &Function| (0..state.header().params.len() as u32).map(Value::Arg);
        let all = |state| params(state).chain(lines(state));
        let named: FxHashMap<_, _> =
            all(old).map(|line| (old.name_of(line), line)).filter(is_named).collect();
        for line in all(new) {
            if let Some(&partner) = named.get(&new.name_of(line)) {
                self.pair(partner, line);
            }
        }
        // If parameters came or went, their uses tell which.
        if params(old).len() == params(new).len() {
            params(old).for_each(|param| self.pair(param, param));
        }
        if let (Some(old), Some(new)) = (old.entry(), new.entry()) {
            self.pair(old.into(), new.into());
        }
    }

    fn gist(&self, side: usize, inst: Inst) -> Option<&Gist> {
        self.gists[side]?.get(inst)
    }

    /// Matches the lines that `count` one by one, if both states have the same.
    fn by_position(&mut self, counts: fn(Opcode) -> bool) -> bool {
        let [old, new] = self.states;
        let [before, after] = [0, 1].map(|side| -> Vec<Value> {
            let counts =
                |line: &Value| line.as_inst().is_none_or(|it| counts(self.states[side][it].opcode));
            self.lines[side].iter().copied().filter(counts).collect()
        });
        if before.len() != after.len() {
            return false;
        }
        let partners: FxHashMap<Value, Value> =
            after.iter().copied().zip(before.iter().copied()).collect();
        let is_same = |(&a, &b): (&Value, &Value)| {
            let (Value::Inst(a), Value::Inst(b)) = (a, b) else {
                return a.as_block().and(b.as_block()).is_some();
            };
            let is_covered = self.gist(1, b).is_some_and(|gist| gist.covers_constants);
            let is_same = |(a, b): (&Value, &Value)| {
                a == partners.get(b).unwrap_or(b) || is_covered && b.as_const().is_some()
            };
            shape(&old[a]) == shape(&new[b])
                && old.operands(a).len() == new.operands(b).len()
                && old.operands(a).iter().zip(new.operands(b)).all(is_same)
        };
        let is_alike = before.iter().zip(&after).all(is_same);
        if is_alike {
            before.into_iter().zip(after).for_each(|(old, new)| self.pair(old, new));
        }
        is_alike
    }

    /// Matches the parameters and blocks that matched instructions have in the same operand.
    fn by_operands(&mut self) {
        let [old, new] = self.states;
        for inst in new.all_code() {
            let Some(Value::Inst(partner)) = self.identity(1, inst.into()) else { continue };
            let (before, after) = (old.operands(partner), new.operands(inst));
            if old[partner].opcode == new[inst].opcode && before.len() == after.len() {
                for (&a, &b) in before.iter().zip(after) {
                    if matches!(a, Value::Arg(_) | Value::Block(_)) {
                        self.pair(a, b);
                    }
                }
            }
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
        let (data, gist) = (&function[inst], self.gist(side, inst));
        match likeness {
            Likeness::Opcode => (data.opcode, data.ty).hash(&mut hasher),
            Likeness::Users => match self.users(side, inst) {
                0 => return Key::Alone(side, line),
                users => (data.ty, users).hash(&mut hasher),
            },
            _ => {
                shape(data).hash(&mut hasher);
                // A debug record is its variable more than its value.
                let variable = gist.filter(|_| data.opcode == Opcode::Debug);
                variable.map(|gist| gist.metadata[self.layer]).hash(&mut hasher);
                let covering = gist.filter(|gist| gist.covers_constants);
                covering.map(|gist| gist.code[0]).hash(&mut hasher);
                for &operand in function.operands(inst) {
                    let known = match operand {
                        Value::Const(_) => Some(operand).filter(|_| covering.is_none()),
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
            gist.map(|gist| (gist.code[0], gist.metadata[self.layer])).hash(&mut hasher);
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
