//! Where blocks and their lines are in the drawing.

use irstep::view::{Anchor, ChangeKind, Graph, GraphBlock, GraphLine, Rect, Side, metrics::*};

/// A block's title, or one of its lines.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub block: &'a GraphBlock,
    pub index: Option<usize>,
}

impl<'a> Place<'a> {
    pub fn of(anchor: Anchor, graph: &'a Graph) -> Option<Place<'a>> {
        graph.blocks.iter().flat_map(places_in).find(|place| place.anchor() == anchor)
    }

    /// What is at this point of the graph. The margin under a block's lines counts as its title.
    pub fn at((x, y): (i32, i32), graph: &'a Graph) -> Option<Place<'a>> {
        let point = Rect { x, y, width: 1, height: 1 };
        let block = graph.blocks.iter().find(|block| block.rect.overlaps(point))?;
        let below_title = usize::try_from(y - block.rect.y - TITLE_HEIGHT).ok();
        let index = below_title.map(|down| down / LINE_HEIGHT as usize);
        Some(Place { block, index: index.filter(|&index| index < block.lines.len()) })
    }

    pub fn line(self) -> Option<&'a GraphLine> {
        self.index.map(|index| &self.block.lines[index])
    }

    pub fn anchor(self) -> Anchor {
        self.line().map_or(Anchor::Block(self.block.id), |line| line.anchor)
    }

    pub fn rect(self) -> Rect {
        match self.index {
            Some(index) => line_rect(self.block, index),
            None => Rect { height: TITLE_HEIGHT, ..self.block.rect },
        }
    }

    /// Where the text starts.
    pub fn left(self) -> i32 {
        self.block.rect.x + PADDING + self.index.map_or(0, |_| SIGN_WIDTH)
    }

    pub fn text(self) -> &'a str {
        self.line().map_or(&self.block.title, |line| &line.text)
    }
}

/// The title and the lines, one for each anchor.
pub fn places_in(block: &GraphBlock) -> impl Iterator<Item = Place<'_>> {
    let lines = (0..block.lines.len()).filter(|&index| !has_moved_away(&block.lines[index]));
    std::iter::once(None).chain(lines.map(Some)).map(move |index| Place { block, index })
}

/// A moved line is drawn twice, and this is where it was.
pub fn has_moved_away(line: &GraphLine) -> bool {
    (line.change, line.side) == (ChangeKind::Moved, Side::Before)
}

pub fn line_rect(block: &GraphBlock, index: usize) -> Rect {
    let Rect { x, y, width, .. } = block.rect;
    Rect {
        x: x + 1,
        y: y + TITLE_HEIGHT + index as i32 * LINE_HEIGHT,
        width: width - 2,
        height: LINE_HEIGHT,
    }
}
