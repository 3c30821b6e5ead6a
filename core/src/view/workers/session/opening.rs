//! Replaces what a session shows with a document, a file or two files.

use super::{Session, sentence};
use crate::document::{Document, Edit, LinkError, Place, VERSION, is_document};
use crate::pipeline::Pipeline;
use crate::view::{MAX_EDITABLE_BYTES, Opened, Reply};

/// How much of a large input the editor gets.
const EXCERPT_BYTES: usize = 32 << 10;

impl Session {
    /// Opens a file's text: an input, under the present pipeline, a link or a saved file.
    pub fn open_file(&mut self, text: String) -> Vec<Reply> {
        match Document::read(&text) {
            Some(document) => self.open(document),
            None => self.open_texts(text, Vec::new()),
        }
    }

    /// Opens two files of IR as one step, from the first to the second.
    pub fn open_two_files(&mut self, before: String, after: String) -> Vec<Reply> {
        if is_document(&before) || is_document(&after) {
            let reason =
                "a link or a saved file has its own steps, so it cannot be one of two files";
            return vec![Reply::Failed(sentence(reason))];
        }
        self.document.place = Place::default();
        self.open_texts(before, vec![Edit::second_file(after)])
    }

    fn open_texts(&mut self, input: String, edits: Vec<Edit>) -> Vec<Reply> {
        let Document { view, notes, place, .. } = &mut self.document;
        (view.title, *notes, place.comparison, place.branch) = Default::default();
        let pipeline = self.changing_texts(|session| {
            session.set_edits(edits, None);
            let pipeline = session.set_input(input);
            let has_own_steps = !session.document.edits.is_empty() || session.is_log;
            has_own_steps.then(|| session.set_pipeline(String::new(), true)).or(pipeline)
        });
        if self.is_log {
            (self.document.place, self.document.view.filter) = Default::default();
        }
        [self.opened()].into_iter().chain(pipeline).collect()
    }

    pub(super) fn open(&mut self, document: Result<Document, String>) -> Vec<Reply> {
        let mut document = match document {
            Ok(document) if document.version <= VERSION => document,
            Ok(document) => {
                return vec![Reply::Failed(sentence(LinkError::Newer(document.version)))];
            }
            Err(error) => return vec![Reply::Failed(sentence(error))],
        };
        let (text, shown) = (document.pipeline.clone(), document.shown.take());
        self.pipeline = Pipeline::default();
        (self.is_pipeline_chosen, self.wanted_edit, self.compressed_extras) = (false, None, None);
        let selected = document.place.selected.take();
        self.document = Document { version: VERSION, ..document };
        self.input_changed();
        self.document.place.selected = selected;
        let pipeline = self.set_pipeline(text, true);
        self.document.shown = shown;
        vec![self.opened(), pipeline]
    }

    fn opened(&self) -> Reply {
        let Document { input, pipeline, view, notes, frozen, edits, run, place, .. } =
            &self.document;
        let excerpt_of = Some(input.len()).filter(|&size| size > MAX_EDITABLE_BYTES);
        let text = excerpt_of.map_or(input.as_str(), |_| {
            let start = &input[..input.floor_char_boundary(EXCERPT_BYTES)];
            start.rsplit_once('\n').map_or(start, |(whole_lines, _)| whole_lines)
        });
        Reply::Opened(Box::new(Opened {
            text: text.to_owned(),
            excerpt_of,
            pipeline: pipeline.clone(),
            view: view.clone(),
            notes: notes.clone(),
            frozen: frozen.is_some(),
            edits: edits.clone(),
            run: run.clone(),
            place: place.clone(),
        }))
    }
}
