//! Ties the lines of a compiled input to the instructions that came of them.

use super::Session;
use crate::document::{Cursor, Hidden};
use crate::frontend::Stretch;
use crate::ir::Place;
use crate::text::Diagnostic;
use crate::trace::Trace;
use crate::view::render::line_of;
use crate::view::render::{anchor, locate};
use crate::view::{Anchor, TextRange};

impl Session {
    /// A compiled input shows its lines in the editor, so their `!dbg` would only be clutter.
    pub(super) fn hidden(&self) -> Hidden {
        let hidden = self.document.view.hidden;
        Hidden { debug_info: hidden.debug_info || self.engine.program.is_some(), ..hidden }
    }

    /// Goes to the line's own function, unless the shown one has a copy of its code.
    pub(super) fn select_line(&mut self, editor_line: u32) {
        let (Some(program), Some(trace)) = (&self.engine.program, self.current_trace()) else {
            return;
        };
        let mut lines = self.document.input.split_inclusive('\n');
        let start: usize =
            lines.by_ref().take(editor_line.saturating_sub(1) as usize).map(str::len).sum();
        let end = start + lines.next().map_or(0, str::len);
        let is_there = |stretch: &&Stretch| stretch.span.start < end && start < stretch.span.end;
        let stretch = program.stretches.iter().find(is_there).cloned();
        let cursor = Cursor::find(&self.document.place, trace);
        if let Some(Stretch { function, line, .. }) = stretch
            && anchors_of(trace, cursor, line).is_empty()
        {
            self.document.place.function = Some(trace.pool().unquoted(function).to_owned());
            (self.due.outline, self.due.step) = (true, true);
        }
        // No instruction has the greatest line, so a line without code selects nothing.
        self.wanted_line = Some(stretch.map_or(u32::MAX, |stretch| stretch.line));
        (self.due.lens, self.due.address) = (true, true);
    }

    pub(super) fn source_of_selection(&self, trace: &Trace, cursor: Cursor) -> Option<TextRange> {
        let program = self.engine.program.as_ref()?;
        let selected = self.selected?;
        let (_, line) = lines(trace, cursor).find(|&(anchor, _)| anchor == selected)?;
        let stretches = program.stretches.iter().rev().filter(|stretch| stretch.line == line);
        let stretch = stretches.max_by_key(|stretch| Some(stretch.function) == cursor.function)?;
        let located = locate(&self.document.input, &[Diagnostic::error(stretch.span.clone(), "")]);
        Some(located.first()?.range)
    }
}

pub(super) fn anchors_of(trace: &Trace, cursor: Cursor, wanted: u32) -> Vec<Anchor> {
    let of_line = lines(trace, cursor).filter(|&(_, line)| line == wanted);
    of_line.collect::<crate::Map<_, _>>().into_keys().collect()
}

/// The source line of each instruction of both compared states, the later first.
fn lines(trace: &Trace, cursor: Cursor) -> impl Iterator<Item = (Anchor, u32)> {
    [cursor.step, cursor.before()].into_iter().flat_map(move |step| {
        let module = trace.declarations_at(step);
        let function = cursor.function.and_then(|name| trace.packed_at(step, name));
        let insts = function.into_iter().flat_map(|it| it.blocks()).flat_map(|it| it.insts());
        insts.filter_map(move |(inst, data, _)| {
            Some((anchor(Place::Inst(inst)), line_of(&module, data)?))
        })
    })
}
