//! The links and the saved files that a session makes.

use super::Session;
use crate::document::{Cursor, Document, FrozenSteps, LinkError, LinkPart, Place, Selected};
use crate::view::{Export, Exported, step_document};

impl Session {
    /// What is shown, without the texts that may be large. With `freeze`, it stores all steps.
    fn state(&self, freeze: bool) -> Document {
        let mut state = Document {
            place: Place { comparison: None, ..self.document.place.clone() },
            view: self.document.view.clone(),
            notes: self.document.notes.clone(),
            ..Document::new("", self.pipeline.to_string())
        };
        let Some(trace) = self.current_trace() else { return state };
        let cursor = Cursor::find(&state.place, trace);
        state.place = Place { branch: state.place.branch.take(), ..cursor.place(trace) };
        state.place.selected =
            self.selected.and_then(|line| Selected::of(trace, cursor, line.place()?));
        if freeze && self.is_log {
            // A log holds its steps already.
            state.frozen = Some(Box::default());
        } else if freeze {
            (state.pipeline, state.place.branch) = Default::default();
            let mut steps = FrozenSteps::of(trace, &self.whole_pipeline());
            if self.engine.program.is_some() {
                steps = steps.with_input(trace);
            }
            state.frozen = Some(Box::new(steps));
        } else {
            state.shown = self.nearby.hash(cursor).or_else(|| Some(cursor.hash(trace)));
        }
        state
    }

    /// What the link holds, as a file. An input with errors is saved too.
    pub(super) fn saved(&self, frozen: bool) -> Exported {
        let mut document = self.state(frozen);
        let Document { input, edits, run, .. } = &self.document;
        if document.frozen.is_none() {
            (document.frozen, document.edits) = (self.document.frozen.clone(), edits.clone());
        }
        (document.input, document.run) = (input.clone(), run.clone());
        document.place.comparison = self.stored_comparison();
        Exported {
            export: Export::Saved { frozen },
            file_name: "irstep.json".to_owned(),
            media_type: "application/json".to_owned(),
            text: document.to_saved(),
        }
    }

    /// The link to what is shown. With `freeze`, it stores all steps.
    pub(super) fn link(&mut self, freeze: bool) -> Result<String, LinkError> {
        let mut state = self.state(freeze);
        let all_steps = state.frozen.take().map(|steps| LinkPart::of_steps(&steps)).transpose()?;
        let comparison = self.stored_comparison();
        let Document { input, frozen, edits, run, .. } = &self.document;
        // Edits that are among the stored steps must not be made again.
        let run_alone =
            all_steps.as_ref().map(|_| LinkPart::of_extras(&[], run, comparison.clone()));
        let extras = run_alone.as_ref().unwrap_or_else(|| {
            self.compressed_extras
                .get_or_insert_with(|| LinkPart::of_extras(edits, run, comparison))
        });
        let extras = extras.as_ref().map_err(Clone::clone)?.as_ref();
        let input = self.compressed_input.get_or_insert_with(|| LinkPart::of_text(input));
        let stored = frozen.as_ref().map(|frozen| {
            self.compressed_steps.get_or_insert_with(|| LinkPart::of_steps(frozen)).as_ref()
        });
        let stored = stored.transpose().map_err(Clone::clone)?;
        let input = input.as_ref().map_err(Clone::clone)?;
        LinkPart::join(&state, input, all_steps.as_ref().or(stored), extras)
    }

    pub(super) fn has_passes_after_log(&self) -> bool {
        self.is_log && !(self.pipeline.items.is_empty() && self.document.edits.is_empty())
    }

    /// A frozen link that holds only the shown function, at the steps that are compared.
    pub(super) fn step_link(&self) -> Result<String, String> {
        let trace =
            self.current_trace().ok_or("the input has errors, so there is no step to share")?;
        let cursor = Cursor::find(&self.document.place, trace);
        let document = step_document(trace, cursor, &self.document, None)?;
        document.to_link().map_err(|error| error.to_string())
    }
}
