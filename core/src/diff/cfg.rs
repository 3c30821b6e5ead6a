//! The union of two states' control-flow graphs, with what happened to each block and edge.

use super::{ChangeKind, Content, Correspondence, Line, Side};
use crate::Map;
use crate::ir::{Block, Const, Lineage, Opcode, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct CfgDiff {
    /// In the order of the unified diff.
    pub blocks: Map<Block, BlockDiff>,
    /// A block's edges are in the order that they had before, and the new ones follow.
    pub edges: Map<(Block, Block), EdgeDiff>,
}

#[derive(Default)]
pub struct BlockDiff {
    pub change: ChangeKind,
    pub merged_into: Option<Block>,
    /// What is or was in the block, as in [`Correspondence::unified`]. A line that changed within
    /// the block is there once, as it is after.
    pub lines: Vec<(Side, usize)>,
}

/// All the ways in which one block branches to another, in each state.
#[derive(Default)]
pub struct EdgeDiff {
    pub before: SmallVec<[Condition; 1]>,
    pub after: SmallVec<[Condition; 1]>,
}

/// When an edge is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Unnamed,
    Word(&'static str),
    Case(Const),
}

impl EdgeDiff {
    pub fn change(&self) -> ChangeKind {
        match (&self.before[..], &self.after[..]) {
            ([], _) => ChangeKind::Added,
            (_, []) => ChangeKind::Removed,
            (before, after) if before == after => ChangeKind::Same,
            _ => ChangeKind::Changed,
        }
    }
}

impl CfgDiff {
    /// `lineage` is that of the steps between the two states, in order.
    pub fn new(lines: &Correspondence, lineage: &[Lineage]) -> CfgDiff {
        let mut blocks = blocks(lines);
        let mut survivors = FxHashMap::default();
        for record in lineage.iter().rev() {
            if let Lineage::MergedInto { block, into } = *record {
                let survivor = survivors.get(&into).copied().unwrap_or(into);
                survivors.insert(block, survivor);
                let is_shown = blocks.contains_key(&survivor);
                if let Some(merged) = blocks.get_mut(&block).filter(|_| is_shown) {
                    merged.merged_into = Some(survivor);
                }
            }
        }
        let mut edges = Map::<_, EdgeDiff>::default();
        each_edge(&lines.before, |ends, when| edges.entry(ends).or_default().before.push(when));
        each_edge(&lines.after, |ends, when| edges.entry(ends).or_default().after.push(when));
        CfgDiff { blocks, edges }
    }
}

fn blocks(lines: &Correspondence) -> Map<Block, BlockDiff> {
    let mut blocks = Map::<Block, BlockDiff>::default();
    let mut edited = Vec::new();
    for (side, index) in lines.unified() {
        let (own, other) = lines.sides(side);
        let line = &own[index];
        let block = blocks.entry(line.block).or_default();
        if let Content::Label(_) = line.content {
            block.change = line.change;
            continue;
        }
        let partner = line.partner.map(|partner| partner as usize);
        let elsewhere = partner.filter(|&partner| other[partner].block != line.block);
        let stays = partner.is_some() && elsewhere.is_none();
        let moves_along =
            stays && block.change == ChangeKind::Moved && line.change == ChangeKind::Moved;
        if line.change != ChangeKind::Same && !moves_along {
            edited.push(line.block);
        }
        if side != Side::Before || !(moves_along || (stays && line.change == ChangeKind::Changed)) {
            block.lines.push((side, index));
        }
        if let Some(partner) = elsewhere.filter(|_| side == Side::Both) {
            blocks.entry(other[partner].block).or_default().lines.push((Side::Before, partner));
            edited.push(other[partner].block);
        }
    }
    for block in edited {
        if let change @ (ChangeKind::Same | ChangeKind::Moved) = &mut blocks[&block].change {
            *change = ChangeKind::Changed;
        }
    }
    blocks
}

fn each_edge(lines: &[Line], mut visit: impl FnMut((Block, Block), Condition)) {
    for line in lines {
        match line.content {
            Content::Inst(_, data, operands) if data.opcode.is_terminator() => {
                let words: &[&str] = match data.opcode {
                    Opcode::Br if operands.len() > 1 => &["true", "false"],
                    Opcode::Switch => &["default"],
                    Opcode::Invoke => &["normal", "unwind"],
                    Opcode::CallBr => &["normal"],
                    Opcode::CleanupRet => &["unwind"],
                    _ => &[],
                };
                let targets = operands.iter().filter_map(|operand| operand.as_block());
                for (index, target) in targets.enumerate() {
                    let when = words.get(index).map_or(Condition::Unnamed, |w| Condition::Word(w));
                    visit((line.block, target), when);
                }
            }
            Content::Case(_, &[value, Value::Block(target)]) => {
                let when = value.as_const().map_or(Condition::Unnamed, Condition::Case);
                visit((line.block, target), when);
            }
            _ => {}
        }
    }
}
