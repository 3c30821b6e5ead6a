//! The replies that draw the shown place.

use super::engine::Extent;
use super::{Session, program};
use crate::document::{Cursor, Lens};
use crate::trace::Trace;
use crate::view::render::{count_matches, origin};
use crate::view::{Reply, lenses, render};
use std::mem::take;

impl Session {
    pub(super) fn show(&mut self) -> Vec<Reply> {
        let is_step_due = take(&mut self.due.step);
        self.due.lens = false;
        let Some(outcome) = &self.engine.outcome else { return Vec::new() };
        let (trace, mut replies) = (&outcome.trace, Vec::new());
        let cursor = Cursor::find(&self.document.place, trace);
        if is_step_due && take(&mut self.due.outline) {
            let mut outline = render::outline(trace, &outcome.summary, cursor.function);
            outline.complete = !matches!(outcome.extent, Extent::OneFunction(_));
            if outcome.is_glimpse {
                let shown = cursor.function.map(|name| trace.pool().unquoted(name));
                outline.functions.retain(|function| Some(function.name.as_str()) == shown);
            }
            replies.push(Reply::Outline(outline));
            self.due.matches = true;
        }
        if take(&mut self.due.matches) {
            replies.push(Reply::Matches(matches(trace, cursor, &self.document.view.search)));
        }
        if is_step_due {
            let (hidden, is_alone) = (self.hidden(), self.document.place.comparison.is_none());
            let (step, comparison) = match self.nearby.take_view(cursor, hidden) {
                Some(prepared) if is_alone => (prepared, None),
                _ => self.step_view(trace, cursor),
            };
            replies.push(Reply::Step(Box::new(step)));
            replies.extend(comparison.map(Reply::Comparison));
        }
        if let (Some(selected), Some(function)) =
            (self.document.place.selected.take(), cursor.function)
        {
            self.selected = selected.find(trace, function).map(render::anchor);
            replies.extend(self.selected.map(Reply::Selected));
        }
        if let Some(line) = self.wanted_line.take() {
            let anchors = program::anchors_of(trace, cursor, line);
            self.selected = anchors.first().copied();
            replies.push(Reply::LineSelected(anchors));
        }
        replies.push(Reply::InSource(self.source_of_selection(trace, cursor)));
        let source = self.selected.map(|selected| origin(trace, cursor, selected));
        replies.push(Reply::Origin(source.unwrap_or_default()));
        let wanted = &self.document.view.lens;
        if !matches!(wanted, Lens::Watch(_)) {
            replies.push(Reply::Lens(Box::new(lenses::show(trace, cursor, wanted, self.selected))));
        }
        // An address that is as good as made goes along, so that the page is drawn only once.
        let is_at_hand = self.compressed_input.is_some() && self.nearby.hash(cursor).is_some();
        if is_at_hand && !self.engine.is_busy() && take(&mut self.due.address) {
            replies.push(self.address());
        }
        replies
    }
}

fn matches(trace: &Trace, cursor: Cursor, text: &str) -> Vec<(usize, u32)> {
    let function = cursor.function.filter(|_| !text.is_empty());
    let counts = function.map(|function| count_matches(trace, function, text));
    let mut changes: Vec<_> = counts.into_iter().flatten().enumerate().collect();
    changes.dedup_by_key(|&mut (_, count)| count);
    changes
}
