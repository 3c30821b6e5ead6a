//! The values that are live into and out of each block, and the range of a selected one.

use super::shown::{Shown, count};
use super::{LensView, MAX_ITEMS};
use crate::analysis::{DomTree, Liveness};
use crate::ir::{Block, LineId, Opcode, Value};
use crate::view::Tone;
use std::collections::BTreeSet;

/// The room for a set beside a block, in characters.
const MAX_NOTE: usize = 28;
/// The most values that one item names.
const MAX_LISTED: usize = 200;

pub fn show(shown: &Shown, selected: Option<LineId>) -> LensView {
    let (func, cfg) = (&shown.func, shown.cfg());
    let (tree, liveness) = (DomTree::new(&cfg), Liveness::new(func, &cfg));
    let chosen = selected.map_or(Vec::new(), |place| shown.values(place));
    let holds_chosen = |live: &BTreeSet<Value>| chosen.iter().any(|value| live.contains(value));
    let definition = chosen.first().and_then(|value| value.as_inst());
    let defining = definition.and_then(|inst| func.block_of(inst));

    let mut view = LensView::default();
    let (mut entered, mut left) = (0, 0);
    // Where the list will be cut, the selected block comes first.
    let mut blocks: Vec<_> = func.blocks().collect();
    if blocks.len() * 3 > MAX_ITEMS {
        blocks.sort_by_key(|&block| Some(block) != shown.block(selected));
    }
    for block in blocks {
        if !tree.is_reachable(block) {
            view.tone_block(block, Tone::Faded).above = Some("unreachable".into());
            continue;
        }
        let (live_in, live_out) = (liveness.live_in(block), liveness.live_out(block));
        let (is_in, is_out) = (holds_chosen(&live_in), holds_chosen(&live_out));
        entered += usize::from(is_in);
        left += usize::from(is_out);
        let mark =
            view.tone_block(block, if is_in || is_out { Tone::Primary } else { Tone::Plain });
        mark.above = Some(note(shown, "in:", &live_in, &chosen));
        mark.below = Some(note(shown, "out:", &live_out, &chosen));
        if is_in || is_out || defining == Some(block) {
            mark_range(shown, block, &chosen, &live_out, &mut view);
        }
        let place = Some(LineId::Block(block));
        view.list(0, shown.name(block), place);
        for (side, live) in [("In", &live_in), ("Out", &live_out)] {
            let is_cut = view.items.len() > MAX_ITEMS;
            let names = if is_cut { String::new() } else { listed(shown, live) };
            view.list(1, format!("{side}: {names}"), place);
        }
    }

    let subject = match definition {
        Some(inst) => shown.name(inst),
        None => "A parameter".into(),
    };
    view.caption = match () {
        _ if chosen.is_empty() => "A value is live where some path still leads to a use of it. \
                                   Select one to see its range."
            .into(),
        _ if defining.is_some_and(|block| !tree.is_reachable(block)) => {
            format!("{subject} is in an unreachable block.")
        }
        _ if chosen.iter().all(|&value| !func.is_used(value)) => match definition {
            Some(_) => format!("{subject} has no use, so it is never live."),
            None => "No parameter is used, so none is ever live.".into(),
        },
        _ if left == 0 => format!("{subject} is live only within its own block."),
        _ if entered == 0 => format!("{subject} is live from its definition to its block's end."),
        _ => format!("{subject} is live into {} and out of {left}.", count(entered, "block")),
    };
    view.with_legend(&[
        (Tone::Current, "its definition"),
        (Tone::Primary, "it is live here"),
        (Tone::Secondary, "its last use on this path"),
        (Tone::Faded, "unreachable"),
    ])
}

/// Tones the lines of `block` after which a chosen value is live, and those at which one dies.
fn mark_range(
    shown: &Shown,
    block: Block,
    chosen: &[Value],
    live_out: &BTreeSet<Value>,
    view: &mut LensView,
) {
    let func = &shown.func;
    let mut live: Vec<_> = chosen.iter().filter(|value| live_out.contains(value)).collect();
    for inst in func.code(block).collect::<Vec<_>>().into_iter().rev() {
        // A phi's operands are used in the blocks before.
        let operands = if func[inst].opcode == Opcode::Phi { &[] } else { func.operands(inst) };
        let dying: Vec<_> = chosen
            .iter()
            .filter(|value| operands.contains(value) && !live.contains(value))
            .collect();
        if chosen.contains(&inst.into()) {
            view.tone_line(inst, Tone::Current);
            live.clear();
        } else if let [first, ..] = dying[..] {
            let of =
                if chosen.len() > 1 { format!(" of {}", shown.plain(*first)) } else { "".into() };
            view.tone_line(inst, Tone::Secondary).note = Some(format!("last use{of}"));
            live.extend(dying);
        } else if !live.is_empty() {
            view.tone_line(inst, Tone::Primary);
        }
    }
}

/// Parameters come first, as in the text.
fn in_order(live: &BTreeSet<Value>) -> impl Iterator<Item = Value> + '_ {
    live.range(Value::Arg(0)..).chain(live.range(..Value::Arg(0))).copied()
}

/// "in: %a %b +3", with the chosen values first so that they are not cut.
fn note(shown: &Shown, side: &str, live: &BTreeSet<Value>, chosen: &[Value]) -> String {
    let first = chosen.iter().copied().filter(|value| live.contains(value));
    let values = first.chain(in_order(live).filter(|value| !chosen.contains(value)));
    let mut text = String::from(side);
    for (index, value) in values.enumerate() {
        let name = shown.plain(value);
        if text.len() + name.len() > MAX_NOTE {
            return format!("{text} +{}", live.len() - index);
        }
        text = text + " " + &name;
    }
    text + if live.is_empty() { " none" } else { "" }
}

fn listed(shown: &Shown, live: &BTreeSet<Value>) -> String {
    let names: Vec<_> = in_order(live).take(MAX_LISTED).map(|value| shown.name(value)).collect();
    match live.len() - names.len() {
        _ if live.is_empty() => "none".into(),
        0 => names.join(" "),
        rest => format!("{} and {rest} more", names.join(" ")),
    }
}
