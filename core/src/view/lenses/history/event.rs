//! What one step did to one line, in words. It is read off the same correspondence as the diffs.

use super::succession::Succession;
use crate::diff::{ChangeKind, Correspondence, Line};
use crate::ir::{Block, Inst, LineId, Lineage, Symbol, Value};
use crate::trace::{Arg, Remark, RemarkKind, Trace};
use crate::view::lenses::shown::{Shown, count};

pub struct HistoryEvent<'a> {
    pub place: LineId,
    /// [`ChangeKind::Same`] if it only handed its uses over, or took over those of others.
    pub change: ChangeKind,
    before: Option<Shown>,
    after: Option<Shown>,
    succession: Succession<'a>,
    /// Of a block, how many lines came, went and changed.
    traffic: [usize; 3],
}

impl<'a> HistoryEvent<'a> {
    /// None if the step left `place` alone.
    pub fn of(
        trace: &'a Trace,
        step: usize,
        name: Symbol,
        place: LineId,
    ) -> Option<HistoryEvent<'a>> {
        let lineage: &[Lineage] = &trace.steps()[step].changes.get(&name)?.lineage;
        if [step.saturating_sub(1), step].iter().any(|&step| trace.is_unread(step, name)) {
            return None;
        }
        let packed = |step| trace.packed_at(step, name).map(AsRef::as_ref);
        let earlier = step.checked_sub(1);
        let lines = Correspondence::by_id(earlier.and_then(packed), packed(step));
        let (change, traffic) = match place {
            LineId::Header => (lines.header, [0; 3]),
            LineId::Inst(_) => (change_of(&lines, place)?, [0; 3]),
            LineId::Block(block) => match (change_of(&lines, place)?, traffic(&lines, block)) {
                (ChangeKind::Same | ChangeKind::Moved, traffic) if traffic != [0; 3] => {
                    (ChangeKind::Changed, traffic)
                }
                found => found,
            },
        };
        let succession = Succession::new(lineage);
        if change == ChangeKind::Same
            && !value(place).is_some_and(|value| succession.involves(value))
        {
            return None;
        }
        let before = earlier.and_then(|step| Shown::at(trace, step, name));
        let after = Shown::at(trace, step, name);
        let event = HistoryEvent { place, change, before, after, succession, traffic };
        (change != ChangeKind::Same || !event.relatives().is_empty()).then_some(event)
    }

    /// The latest state that has the line.
    pub fn holder(&self) -> &Shown {
        let state = if self.change == ChangeKind::Removed { &self.before } else { &self.after };
        state.as_ref().expect("a state that has a line exists")
    }

    pub fn is_on_both_sides(&self, value: Value) -> bool {
        let has = |state: &Option<Shown>| state.as_ref().and_then(|s| s.home(value)).is_some();
        has(&self.before) && has(&self.after)
    }

    pub fn subject(&self) -> String {
        let Shown { func, .. } = self.holder();
        let global = || Remark::new(RemarkKind::Applied, "{}", [Arg::Global(func.name())]);
        value(self.place).map_or_else(|| self.quote(&global()), |value| self.holder().name(value))
    }

    pub fn quote(&self, remark: &Remark) -> String {
        let [before, after] =
            [&self.before, &self.after].map(|state| state.as_ref().unwrap_or(self.holder()));
        remark.text(&after.module, &before.func, &after.func)
    }

    /// What the step did, to follow its name.
    pub fn deed(&self) -> String {
        let (now, subject) = (self.holder(), self.subject());
        // Only the input has no state before it, or the step that made the whole function.
        let makes = if self.before.is_none() { "has" } else { "makes" };
        match (self.place, self.change, &self.before) {
            (_, ChangeKind::Removed, _) if self.after.is_none() => {
                "removes the whole function".into()
            }
            (LineId::Inst(inst), ChangeKind::Added, _) => {
                format!("{makes} {} in {}", now.code(inst), block_name(now, inst))
            }
            (_, ChangeKind::Added, _) => format!("{makes} {subject}"),
            (LineId::Inst(inst), ChangeKind::Removed, _) => match now.func.block_of(inst) {
                Some(block)
                    if self.succession.heir(block.into()).is_none()
                        && !self.is_on_both_sides(block.into()) =>
                {
                    format!("removes it with its block {}", now.name(block))
                }
                _ => "removes it".into(),
            },
            (LineId::Block(block), ChangeKind::Removed, _) if self.heir(block.into()).is_some() => {
                "merges it into another block".into()
            }
            (_, ChangeKind::Removed, _) => "removes it".into(),
            (place, ChangeKind::Same, _) => match value(place).and_then(|value| self.heir(value)) {
                Some(_) => "takes its uses away".into(),
                None => "gives it new uses".into(),
            },
            (LineId::Inst(inst), change, Some(before)) => {
                let (from, to) = (block_name(before, inst), block_name(now, inst));
                let has_left = before.func.block_of(inst) != now.func.block_of(inst);
                match (change, has_left) {
                    (ChangeKind::Moved, true) => format!("moves it from {from} to {to}"),
                    (ChangeKind::Moved, false) => {
                        format!("changes its place in the text, still in {to}")
                    }
                    (_, true) => format!("moves it from {from} to {to}, as {}", now.code(inst)),
                    _ if before.code(inst) == now.code(inst) => "changes a detail of it".into(),
                    _ => format!("changes it to {}", now.code(inst)),
                }
            }
            (LineId::Block(_), ChangeKind::Moved, _) => "changes its place in the text".into(),
            (LineId::Block(_), ..) if self.traffic == [0; 3] => format!("renames it to {subject}"),
            (LineId::Block(_), ..) => {
                let deeds = ["adds", "takes out", "changes"].into_iter().zip(self.traffic);
                let done = deeds.filter(|&(_, lines)| lines > 0);
                let words = done.map(|(verb, lines)| format!("{verb} {}", count(lines, "line")));
                words.collect::<Vec<_>>().join(", ")
            }
            _ => "changes its `define` line".into(),
        }
    }

    /// What it was copied from, what it replaced and what replaced it, each with a line to go to.
    pub fn relatives(&self) -> Vec<(String, Option<LineId>)> {
        let (Some(this), Some(before), Some(after)) =
            (value(self.place), &self.before, &self.after)
        else {
            return Vec::new();
        };
        let was_there = |value: &Value| before.home(*value).is_some();
        let mut found = Vec::new();
        if let Some(original) = self.succession.originals(this).find(was_there) {
            found.push((
                format!("It is a copy of {}.", before.name(original)),
                before.home(original),
            ));
        }
        let mut forebears = self.succession.forebears(this);
        forebears.retain(was_there);
        if let [first, ..] = forebears[..] {
            let verb = if this.as_block().is_some() { "takes in" } else { "takes the place of" };
            found.push((format!("It {verb} {}.", before.names(&forebears)), before.home(first)));
        }
        if let Some(heir) = self.heir(this) {
            let name = if was_there(&heir) && after.home(heir).is_none() { before } else { after };
            let verb = if this.as_block().is_some() { "is now part of" } else { "is replaced by" };
            found.push((format!("It {verb} {}.", name.name(heir)), name.home(heir)));
        } else if let (LineId::Inst(inst), ChangeKind::Removed) = (self.place, self.change)
            && let Some(heir) = super::succession::stand_in(&before.func, &after.func, inst)
        {
            found.push((format!("Its users now read {}.", after.name(heir)), after.home(heir)));
        }
        found
    }

    fn heir(&self, value: Value) -> Option<Value> {
        self.succession.heir(value)
    }
}

