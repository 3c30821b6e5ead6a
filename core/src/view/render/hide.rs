//! Makes a correspondence blind to what the reader has hidden. Rows, graph and counts follow it.

use super::marks::are_alike;
use super::{States, rows};
use crate::diff::{ChangeKind, Content, Correspondence, Line, Side};
use crate::ir::{DifferenceLevel, Likeness, Opcode, PackedFunction};

pub(super) fn overlook(
    lines: &mut Correspondence,
    both: Option<(&PackedFunction, &PackedFunction)>,
    states: &States,
) {
    if states.hidden.debug_info {
        drop_debug_lines(lines);
    }
    let same = |old: &str, new: &str| states.same_number(old, new);
    // The attributes behind a `#N` may be known from a comment, which is in no row.
    let code_differs = both.is_some_and(|(old, new)| {
        old.gists().is_some() && Likeness::of(old, new).header() == DifferenceLevel::Code
    });
    if lines.header == ChangeKind::Changed && (states.hidden.attributes || !code_differs) {
        let [old, new] = [Side::Before, Side::After].map(|side| rows::header_text(side, states));
        if are_alike([&old, &new], &same) {
            lines.header = ChangeKind::Same;
        }
    }
    let old_texts = rows::print(&lines.before, Side::Before, states);
    let new_texts = rows::print(&lines.after, Side::After, states);
    for (line, text) in lines.after.iter_mut().zip(&new_texts) {
        let Some(partner) = line.partner.map(|partner| partner as usize) else { continue };
        if line.change != ChangeKind::Changed || are_alike([&old_texts[partner], text], &same) {
            let old = &mut lines.before[partner];
            let stays = line.is_aligned && line.block == old.block;
            line.change = if stays { ChangeKind::Same } else { ChangeKind::Moved };
            old.change = line.change;
        }
    }
}

fn drop_debug_lines(lines: &mut Correspondence) {
    let is_code = |line: &Line| !matches!(line.content, Content::Inst(_, data, _) if data.opcode == Opcode::Debug);
    let new_indices = |lines: &[Line]| -> Vec<Option<u32>> {
        let mut next = 0..;
        lines.iter().map(|line| if is_code(line) { next.next() } else { None }).collect()
    };
    let (old_indices, indices) = (new_indices(&lines.before), new_indices(&lines.after));
    let sides = [
        (&mut lines.before, indices, ChangeKind::Removed),
        (&mut lines.after, old_indices, ChangeKind::Added),
    ];
    for (own, others, alone) in sides {
        own.retain(is_code);
        for line in own {
            line.partner = line.partner.and_then(|partner| others[partner as usize]);
            if line.partner.is_none() {
                (line.change, line.is_aligned) = (alone, false);
            }
        }
    }
    // A line that only moved past debug records has not moved.
    let (mut old, mut new) = (0, 0);
    while let (Some(was), Some(is)) = (lines.before.get_mut(old), lines.after.get_mut(new)) {
        if was.partner == Some(new as u32) {
            (was.is_aligned, is.is_aligned) = (true, true);
            (old, new) = (old + 1, new + 1);
        } else if is.is_aligned || (!was.is_aligned && was.partner < Some(new as u32)) {
            old += 1;
        } else {
            new += 1;
        }
    }
}
