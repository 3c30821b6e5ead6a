//! The replies that are read off a finished trace: problems, links and exports.

use super::engine::Extent;
use super::{Session, sentence};
use crate::document::{Cursor, Document, FrozenSteps, LinkError, LinkPart, Place, Selected};
use crate::text::{print_function_module, print_module};
use crate::trace::Trace;
use crate::view::show::{input_diagnostics, locate};
use crate::view::{Export, Exported, MAX_ADDRESS_BYTES, Problems, Reply, Request};

pub(super) const MAX_PROBLEMS: usize = 200;

impl Session {
    /// The trace, unless it is of an earlier text than the one that is there now.
    pub(super) fn current_trace(&self) -> Option<&Trace> {
        self.engine.source_map.as_ref().and(self.engine.outcome.as_ref()).map(|done| &done.trace)
    }

    pub(super) fn problems(&self) -> Problems {
        let mut diagnostics = self.engine.diagnostics.clone();
        let (mut notices, mut cancelled) = (Vec::new(), false);
        if let (Some(source_map), Some(outcome)) = (&self.engine.source_map, &self.engine.outcome) {
            let trace = &outcome.trace;
            diagnostics.extend(input_diagnostics(trace, source_map, trace.last()));
            if self.differs_from_link {
                notices.push(
                    "This release computes other IR at this step than the one that made the link."
                        .to_owned(),
                );
            }
            cancelled = outcome.extent == Extent::Cancelled;
            // The reader of a lesson has no use for this.
            if let Some(frozen) =
                self.document.frozen.as_ref().filter(|_| self.document.notes.is_empty())
            {
                let pipeline = &frozen.pipeline;
                let source = if pipeline.is_empty() { "" } else { &format!(" of `{pipeline}`") };
                notices.push(format!(
                    "The steps{source} are stored in this link. Passes that you add run after them."
                ));
            }
            notices.extend(self.pair_notice());
            if !self.pipeline.items.is_empty() && has_optnone(trace) {
                notices.push(
                    "`optnone`, which `clang -O0` adds, is ignored: irstep's passes run anyway."
                        .to_owned(),
                );
            }
        }
        if diagnostics.len() > MAX_PROBLEMS {
            notices.push(format!("{MAX_PROBLEMS} of {} problems are listed.", diagnostics.len()));
            diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
            diagnostics.truncate(MAX_PROBLEMS);
        }
        let problems = locate(&self.document.input, &diagnostics);
        let (broken, edits) = (self.engine.source_map.is_none(), self.edit_problems());
        Problems { problems, notices, broken, cancelled, edits }
    }

    pub(super) fn address(&mut self) -> Reply {
        Reply::Address(self.link(false).ok().filter(|link| link.len() <= MAX_ADDRESS_BYTES))
    }

    pub(super) fn answer(&mut self, request: &Request) -> Reply {
        let reply = match *request {
            Request::Share { frozen: true } if self.current_trace().is_none() => {
                Err("the input has errors, so there are no steps to store".to_owned())
            }
            Request::Share { frozen: true } if self.edit_problems().iter().any(|e| e.broken) => {
                Err("an edit does not parse, so its step cannot be stored".to_owned())
            }
            Request::ProposeEdit => self.propose_edit().map(Reply::Edit),
            Request::Share { frozen } => {
                let shared = |fragment| Reply::Shared { fragment, frozen };
                self.link(frozen).map(shared).map_err(|error| error.to_string())
            }
            Request::Export(export) => (self.export(export).map(Reply::Exported))
                .ok_or_else(|| "there is nothing to export at this step".to_owned()),
            _ => unreachable!("no other request waits"),
        };
        reply.unwrap_or_else(|message| Reply::Failed(sentence(message)))
    }

    /// The link to what is shown. With `freeze`, it stores all steps.
    fn link(&mut self, freeze: bool) -> Result<String, LinkError> {
        let mut state = Document {
            place: Place { comparison: None, ..self.document.place.clone() },
            view: self.document.view.clone(),
            notes: self.document.notes.clone(),
            ..Document::new("", self.pipeline.to_string())
        };
        let mut all_steps = None;
        if let Some(trace) = self.current_trace() {
            let cursor = Cursor::find(&state.place, trace);
            state.place = cursor.place(trace);
            state.place.selected =
                self.selected.and_then(|line| Selected::of(trace, cursor, line.place()));
            if freeze {
                state.pipeline.clear();
                all_steps =
                    Some(LinkPart::of_steps(&FrozenSteps::of(trace, &self.whole_pipeline()))?);
            } else {
                state.shown = Some(cursor.hash(trace));
            }
        }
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

    fn export(&self, export: Export) -> Option<Exported> {
        let trace = &self.engine.outcome.as_ref()?.trace;
        let cursor = Cursor::find(&self.document.place, trace);
        let step = match export {
            Export::Module { before: true } | Export::Function { before: true } => cursor.before(),
            _ => cursor.step,
        };
        let subject = match export {
            Export::Module { .. } => "module",
            _ => trace.pool().unquoted(cursor.function?),
        };
        let (extension, media_type, text) = match export {
            Export::Module { .. } => ("ll", "text/plain", print_module(&trace.module_at(step))),
            Export::Function { .. } => {
                let name = cursor.function.filter(|&name| trace.packed_at(step, name).is_some())?;
                ("ll", "text/plain", print_function_module(&trace.module_at(step), name))
            }
            Export::Svg => {
                ("svg", "image/svg+xml", self.step_view(trace, cursor).0.graph.to_svg(subject))
            }
            Export::Dot => {
                ("dot", "text/vnd.graphviz", self.step_view(trace, cursor).0.graph.to_dot(subject))
            }
        };
        let stem = format!("{subject:.80}-{step}-{:.40}", trace.steps()[step].pass());
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let file_name = format!("{stem}.{extension}");
        Some(Exported { export, file_name, media_type: media_type.to_owned(), text })
    }
}

fn has_optnone(trace: &Trace) -> bool {
    let module = trace.module_at(0);
    module
        .functions
        .values()
        .any(|function| module.has_attribute(function.header().attrs, "optnone"))
}
