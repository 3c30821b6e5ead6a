//! The graph diff: words its blocks and edges, sizes them, and has them laid out.

use super::mask::masked;
use super::{PrintedState, States, anchor, demangled};
use crate::diff::{BlockDiff, CfgDiff, Condition, Content, Correspondence, EdgeDiff};
use crate::document::Hidden;
use crate::ir::{Block, Class, Detail, Inst, LineId, Name, Opcode, Value};
use crate::layout::{self, Edge, LABEL_HEIGHT, Rect, Size, layout};
use crate::view::metrics::*;
use crate::view::{ChangeKind, Graph, GraphBlock, GraphEdge, GraphLine, GraphLoop, Label, Side};

/// In characters. The text diff has the rest.
const MAX_LINE: usize = 52;
const MAX_TITLE: usize = 32;
const MAX_LABEL: usize = 22;
const MIN_BLOCK_WIDTH: i32 = 110;

pub(super) fn draw(lines: &Correspondence, cfg: &CfgDiff, states: &States) -> Graph {
    let word_block = |(&id, diff)| block(id, diff, lines, states);
    let mut blocks: Vec<_> = cfg.blocks.iter().map(word_block).collect();
    let (mut edges, mut labels) = (Vec::new(), Vec::new());
    for ((from, to), diff) in &cfg.edges {
        // Invalid IR may branch to a block that a pass has removed.
        if let (Some(from), Some(to)) = (cfg.blocks.get_index_of(from), cfg.blocks.get_index_of(to))
        {
            let (text, change) = (edge_label(diff, states), diff.change());
            edges.push(Edge { from, to, label_width: text_width(&text), style: change as u8 });
            labels.push((text, change));
        }
    }
    let sizes: Vec<_> = blocks.iter().map(size).collect();
    let placed = layout(&sizes, &edges);

    blocks.iter_mut().zip(placed.nodes).for_each(|(block, rect)| block.rect = rect);
    let baseline = |room: Rect| room.y + (LABEL_HEIGHT + FONT_SIZE) / 2 - 1;
    let routes = placed.edges.into_iter().zip(edges).zip(labels);
    let edges = routes.map(|((route, edge), (text, change))| GraphEdge {
        from: edge.from as u32,
        to: edge.to as u32,
        change,
        points: route.points,
        label: route.label.map(|room| Label { text, at: (room.x, baseline(room)) }),
    });
    let loops = placed.loops.into_iter().zip(1..).map(|(shade, number): (layout::LoopBox, u32)| {
        let text = format!("loop {number}");
        let at = (shade.label.right() - text_width(&text), baseline(shade.label));
        GraphLoop { rect: shade.rect, depth: shade.depth, label: Label { text, at } }
    });
    let (width, height) = (placed.width, placed.height);
    Graph { width, height, loops: loops.collect(), blocks, edges: edges.collect() }
}

fn block(id: Block, diff: &BlockDiff, lines: &Correspondence, states: &States) -> GraphBlock {
    let is_faulty = |side, place| side != Side::Before && states.of(side).faults.contains(&place);
    let word_line = |&(side, index): &(Side, usize)| {
        let line = &lines.sides(side).0[index];
        let Content::Inst(inst, data, _) = line.content else { return None };
        let fault = is_faulty(side, line.place());
        if data.opcode == Opcode::Debug && line.change == ChangeKind::Same && !fault {
            return None;
        }
        let text = shorten(demangled(short_form(inst, states.of(side), states.hidden)), MAX_LINE);
        Some(GraphLine { text, anchor: anchor(line.place()), change: line.change, side, fault })
    };
    let lines: Vec<_> = diff.lines.iter().filter_map(word_line).collect();
    let side = if diff.change == ChangeKind::Removed { Side::Before } else { Side::After };
    let fault = is_faulty(side, LineId::Block(id)) || lines.iter().any(|line| line.fault);
    let badge = match (diff.change, diff.merged_into) {
        (ChangeKind::Removed, Some(into)) => {
            Some(format!("merged into {}", shorten(block_name(into, states), MAX_TITLE)))
        }
        (ChangeKind::Same, _) => fault.then(|| "invalid".to_owned()),
        (change, _) => Some(change.name().to_owned() + if fault { ", invalid" } else { "" }),
    };
    let name = block_name(id, states);
    let (title, rect) = (shorten(name.clone(), MAX_TITLE), Rect::default());
    GraphBlock { id: id.as_u32(), name, title, rect, change: diff.change, badge, fault, lines }
}

