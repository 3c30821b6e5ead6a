//! The text diff: prints each line of a correspondence, and marks what changed within it.

use super::{States, anchor};
use crate::diff::{Content, Correspondence, Line};
use crate::ir::Place;
use crate::view::highlight::tokens;
use crate::view::{Change, Row, Side};
use imara_diff::{Algorithm, Diff, InternedInput};
use std::ops::Range;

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
        if let (Change::Changed, Some(partner)) = (line.change, line.partner) {
            let old_index = if side == Side::Before { index } else { partner as usize };
            match waiting[old_index].replace(rows.len()) {
                Some(other) if side == Side::Before => mark(&mut row, &mut rows[other]),
                Some(other) => mark(&mut rows[other], &mut row),
                None => {}
            }
        }
        rows.push(row);
    }
    let brace = match (lines.before.is_empty(), lines.after.is_empty()) {
        (true, true) => None,
        (true, false) => Some((Side::After, Change::Added)),
        (false, true) => Some((Side::Before, Change::Removed)),
        (false, false) => Some((Side::Both, Change::Same)),
    };
    rows.extend(brace.map(|(side, change)| Row {
        text: "}".into(),
        side,
        change,
        ..Row::default()
    }));
    rows
}

fn header(change: Change, states: &States) -> Vec<Row> {
    let sides: &[Side] = match change {
        Change::Added => &[Side::After],
        Change::Removed => &[Side::Before],
        Change::Changed => &[Side::Before, Side::After],
        _ if states.holding(Place::Header).is_none() => &[],
        _ => &[Side::Both],
    };
    let row = |&side: &Side| {
        let state = states.of(side);
        let fault = state.faults.contains(&Place::Header);
        let mut row = Row { side, change, fault, ..Row::default() };
        state.local.header(&mut row.text);
        row
    };
    let mut rows: Vec<_> = sides.iter().map(row).collect();
    if let [before, after] = &mut rows[..] {
        mark(before, after);
    }
    rows
}

/// The text of each of `lines`, but of none that the diff takes from the other side.
fn print(lines: &[Line], side: Side, states: &States) -> Vec<String> {
    let mut texts = Vec::with_capacity(lines.len());
    let is_shown =
        |line: &Line| side == Side::After || !line.is_aligned || line.change == Change::Changed;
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
        if parts.len() == 1 {
            texts.push(text);
        } else {
            let mut printed = text.splitn(parts.len(), '\n');
            texts.extend(parts.iter().map(|_| printed.next().unwrap_or_default().to_owned()));
        }
    }
    texts
}

/// Marks the words in which two rows differ.
fn mark(before: &mut Row, after: &mut Row) {
    let words = |text: &str| -> Vec<Range<usize>> {
        let ranges = tokens(text).map(|(range, _)| range);
        ranges.filter(|range| !text[range.clone()].starts_with(' ')).collect()
    };
    let (old, new) = (words(&before.text), words(&after.text));
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|word| &before.text[word.clone()]));
    input.update_after(new.iter().map(|word| &after.text[word.clone()]));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let stretch = |words: &[Range<usize>], hunk: Range<u32>| {
        let words = &words[hunk.start as usize..hunk.end as usize];
        Some((words.first()?.start as u32, words.last()?.end as u32))
    };
    for hunk in diff.hunks() {
        before.marks.extend(stretch(&old, hunk.before));
        after.marks.extend(stretch(&new, hunk.after));
    }
}
