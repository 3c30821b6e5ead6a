use irstep::view::Anchor;

/// The instructions and blocks that are marked in both the text and the graph.
#[derive(Debug, Default)]
pub struct Selection {
    /// The one to bring into view first.
    pub anchors: Vec<Anchor>,
    pub origin: Origin,
}

/// Where a selection was made. That pane stays still, and the others bring it into view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Text,
    Graph,
    /// A line of a compiled input.
    Source,
    /// The remark of this index.
    Remark(usize),
    /// The buttons that go from change to change, at this row of the diff.
    Change(usize),
    /// A frame of a call stack.
    Stack,
    /// The link that was opened. Its camera stays where it is.
    Link,
    /// An item of a lens.
    Lens,
}

impl Selection {
    pub fn of(anchor: Anchor, origin: Origin) -> Selection {
        Selection { anchors: vec![anchor], origin }
    }

    pub fn has(&self, anchor: Anchor) -> bool {
        self.anchors.contains(&anchor)
    }
}
