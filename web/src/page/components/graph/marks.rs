//! What a lens says about each block, line and edge, ready to be looked up.

use super::places::has_moved_away;
use irstep::view::{Anchor, BlockMark, GraphLine, LineMark, Overlay, Tone};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Marked {
    Place(Anchor),
    Edge(u32, u32),
}

pub struct Marks<'a> {
    overlay: &'a Overlay,
    /// Each one's position in its own list of the overlay.
    positions: HashMap<Marked, usize>,
}

impl<'a> Marks<'a> {
    pub fn new(overlay: &'a Overlay) -> Marks<'a> {
        let blocks = overlay.blocks.iter().map(|mark| Marked::Place(Anchor::Block(mark.block)));
        let lines = overlay.lines.iter().map(|mark| Marked::Place(Anchor::Inst(mark.inst)));
        let edges = overlay.edges.iter().map(|mark| Marked::Edge(mark.from, mark.to));
        let positions = blocks.zip(0..).chain(lines.zip(0..)).chain(edges.zip(0..)).collect();
        Marks { overlay, positions }
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn block(&self, id: u32) -> Option<&'a BlockMark> {
        Some(&self.overlay.blocks[*self.positions.get(&Marked::Place(Anchor::Block(id)))?])
    }

    pub fn line(&self, line: &GraphLine) -> Option<&'a LineMark> {
        let position = *self.positions.get(&Marked::Place(line.anchor))?;
        self.overlay.lines.get(position).filter(|_| !has_moved_away(line))
    }

    pub fn edge(&self, from: u32, to: u32) -> Option<Tone> {
        Some(self.overlay.edges[*self.positions.get(&Marked::Edge(from, to))?].tone)
    }
}
