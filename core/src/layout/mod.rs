//! Layered layout of a control-flow graph: sized nodes in, rectangles and right-angled lines out.
//!
//! The picture reads like indented code. Nodes keep the order of their edges and are aligned on the
//! left; an edge that skips layers runs straight down a *lane* to the left of what it skips; a loop
//! is a box with its exits below it and its back edges on its right. Nothing minimises crossings,
//! so a small change to the graph makes a small change to the picture.
//!
//! Horizontal lines run only in the *channels* between layers, and vertical ones only in lanes or
//! above and below their own node. That is why no edge crosses a node. Every stage takes
//! O(n log n) time and none recurses.

mod columns;
mod geometry;
mod layers;
mod nesting;
mod routes;
mod rows;
mod skyline;
#[cfg(test)]
mod tests;
mod wiring;

pub use geometry::{Point, Rect};

/// The room that a label gets across its line of text.
pub const LABEL_HEIGHT: i32 = 14;
/// The room for a loop's label.
const LOOP_LABEL_WIDTH: i32 = 60;
/// Nodes, lanes and most ports have an `x` that is a multiple of this.
const GRID: i32 = 10;
/// Between neighbours in a layer, and from a node's corner to its nearest port.
const GAP: i32 = 20;
/// Around the whole picture.
const MARGIN: i32 = 16;

/// The least size of a node. It grows if its edges need more room.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// 0 if it has no label.
    pub label_width: i32,
    /// Edges share a line only if they are drawn in the same style.
    pub style: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub width: i32,
    pub height: i32,
    pub nodes: Vec<Rect>,
    pub edges: Vec<Route>,
    /// Each loop comes before those inside it.
    pub loops: Vec<LoopBox>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// From the source's border to the target's.
    pub points: Vec<Point>,
    pub label: Option<Rect>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoopBox {
    pub header: usize,
    pub depth: u32,
    pub rect: Rect,
    /// A free corner.
    pub label: Rect,
}

/// Lays out a graph whose entry is node 0. A node's edges are in the order of its successors.
pub fn layout(sizes: &[Size], edges: &[Edge]) -> Layout {
    if sizes.is_empty() {
        return Layout::default();
    }
    let graph = Digraph::new(sizes.len(), edges);
    let nesting = nesting::find(&graph);
    let layers = layers::assign(&graph, &nesting);
    let wiring = wiring::plan(&graph, &nesting, sizes);
    let columns = columns::place(&graph, &nesting, &layers, &wiring);
    let paths = routes::find(&graph, &nesting, &layers, &wiring, &columns);
    rows::finish(&graph, &nesting, &layers, &wiring, &columns, &paths)
}

struct Digraph<'a> {
    edges: &'a [Edge],
    /// The indices of each node's edges.
    outgoing: Vec<Vec<usize>>,
}

impl Digraph<'_> {
    fn new(node_count: usize, edges: &[Edge]) -> Digraph<'_> {
        let mut outgoing = vec![Vec::new(); node_count];
        for (index, edge) in edges.iter().enumerate() {
            outgoing[edge.from].push(index);
        }
        Digraph { edges, outgoing }
    }

    fn len(&self) -> usize {
        self.outgoing.len()
    }

    /// Whether `node` has so many edges that they leave as one line and are labelled on arrival.
    fn is_fan(&self, node: usize) -> bool {
        self.outgoing[node].len() > 4
    }
}

fn round_up(x: i32) -> i32 {
    (x + GRID - 1).div_euclid(GRID) * GRID
}
