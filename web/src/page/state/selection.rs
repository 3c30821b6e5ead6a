//! What is selected. The page marks it at once, and the engine names it for the document.

use super::State;
use crate::shared::Shared;
use irstep::import::InputKind;
use irstep::view::{Anchor, Pick, SelectionView};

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
    /// A frame of a call stack, or the place where two runs part.
    Stack,
    /// The document that was opened. Its camera stays where it is.
    Document,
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

impl State {
    pub(super) fn select(&mut self, selection: Selection) {
        match selection.anchors.first() {
            Some(&anchor) => self.wishes.select = Some(Pick::Row(anchor)),
            None => self.unselect(),
        }
        self.selection = selection.into();
    }

    pub(super) fn select_line(&mut self, line: u32) {
        let is_compiled = self.document.view.kind.and_then(InputKind::language).is_some();
        if is_compiled && !self.problems.broken && self.document.place.source_line != Some(line) {
            self.wishes.select = Some(Pick::SourceLine(line));
            self.selection = Selection { anchors: Vec::new(), origin: Origin::Source }.into();
        }
    }

    pub(super) fn unselect(&mut self) {
        self.selection = Shared::default();
        self.wishes.select = None;
        self.document.place.selected = None;
        self.document.place.source_line = None;
    }

    /// Rows that the user has picked stay marked. Any others are those that the document names.
    pub(super) fn take_selection(
        &mut self,
        SelectionView { anchors, origin, in_source }: SelectionView,
    ) {
        self.origin = origin;
        self.in_source = in_source;
        let origin = match self.selection.origin {
            _ if !self.is_batch_current() || self.wishes.select.is_some() => return,
            Origin::Source => Origin::Source,
            Origin::Document => Origin::Document,
            _ if self.selection.anchors.is_empty() => Origin::Document,
            _ => return,
        };
        if anchors != self.selection.anchors {
            self.selection = Selection { anchors, origin }.into();
        }
    }
}
