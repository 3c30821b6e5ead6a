//! Steps that the user writes: which of them the source pane holds, and what is typed there.

use super::{Effect, Move, OpenedText, State};
use crate::shared::Shared;
use irstep::document::Edit;
use irstep::view::{Request, TextRange};

/// The edit that the source pane holds in place of the input.
#[derive(Clone, PartialEq)]
pub struct Editing {
    /// Among the document's edits.
    pub index: usize,
    pub opened: Shared<OpenedText>,
    pub selection: Option<Shared<TextRange>>,
}

impl State {
    pub(super) fn edit_step(&mut self) {
        let step = self.current_step();
        let is_shown = |index: &usize| {
            let function = &self.document.edits[*index].function;
            self.step_of_edit(*index) == Some(step)
                && (function.is_none() || *function == self.step.function)
        };
        match (0..self.document.edits.len()).find(is_shown) {
            Some(index) => self.open_edit(Some(index)),
            None => {
                self.awaits_edit = true;
                self.send(Request::ProposeEdit);
            }
        }
    }

    /// A second edit of one function at one step would undo the first, so that one is opened.
    pub(super) fn take_proposal(&mut self, edit: Edit) {
        let is_same = |old: &Edit| (&old.after, &old.function) == (&edit.after, &edit.function);
        let edits = &mut self.document.edits;
        let index = edits.iter().position(is_same).unwrap_or(edits.len());
        if index == edits.len() {
            edits.push(edit);
            self.send_edits(Some(index));
        }
        self.open_edit(Some(index));
    }

    /// With none, the source pane goes back to the input.
    pub(super) fn open_edit(&mut self, index: Option<usize>) {
        if index != self.editing.as_ref().map(|editing| editing.index) {
            self.editing = index.and_then(|index| {
                let text = self.document.edits.get(index)?.text.clone();
                let opened = OpenedText { text, excerpt_of: None }.into();
                Some(Editing { index, opened, selection: None })
            });
        }
        if let Some(step) = index.and_then(|index| self.step_of_edit(index)) {
            self.go(Move::To(step));
        }
        self.change_view(|view| view.hide_source = false);
    }

    /// Marks `range` in the input, or in the edit with this index.
    pub(super) fn show_in_source(&mut self, edit: Option<usize>, range: TextRange) {
        self.open_edit(edit);
        match &mut self.editing {
            Some(editing) => editing.selection = Some(range.into()),
            None => self.source_selection = Some(range.into()),
        }
    }

    pub(super) fn type_edit(&mut self, text: String) {
        let Some(index) = self.editing.as_ref().map(|editing| editing.index) else { return };
        self.document.edits[index].text = text;
        self.effects.push(Effect::SaveDraft);
        self.selection = Shared::default();
        self.send_edits(Some(index));
    }

    /// The draft is left as it is, and Back returns to the edit.
    pub(super) fn remove_edit(&mut self) {
        let Some(editing) = self.editing.take() else { return };
        self.effects.push(Effect::PushAddress);
        self.document.edits.remove(editing.index);
        self.effects.push(Effect::Opened);
        self.send_edits(None);
    }

    fn send_edits(&mut self, show: Option<usize>) {
        self.forget_tests();
        self.send_edit(Request::SetEdits { edits: self.document.edits.clone(), show });
    }

    fn step_of_edit(&self, index: usize) -> Option<usize> {
        self.problems.edits.get(index)?.step
    }
}