fn value(place: LineId) -> Option<Value> {
    match place {
        LineId::Header => None,
        LineId::Block(block) => Some(block.into()),
        LineId::Inst(inst) => Some(inst.into()),
    }
}

fn block_name(state: &Shown, inst: Inst) -> String {
    state.func.block_of(inst).map(|block| state.name(block)).unwrap_or_default()
}

/// None if neither state has `place`. A `switch` has several lines, and changes if any does.
fn change_of(lines: &Correspondence, place: LineId) -> Option<ChangeKind> {
    let own = lines.after.iter().chain(&lines.before).filter(|line| line.place() == place);
    let changes = own.map(|line| line.change);
    changes.reduce(|so_far, next| if so_far == next { next } else { ChangeKind::Changed })
}

fn traffic(lines: &Correspondence, block: Block) -> [usize; 3] {
    let is_inside = |line: &&Line| line.block == block && line.place() != LineId::Block(block);
    let stays = |line: &Line, others: &[Line]| {
        line.partner.is_some_and(|partner| others[partner as usize].block == block)
    };
    let now = || lines.after.iter().filter(is_inside);
    [
        now().filter(|line| !stays(line, &lines.before)).count(),
        lines.before.iter().filter(is_inside).filter(|line| !stays(line, &lines.after)).count(),
        now()
            .filter(|line| stays(line, &lines.before) && line.change == ChangeKind::Changed)
            .count(),
    ]
}
