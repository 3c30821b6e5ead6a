//! What the author of a document says about its steps.

use super::{Effect, State, position_of};
use irstep::document::{Lens, Note};
use irstep::view::Request;

impl State {
    /// The note on the shown step.
    pub fn note(&self) -> Option<&Note> {
        self.document.notes.iter().find(|note| Some(&note.step) == self.step.place.step.as_ref())
    }

    /// In order. A note whose step the pipeline has lost is kept, but is not among these.
    pub fn noted_steps(&self) -> Vec<usize> {
        let notes = self.document.notes.iter();
        let mut steps: Vec<_> =
            notes.filter_map(|note| position_of(&self.outline.steps, &note.step)).collect();
        steps.sort();
        steps
    }

    pub(super) fn set_note(&mut self, text: String) {
        let lens = self.note().map(|note| note.lens.clone()).unwrap_or_default();
        self.put_note(text, lens);
    }

    pub(super) fn offer_lens(&mut self, is_offered: bool) {
        let text = self.note().map(|note| note.text.clone()).unwrap_or_default();
        self.put_note(text, if is_offered { self.document.view.lens.clone() } else { Lens::None });
    }

    pub(super) fn set_title(&mut self, title: String) {
        self.effects.push(Effect::SaveDraft);
        self.change_view(|view| view.title = title);
    }

    fn put_note(&mut self, text: String, lens: Lens) {
        let Some(step) = self.step.place.step.clone() else { return };
        self.document.notes.retain(|note| note.step != step);
        if !text.is_empty() {
            self.document.notes.push(Note { step, text, lens });
        }
        self.effects.push(Effect::SaveDraft);
        self.send_edit(Request::SetNotes(self.document.notes.clone()));
    }
}
