//! The replies that are read off a finished trace: problems and exports.

use super::engine::Extent;
use super::{Session, sentence};
use crate::document::Cursor;
use crate::slice::print_function_module;
use crate::text::print_module;
use crate::trace::Trace;
use crate::view::render::{input_diagnostics, locate};
use crate::view::{
    Export, Exported, MAX_ADDRESS_BYTES, Problems, Reply, Request, alive_pair, reproducer,
};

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
            if let Some(frozen) = self
                .document
                .frozen
                .as_ref()
                .filter(|_| self.document.notes.is_empty() && !self.is_log)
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
        let language = self.engine.program.as_ref().map(|program| program.language);
        Problems { problems, language, notices, broken, cancelled, edits }
    }

    pub(super) fn address(&mut self) -> Reply {
        Reply::Address(self.link(false).ok().filter(|link| link.len() <= MAX_ADDRESS_BYTES))
    }

    pub(super) fn answer(&mut self, request: &Request) -> Reply {
        let freezes = matches!(
            request,
            Request::Share { frozen: true } | Request::Export(Export::Saved { frozen: true })
        );
        let reply = match *request {
            _ if freezes && self.current_trace().is_none() => {
                Err("the input has errors, so there are no steps to store".to_owned())
            }
            _ if freezes && self.edit_problems().iter().any(|e| e.broken) => {
                Err("an edit does not parse, so its step cannot be stored".to_owned())
            }
            _ if freezes && self.has_passes_after_log() => {
                Err("steps that follow a log can be stored only by sharing this step".to_owned())
            }
            Request::ShareStep => {
                self.step_link().map(|fragment| Reply::Shared { fragment, frozen: true })
            }
            Request::Reproducer(ref page) => {
                let link = self.step_link().map(|fragment| format!("{page}#{fragment}"));
                link.and_then(|link| self.export(Export::Reproducer, &link)).map(Reply::Exported)
            }
            Request::ProposeEdit => self.propose_edit().map(Reply::Edit),
            Request::Share { frozen } => {
                let shared = |fragment| Reply::Shared { fragment, frozen };
                self.link(frozen).map(shared).map_err(|error| error.to_string())
            }
            Request::Export(Export::Saved { frozen }) => Ok(Reply::Exported(self.saved(frozen))),
            Request::Export(export) => self.export(export, "").map(Reply::Exported),
            _ => unreachable!("no other request waits"),
        };
        reply.unwrap_or_else(|message| Reply::Failed(sentence(message)))
    }

    fn export(&self, export: Export, link: &str) -> Result<Exported, String> {
        let nothing = "there is nothing to export at this step";
        let trace = &self.engine.outcome.as_ref().ok_or(nothing)?.trace;
        let cursor = Cursor::find(&self.document.place, trace);
        let step = match export {
            Export::Module { before: true } | Export::Function { before: true } => cursor.before(),
            _ => cursor.step,
        };
        let subject = match export {
            Export::Module { .. } => "module",
            _ => trace.pool().unquoted(cursor.function.ok_or(nothing)?),
        };
        let (extension, media_type, text) = match export {
            Export::Module { .. } => {
                let module = self.engine.module_at(&self.document, &self.pipeline, step);
                ("ll", "text/plain", print_module(&module.ok_or(nothing)?))
            }
            Export::Function { .. } => {
                let name = cursor
                    .function
                    .filter(|&name| trace.packed_at(step, name).is_some())
                    .ok_or(nothing)?;
                ("ll", "text/plain", print_function_module(&trace.module_at(step), name))
            }
            Export::Saved { .. } => unreachable!("it needs no step, so it is answered before"),
            Export::Pair => ("ll", "text/plain", alive_pair(trace, cursor)?),
            Export::Reproducer => ("md", "text/markdown", reproducer(trace, cursor, link)?),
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
        Ok(Exported { export, file_name, media_type: media_type.to_owned(), text })
    }
}

fn has_optnone(trace: &Trace) -> bool {
    let module = trace.module_at(0);
    module
        .functions
        .values()
        .any(|function| module.has_attribute(function.header().attrs, "optnone"))
}
