//! The steps that a document holds: its input or its log, and then its stored steps.
//!
//! A [`Tracer`](super::Tracer) adds those that are computed.

use super::{Document, FrozenSteps, LinkError, Thaw};
use crate::frontend::{Compiled, Language, Stretch};
use crate::import::log::{Indexer, Log, Part, Reader, is_log};
use crate::pipeline::Pipeline;
use crate::text::{Diagnostic, MAX_INPUT_BYTES, SourceMap, parse, skim};
use crate::trace::Trace;
use std::sync::Arc;

/// How many bytes of a log one slice indexes, and how many it parses.
const INDEX_SLICE: usize = 16 << 20;
const READ_SLICE: usize = 1 << 20;
/// A larger input is skimmed first. None this large is typed, so typing never shows a glimpse.
const MAX_UNSKIMMED_BYTES: usize = 2 << 20;

/// Works a slice at a time.
#[derive(Default)]
pub struct Loader {
    /// What there is to say about the input.
    pub diagnostics: Vec<Diagnostic>,
    /// Set once the input is known to be readable. That of a log is empty.
    pub source_map: Option<SourceMap>,
    /// Set if the input is for a front end.
    pub program: Option<Arc<Program>>,
    /// The steps so far.
    pub trace: Option<Trace>,
    /// Comes ahead of `trace`. Only the function that the document shows has its true body.
    pub(crate) glimpse: Option<Trace>,
    /// An input of IR is left for the caller to verify. This is unset if the input is any other.
    defers_verifying: bool,
    log: Option<Arc<Log>>,
    stage: Stage,
}

/// An input that is not IR yet.
pub struct Program {
    pub language: Language,
    pub stretches: Vec<Stretch>,
}

#[derive(Default)]
enum Stage {
    #[default]
    Start,
    Parsing,
    Indexing(Box<Indexer>),
    Indexed(Arc<Log>, Part),
    Reading(Reader),
    Thawing(Thaw),
    Done,
}

#[derive(Debug)]
pub enum LoadError {
    /// The loader's diagnostics say why.
    Broken,
    Damaged(LinkError),
}

