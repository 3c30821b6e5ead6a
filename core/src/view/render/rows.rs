//! The text diff: prints each line of a correspondence, and marks what changed within it.

use super::mask::masked;
use super::{States, anchor};
use crate::diff::{Content, Correspondence, Line};
use crate::ir::LineId;
use crate::view::{ChangeKind, Row, Side};

pub(super) fn unified(lines: &Correspondence, states: &States) -> Vec<Row> {
    let mut rows = header(lines.header, states);
    rows.reserve(lines.after.len());
    let texts = [(Side::Before, &lines.before), (Side::After, &lines.after)];
    let [mut before, mut after] = texts.map(|(side, lines)| print(lines, side, states));
    // The row of each changed line whose partner has yet to come.
    let mut waiting = vec![None; lines.before.len()];
    for (side, index) in lines.unified() {
        let line = &lines.sides(side).0[index];
        let text = if side == Side::Before { &mut before[index] } else { &mut after[index] };
        let mut row = Row {
            text: std::mem::take(text),
            anchor: anchor(line.place()),
            block: Some(line.block.as_u32()),
            change: line.change,
            side,
            marks: Vec::new(),
            fault: states.of(side).faults.contains(&line.place()),
        };
        if let (ChangeKind::Changed, Some(partner)) = (line.change, line.partner) {
            let old_index = if side == Side::Before { index } else { partner as usize };
            match waiting[old_index].replace(rows.len()) {
                Some(other) if side == Side::Before => states.mark(&mut row, &mut rows[other]),
                Some(other) => states.mark(&mut rows[other], &mut row),
                None => {}
            }
        }
        rows.push(row);
    }
    let brace = match (lines.before.is_empty(), lines.after.is_empty()) {
        (true, true) => None,
        (true, false) => Some((Side::After, ChangeKind::Added)),
        (false, true) => Some((Side::Before, ChangeKind::Removed)),
        (false, false) => Some((Side::Both, ChangeKind::Same)),
    };
    rows.extend(brace.map(|(side, change)| Row {
        text: "}".into(),
        side,
        change,
        ..Row::default()
    }));
    rows
}

fn header(change: ChangeKind, states: &States) -> Vec<Row> {
    let sides: &[Side] = match change {
        ChangeKind::Added => &[Side::After],
        ChangeKind::Removed => &[Side::Before],
        ChangeKind::Changed => &[Side::Before, Side::After],
        _ if states.holding(LineId::Header).is_none() => &[],
        _ => &[Side::Both],
    };
    let row = |&side: &Side| {
        let fault = states.of(side).faults.contains(&LineId::Header);
        Row { text: header_text(side, states), side, change, fault, ..Row::default() }
    };
    let mut rows: Vec<_> = sides.iter().map(row).collect();
    if let [before, after] = &mut rows[..] {
        states.mark(before, after);
    }
    rows
}

pub(super) fn header_text(side: Side, states: &States) -> String {
    let mut text = String::new();
    states.of(side).local.header(&mut text);
    masked(text, states.hidden)
}

/// The text of each of `lines`, but of none that the diff takes from the other side.
pub(super) fn print(lines: &[Line], side: Side, states: &States) -> Vec<String> {
    let mut texts = Vec::with_capacity(lines.len());
    let is_shown =
        |line: &Line| side == Side::After || !line.is_aligned || line.change == ChangeKind::Changed;
    for parts in lines.chunk_by(|line, next| line.place() == next.place()) {
        if !parts.iter().any(is_shown) {
            texts.resize(texts.len() + parts.len(), String::new());
            continue;
        }
        let local = &states.of(side).local;
        let mut text = String::with_capacity(64);
        if let Content::Inst(inst, ..) = parts[0].content {
            text.push_str("  ");
            local.inst(inst, &mut text);
        } else {
            local.label(parts[0].block, &mut text);
        }
        let text = masked(text, states.hidden);
        if parts.len() == 1 {
            texts.push(text);
        } else {
            let mut printed = text.splitn(parts.len(), '\n');
            texts.extend(parts.iter().map(|_| printed.next().unwrap_or_default().to_owned()));
        }
    }
    texts
}
