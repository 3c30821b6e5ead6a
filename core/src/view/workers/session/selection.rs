//! Ties the document's selection to the rows of a step, and to the lines of a compiled input.

use super::Session;
use crate::document::{Cursor, Place, Selected};
use crate::frontend::Stretch;
use crate::ir;
use crate::text::Diagnostic;
use crate::trace::Trace;
use crate::view::render::{anchor, line_of, locate, origin};
use crate::view::{Anchor, Pick, SelectionView, TextRange};

/// The input, and the code that each of its lines became. IR has no stretches.
pub(super) struct SourceText<'a> {
    text: &'a str,
    stretches: &'a [Stretch],
}

impl Session {
    pub(super) fn source(&self) -> SourceText<'_> {
        let stretches = self.engine.loader.stretches.as_deref().unwrap_or_default();
        SourceText { text: &self.document().input, stretches }
    }
}

impl SourceText<'_> {
    /// The stretch that has code from this line of the editor, from 1.
    fn at(&self, editor_line: u32) -> Option<&Stretch> {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize =
            lines.by_ref().take(editor_line.saturating_sub(1) as usize).map(str::len).sum();
        let end = start + lines.next().map_or(0, str::len);
        self.stretches.iter().find(|stretch| stretch.span.start < end && start < stretch.span.end)
    }

    /// The stretch that the instruction at `selected` was compiled from.
    fn behind(&self, trace: &Trace, cursor: Cursor, selected: Anchor) -> Option<&Stretch> {
        self.stretches.first()?;
        let (_, line) = lines(trace, cursor).find(|&(anchor, _)| anchor == selected)?;
        let stretches = self.stretches.iter().rev().filter(|stretch| stretch.line == line);
        stretches.max_by_key(|stretch| Some(stretch.function) == cursor.function)
    }

    fn range(&self, stretch: &Stretch) -> Option<TextRange> {
        Some(locate(self.text, &[Diagnostic::error(stretch.span.clone(), "")]).first()?.range)
    }
}

/// Puts `pick` into `place`. A source line goes to its own function, unless the shown one has a
/// copy of its code.
pub(super) fn select(pick: Pick, place: &mut Place, trace: &Trace, source: &SourceText) {
    let mut cursor = Cursor::find(place, trace);
    let (row, source_line) = match pick {
        Pick::Row(anchor) => (Some(anchor), None),
        Pick::SourceLine(line) => match source.at(line) {
            Some(stretch) => {
                if anchors_of(trace, cursor, stretch).is_empty() {
                    place.function = Some(trace.pool().unquoted(stretch.function).to_owned());
                    cursor = Cursor::find(place, trace);
                }
                (anchors_of(trace, cursor, stretch).first().copied(), Some(line))
            }
            None => (None, None),
        },
    };
    place.selected = row.and_then(|row| Selected::of(trace, cursor, row.place()?));
    place.source_line = source_line;
}

pub(super) fn view(
    place: &Place,
    trace: &Trace,
    cursor: Cursor,
    source: &SourceText,
) -> SelectionView {
    let line = place.source_line.and_then(|line| source.at(line));
    let row = || place.selected.as_ref()?.find(trace, cursor.function?).map(anchor);
    let anchors =
        line.map_or_else(|| Vec::from_iter(row()), |line| anchors_of(trace, cursor, line));
    let first = anchors.first().copied();
    let stretch = line.or_else(|| source.behind(trace, cursor, first?));
    SelectionView {
        origin: first.map(|first| origin(trace, cursor, first)).unwrap_or_default(),
        in_source: stretch.and_then(|stretch| source.range(stretch)),
        anchors,
    }
}

fn anchors_of(trace: &Trace, cursor: Cursor, stretch: &Stretch) -> Vec<Anchor> {
    let of_line = lines(trace, cursor).filter(|&(_, line)| line == stretch.line);
    of_line.collect::<crate::Map<_, _>>().into_keys().collect()
}

/// The source line of each instruction of both compared states, the later first.
fn lines(trace: &Trace, cursor: Cursor) -> impl Iterator<Item = (Anchor, u32)> {
    [cursor.step, cursor.before()].into_iter().flat_map(move |step| {
        let module = trace.declarations_at(step);
        let function = cursor.function.and_then(|name| trace.packed_at(step, name));
        let insts = function.into_iter().flat_map(|it| it.blocks()).flat_map(|it| it.insts());
        insts.filter_map(move |(inst, data, _)| {
            Some((anchor(ir::LineId::Inst(inst)), line_of(&module, data)?))
        })
    })
}