/// What is being done, and how much of how much.
pub type Loading = (&'static str, usize, usize);

impl Loader {
    /// One that may offer a glimpse, and leave its trace [unverified](Loader::is_unverified), so
    /// that a caller can show one function before the others are read and verified.
    pub(crate) fn hasty() -> Loader {
        Loader { defers_verifying: true, ..Loader::default() }
    }

    pub(crate) fn is_unverified(&self) -> bool {
        self.defers_verifying
    }

    /// Starts anew on a log that is indexed.
    pub fn of(log: Arc<Log>, part: Part) -> Loader {
        Loader {
            diagnostics: log.diagnostics.clone(),
            source_map: Some(SourceMap::default()),
            program: None,
            trace: None,
            glimpse: None,
            defers_verifying: false,
            log: Some(log.clone()),
            stage: Stage::Indexed(log, part),
        }
    }

    /// The index, once the input has turned out to be a log.
    pub fn log(&self) -> Option<&Arc<Log>> {
        self.log.as_ref()
    }

    /// The least of `log` that shows the document's place.
    pub fn shown_part(log: &Log, document: &Document, pipeline: &Pipeline) -> Part {
        match document.frozen {
            Some(_) => Part::All,
            None => Loader::function_part(log, document.place.function.as_deref(), pipeline),
        }
    }

    /// The least of `log` on which `pipeline` can work out what becomes of `function`.
    pub fn function_part(log: &Log, function: Option<&str>, pipeline: &Pipeline) -> Part {
        let function = log.function(function).filter(|_| !pipeline.has_module_pass());
        function.map_or(Part::All, Part::Function)
    }

    /// Does all that is left. Of a large log, it reads the part that `choose` asks for.
    pub fn finish(
        &mut self,
        document: &Document,
        choose: impl Fn(&Log) -> Part,
    ) -> Result<Trace, LoadError> {
        loop {
            if let Stage::Indexed(log, part) = &mut self.stage
                && log.is_large()
                && document.frozen.is_none()
            {
                *part = choose(log);
            }
            if self.advance(document)?.is_none() {
                return self.trace.take().ok_or(LoadError::Broken);
            }
        }
    }

    /// Does one slice. Gives none once all steps are there.
    pub fn advance(&mut self, document: &Document) -> Result<Option<Loading>, LoadError> {
        let loading = self.work(document);
        // A log's remarks may have been moved, which shifts the text around them a little.
        for Diagnostic { span, .. } in &mut self.diagnostics {
            let fit = |offset| document.input.floor_char_boundary(offset);
            *span = fit(span.start)..fit(span.end);
        }
        loading
    }

    fn work(&mut self, document: &Document) -> Result<Option<Loading>, LoadError> {
        let text = &document.input;
        let has_stored_input = document.frozen.as_ref().is_some_and(|it| it.has_input());
        let loading = match (std::mem::replace(&mut self.stage, Stage::Done), &mut self.trace) {
            (Stage::Start, _)
                if !has_stored_input && text.len() <= MAX_INPUT_BYTES && is_log(text) =>
            {
                self.stage = Stage::Indexing(Box::default());
                ("Indexing the log", 0, text.len())
            }
            (Stage::Start, _) => {
                self.defers_verifying &= document.frozen.is_none();
                if self.compile(document)? {
                    self.defers_verifying = false;
                    return Ok(Some(("Compiling the input", 0, 1)));
                }
                if self.defers_verifying
                    && (MAX_UNSKIMMED_BYTES + 1..=MAX_INPUT_BYTES).contains(&text.len())
                {
                    self.glimpse =
                        skim(text, document.place.function.as_deref()).map(Trace::unverified);
                }
                self.stage = Stage::Parsing;
                ("Reading the input", 0, 1)
            }
            (Stage::Parsing, _) => {
                let parsed = parse(text);
                self.diagnostics = parsed.diagnostics;
                let begin = if self.defers_verifying { Trace::unverified } else { Trace::new };
                let trace = begin(parsed.module.ok_or(LoadError::Broken)?);
                self.source_map = Some(parsed.source_map);
                self.begin(document, trace, Stage::Done)?;
                ("Reading the input", 0, 1)
            }
            (Stage::Indexing(mut indexer), _) => {
                let log = indexer.advance(text, INDEX_SLICE).map_err(|error| self.broken(error))?;
                let done = if log.is_some() { text.len() } else { indexer.done() };
                match log {
                    Some(log) => *self = Loader::of(Arc::new(log), Part::All),
                    None => self.stage = Stage::Indexing(indexer),
                }
                ("Indexing the log", done, text.len())
            }
            (Stage::Indexed(log, part), _) => {
                let (reader, trace) =
                    Reader::new(log, text, part).map_err(|error| self.broken(error))?;
                let last = reader.last();
                self.begin(document, trace, Stage::Reading(reader))?;
                ("Reading the log", 0, last)
            }
            (Stage::Reading(mut reader), Some(trace)) => {
                let is_unfinished = reader.advance(text, trace, READ_SLICE);
                let loading = ("Reading the log", trace.last(), reader.last());
                match is_unfinished {
                    true => self.stage = Stage::Reading(reader),
                    false => {
                        self.diagnostics.extend(reader.warnings);
                        if let Some(frozen) = document.frozen.as_ref().filter(|it| it.follows_log())
                        {
                            let thaw = Thaw::new(frozen, trace).map_err(LoadError::Damaged)?;
                            self.stage = Stage::Thawing(thaw);
                        }
                    }
                }
                loading
            }
            (Stage::Thawing(mut thaw), Some(trace)) => {
                let Some(frozen) = &document.frozen else { return Ok(None) };
                let total = thaw.advance(frozen, trace).map_err(LoadError::Damaged)?;
                let Some(total) = total else { return Ok(None) };
                self.stage = Stage::Thawing(thaw);
                ("Reading the stored steps", trace.last(), total)
            }
            _ => return Ok(None),
        };
        Ok(Some(loading))
    }

    /// Makes step 0 of an input that is not IR, and gives whether it is one.
    fn compile(&mut self, document: &Document) -> Result<bool, LoadError> {
        let stored = document.frozen.as_ref().map(|frozen| frozen.input());
        let mut trace = stored.transpose().map_err(LoadError::Damaged)?.flatten();
        let is_small = document.input.len() <= MAX_INPUT_BYTES;
        if let Some(language) = Language::of(&document.input).filter(|_| is_small) {
            let Compiled { module, diagnostics, remarks, mut stretches } =
                language.compile(&document.input);
            match (&trace, module) {
                (Some(stored), Some(module)) => stretches.retain_mut(|stretch| {
                    let name = stored.pool().find_symbol(&module[stretch.function]);
                    name.map(|name| stretch.function = name).is_some()
                }),
                (Some(_), None) => stretches.clear(),
                (None, module) => {
                    let remarks = remarks.into_iter().map(|(name, list)| (name, list.into()));
                    trace = module.map(|module| Trace::compiled(module, remarks.collect()));
                    self.diagnostics = diagnostics;
                }
            }
            self.program = Some(Arc::new(Program { language, stretches }));
        } else if trace.is_none() {
            return Ok(false);
        }
        self.begin(document, trace.ok_or(LoadError::Broken)?, Stage::Done)?;
        self.source_map = Some(SourceMap::default());
        Ok(true)
    }

    /// Goes on from step 0: with the stored steps, unless the steps of a log come first.
    fn begin(
        &mut self,
        document: &Document,
        mut trace: Trace,
        next: Stage,
    ) -> Result<(), LoadError> {
        // A log's steps are stored in its text, so its frozen link has no others.
        let frozen = document.frozen.as_deref().filter(|&frozen| *frozen != FrozenSteps::default());
        let is_log_first = |it: &FrozenSteps| it.follows_log() && matches!(next, Stage::Reading(_));
        let thaw = frozen.filter(|it| !is_log_first(it)).map(|it| Thaw::new(it, &mut trace));
        self.stage = thaw.transpose().map_err(LoadError::Damaged)?.map_or(next, Stage::Thawing);
        self.trace = Some(trace);
        Ok(())
    }

    fn broken(&mut self, error: Diagnostic) -> LoadError {
        self.diagnostics.push(error);
        self.source_map = None;
        LoadError::Broken
    }
}
