//! The session's part in steps that are texts: edits by hand, second files and pairs.

use super::answers::MAX_PROBLEMS;
use super::{DEFAULT_PIPELINE, Session};
use crate::document::{Applied, Cursor, Document, Edit, StepName};
use crate::import::looks_like_pair;
use crate::pipeline::Pipeline;
use crate::text::{Numbering, Printer};
use crate::view::render::locate;
use crate::view::{EditProblems, MAX_EDITABLE_BYTES, Reply};

impl Session {
    pub(super) fn set_edits(&mut self, edits: Vec<Edit>, show: Option<usize>) {
        (self.document.edits, self.wanted_edit, self.compressed_extras) = (edits, show, None);
        self.engine.pipeline_changed();
        self.forget_link();
    }

    /// Makes a `change`, which may rewrite the pipeline. The default pipeline then makes way for a
    /// pair or a log that has arrived, and returns when that is gone.
    pub(super) fn changing_texts(
        &mut self,
        change: impl FnOnce(&mut Session) -> Option<Reply>,
    ) -> Option<Reply> {
        let had_steps = self.has_own_steps();
        let rewritten = change(self);
        let is_default = || {
            let default = Pipeline::parse(DEFAULT_PIPELINE).expect("the default is a preset");
            !self.is_pipeline_chosen && self.pipeline.to_string() == default.to_string()
        };
        let pipeline = match (had_steps, self.has_own_steps()) {
            (false, true) if is_default() => "",
            (true, false) if self.pipeline.items.is_empty() => {
                self.is_pipeline_chosen = false;
                DEFAULT_PIPELINE
            }
            _ => return rewritten,
        };
        Some(self.set_pipeline(pipeline.to_owned(), true))
    }

    fn has_own_steps(&self) -> bool {
        let Document { input, edits, .. } = &self.document;
        edits.iter().any(Edit::is_file) || self.is_log || looks_like_pair(input)
    }

    pub(super) fn pair_notice(&self) -> Option<String> {
        let is_overruled = !self.pipeline.items.is_empty()
            && self.document.frozen.is_none()
            && !self.document.edits.iter().any(Edit::is_file)
            && looks_like_pair(&self.document.input);
        let notice = "The input defines `@src` and `@tgt`. Empty the pipeline to compare the two.";
        is_overruled.then(|| notice.to_owned())
    }

    /// The shown function as an edit of the shown step.
    pub(super) fn propose_edit(&self) -> Result<Edit, String> {
        let trace = self.current_trace().ok_or("the input has errors, so no step can be edited")?;
        let Cursor { function, step, .. } = Cursor::find(&self.document.place, trace);
        let state = function.and_then(|name| trace.function_at(step, name));
        let state = state.ok_or("there is no function to edit at this step")?;
        let module = trace.declarations_at(step);
        let text = Printer::new(&module).function(&state, Numbering::Kept).text();
        if text.len() > MAX_EDITABLE_BYTES {
            return Err("this function is too large to edit: the limit is 2 MiB".to_owned());
        }
        // The name of an edit's step changes when another is made before it.
        let mut edits = self.document.edits.iter().zip(self.applied_edits());
        let shown = edits.find(|(edit, applied)| {
            !edit.is_file() && applied.as_ref().is_some_and(|applied| applied.step == step)
        });
        let after = shown.map_or_else(|| StepName::of(trace, step), |(edit, _)| edit.after.clone());
        Ok(Edit { after, function: Some(module.unquoted(state.name()).to_owned()), text })
    }

    pub(super) fn edit_problems(&self) -> Vec<EditProblems> {
        let problems = |(edit, applied): (&Edit, &Option<Applied>)| {
            let Some(Applied { step, reading }) = applied else { return EditProblems::default() };
            let mut problems = locate(&edit.text, &reading.diagnostics);
            problems.truncate(MAX_PROBLEMS);
            EditProblems { step: Some(*step), problems, broken: reading.is_broken }
        };
        self.document.edits.iter().zip(self.applied_edits()).map(problems).collect()
    }

    /// Empty while the input does not parse.
    fn applied_edits(&self) -> &[Option<Applied>] {
        let outcome = self.engine.source_map.as_ref().and(self.engine.outcome.as_ref());
        outcome.map_or(&[], |outcome| &outcome.edits)
    }
}