fn block_name(block: Block, states: &States) -> String {
    let state = states.holding(LineId::Block(block)).expect("a block of the diff is in a state");
    let name = state.local.block_name(block);
    name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&name).to_owned()
}

fn size(block: &GraphBlock) -> Size {
    let badge = block.badge.as_ref().map_or(0, |badge| 2 * PADDING + text_width(badge));
    let lines = block.lines.iter().map(|line| SIGN_WIDTH + text_width(&line.text));
    let text = lines.fold(text_width(&block.title) + badge, i32::max);
    Size {
        width: MIN_BLOCK_WIDTH.max(text + 2 * PADDING),
        height: TITLE_HEIGHT + LINE_HEIGHT * block.lines.len() as i32 + BOTTOM_PADDING,
    }
}

fn edge_label(edge: &EdgeDiff, states: &States) -> String {
    let words = |conditions: &[Condition], side| {
        let word = |condition: &Condition| match *condition {
            Condition::Unnamed => None,
            Condition::Word(word) => Some(word.to_owned()),
            Condition::Case(value) => Some(states.of(side).local.value_text(value)),
        };
        conditions.iter().filter_map(word).take(MAX_LABEL).collect::<Vec<_>>().join(", ")
    };
    let (before, after) = (words(&edge.before, Side::Before), words(&edge.after, Side::After));
    let text = match edge.change() {
        ChangeKind::Removed => before,
        ChangeKind::Changed if before == after => "changed".to_owned(),
        ChangeKind::Changed if after.is_empty() => format!("was {before}"),
        ChangeKind::Changed => format!("now {after}"),
        _ => after,
    };
    shorten(text, MAX_LABEL)
}

/// `%s = phi [0, %entry], [%add, %body]`: the instruction without what seldom matters to a graph.
fn short_form(inst: Inst, state: &PrintedState, hidden: Hidden) -> String {
    let (data, operands) = (&state.function[inst], state.function.operands(inst));
    if data.opcode == Opcode::Debug {
        return masked(state.local.inst_text(inst), hidden);
    }
    let mut text = String::with_capacity(MAX_LINE);
    let out = &mut text;
    let list = |before: &str, values: &[Value], out: &mut String| {
        for (index, &value) in values.iter().take(MAX_LINE).enumerate() {
            out.push_str(if index == 0 { before } else { ", " });
            state.local.value(value, out);
        }
    };
    if data.name != Name::None {
        state.local.value(inst.into(), out);
        out.push_str(" = ");
    }
    out.push_str(data.opcode.keyword());
    match (data.opcode, data.detail) {
        (Opcode::Phi, _) => {
            for (index, entry) in operands.chunks(2).take(MAX_LINE).enumerate() {
                list(if index == 0 { " [" } else { ", [" }, entry, out);
                out.push(']');
            }
        }
        (Opcode::Switch, _) => list(" ", &operands[..1], out),
        (_, Detail::Predicate(predicate)) => {
            out.extend([" ", predicate.keyword()]);
            list(" ", operands, out);
        }
        (_, Detail::Alloca { ty, .. }) => {
            out.push(' ');
            state.printer.ty(ty, out);
            list(", ", operands, out);
        }
        (_, Detail::Call(site)) => {
            list(" ", &operands[..1], out);
            out.push('(');
            list("", &operands[1..=state.pool[site].arg_attrs.len()], out);
            out.push(')');
        }
        (_, Detail::Indices(indices)) => {
            list(" ", operands, out);
            out.extend(state.pool[indices].iter().map(|index| format!(", {index}")));
        }
        (_, Detail::Access(access)) => {
            out.extend(access.update.into_iter().flat_map(|update| [" ", update.keyword()]));
            list(" ", operands, out);
        }
        _ => list(" ", operands, out),
    }
    if data.opcode.class() == Class::Cast {
        out.push_str(" to ");
        state.printer.ty(data.ty, out);
    }
    text
}

pub(super) fn shorten(mut text: String, most: usize) -> String {
    if text.len() > most && text.chars().count() > most {
        text.truncate(text.char_indices().nth(most - 1).map_or(0, |(at, _)| at));
        text.push('…');
    }
    text
}
