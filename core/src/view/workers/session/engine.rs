//! Turns a document into a trace, a slice at a time.

use crate::diff::Summary;
use crate::document::{
    Applied, Cursor, Document, LinkError, LoadError, Loader, Program, StepName, Tracer,
};
use crate::import::log::Part;
use crate::ir::{Module, Symbol};
use crate::pipeline::Pipeline;
use crate::text::{Diagnostic, SourceMap};
use crate::trace::Trace;
use crate::view::Progress;
use std::mem::take;
use std::sync::Arc;

/// About how many instructions one slice works through.
const SLICE: usize = 20_000;

#[derive(Default)]
pub(super) struct Engine {
    /// What the parser says about the latest input.
    pub diagnostics: Vec<Diagnostic>,
    /// None while the input does not parse.
    pub source_map: Option<SourceMap>,
    pub program: Option<Arc<Program>>,
    /// The latest trace that can be shown. It outlives an input that does not parse.
    pub outcome: Option<Outcome>,
    /// Holds until the input or the pipeline is set again.
    pub is_cancelled: bool,
    is_input_new: bool,
    /// The last input that parsed, with the document's frozen steps.
    base: Option<Trace>,
    /// The first diff does not wait until all of `base` is verified.
    is_base_unverified: bool,
    /// Makes the next `base`. It rests once a large log is indexed, unless all of that is needed.
    loader: Option<Loader>,
    /// Reads the shown function of a log, for `preview`.
    focus: Option<Loader>,
    is_run_due: bool,
    run: Option<Run>,
    /// A run on the shown function alone, which goes ahead of `run`.
    preview: Option<Run>,
    previewed: Option<Symbol>,
    /// `preview` and `previewed` are of the loader's glimpse.
    is_glimpsing: bool,
}

pub(super) struct Outcome {
    pub trace: Trace,
    pub summary: Summary,
    pub extent: Extent,
    /// The other functions are mere stand-ins, and must never be shown.
    pub is_glimpse: bool,
    /// What became of each of the document's edits.
    pub edits: Vec<Option<Applied>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    OneFunction(Symbol),
    Cancelled,
    Whole,
}

struct Run {
    tracer: Tracer,
    outcome: Outcome,
}

impl Run {
    fn start(document: &Document, pipeline: &Pipeline, mut trace: Trace, extent: Extent) -> Run {
        let mut tracer = Tracer::new(document, pipeline, &mut trace);
        if let Extent::OneFunction(name) = extent {
            tracer = tracer.only(name);
        }
        let (summary, edits) = Default::default();
        let outcome = Outcome { trace, summary, extent, is_glimpse: false, edits };
        Run { tracer, outcome }
    }
}

/// What came of a slice.
pub(super) enum Event {
    Working(Progress),
    Broken,
    Damaged(LinkError),
    NewOutcome,
}

impl Engine {
    pub fn input_changed(&mut self) {
        self.pipeline_changed();
        (self.is_input_new, self.loader) = (true, None);
    }

    pub fn pipeline_changed(&mut self) {
        (self.is_run_due, self.is_cancelled) = (true, false);
        (self.run, self.focus, self.preview, self.previewed) = (None, None, None, None);
    }

    pub fn cancel(&mut self) {
        self.is_cancelled |= self.is_busy();
    }

    pub fn is_busy(&self) -> bool {
        self.is_input_new || self.is_run_due || self.run.is_some()
    }

    /// Whether `outcome` is for an earlier input or pipeline, and a new one is on its way.
    pub fn is_outcome_stale(&self) -> bool {
        self.is_busy()
            && (self.previewed.is_none() || self.focus.is_some() || self.preview.is_some())
    }

    /// Whether `outcome` has one function of a large log, and the others are read only on demand.
    fn is_partial(&self) -> bool {
        let is_one = |outcome: &Outcome| matches!(outcome.extent, Extent::OneFunction(_));
        self.loader.is_some() && !self.is_busy() && self.outcome.as_ref().is_some_and(is_one)
    }

    /// To be called when the document asks for another function, which may still be unread.
    pub fn function_changed(&mut self, document: &Document) {
        let Some(log) = self.loader.as_ref().and_then(Loader::log) else { return };
        if log.function(document.place.function.as_deref()) != self.previewed {
            self.pipeline_changed();
        }
    }

    /// The whole module after a step of `outcome`, even if that has just one function of a log.
    pub fn module_at(
        &self,
        document: &Document,
        pipeline: &Pipeline,
        step: usize,
    ) -> Option<Module> {
        let shown = &self.outcome.as_ref()?.trace;
        let Some(log) = self.loader.as_ref().and_then(Loader::log).filter(|_| self.is_partial())
        else {
            return Some(shown.module_at(step));
        };
        let logged = shown.steps().iter().take(step + 1).rposition(|step| step.dump.is_some())?;
        let part = Part::State(logged);
        let mut trace = Loader::of(log.clone(), part).finish(document, |_| part).ok()?;
        if logged == step {
            return Some(trace.module_at(step));
        }
        Tracer::run(document, pipeline, &mut trace);
        Some(trace.module_at(StepName::of(shown, step.min(shown.last())).find(&trace)?))
    }

    pub fn advance(&mut self, document: &Document, pipeline: &Pipeline) -> Event {
        if take(&mut self.is_input_new) {
            (self.loader, self.source_map) = (Some(Loader::hasty()), None);
        }
        if let Some(event) =
            self.glimpse(document, pipeline).or_else(|| self.focus(document, pipeline))
        {
            return event;
        }
        if let Some(event) = self.load(document) {
            return event;
        }
        let Some(base) = &mut self.base else {
            self.is_run_due = false;
            return Event::Broken;
        };
        let shown = Cursor::find(&document.place, base).function;
        if let Some(name) = shown.filter(|&name| self.previewed != Some(name))
            // An edit follows a step by its name, and a preview may have fewer rounds.
            && document.edits.is_empty()
            && (self.previewed.is_some() || is_worth_a_preview(base, name, pipeline))
        {
            if self.is_base_unverified {
                base.verify_input(Some(name));
            }
            self.preview =
                Some(Run::start(document, pipeline, base.clone(), Extent::OneFunction(name)));
            self.previewed = Some(name);
        }
        if self.is_cancelled {
            self.preview = None;
        }
        if self.preview.is_none() && take(&mut self.is_run_due) {
            if take(&mut self.is_base_unverified) {
                base.verify_input(None);
            }
            self.run = Some(Run::start(document, pipeline, base.clone(), Extent::Whole));
        }
        self.run_slice(document)
    }

    fn run_slice(&mut self, document: &Document) -> Event {
        let slot = if self.preview.is_some() { &mut self.preview } else { &mut self.run };
        let Run { mut tracer, mut outcome } = slot.take().expect("a busy engine has a run");
        let progress = match self.is_cancelled {
            true => {
                outcome.extent = Extent::Cancelled;
                None
            }
            false => tracer.advance(document, &mut outcome.trace, SLICE),
        };
        outcome.summary.catch_up(&outcome.trace);
        let Some(progress) = progress else {
            outcome.edits = tracer.applied().to_vec();
            self.outcome = Some(outcome);
            return Event::NewOutcome;
        };
        *slot = Some(Run { tracer, outcome });
        let label = format!("Step {}: {}", progress.step, progress.pass);
        working(&label, progress.functions_done, progress.functions)
    }

    /// Does a slice of the work on the shown function of a skimmed input, if any is left.
    fn glimpse(&mut self, document: &Document, pipeline: &Pipeline) -> Option<Event> {
        let is_enough = !pipeline.has_module_pass()
            && document.edits.is_empty()
            && document.place.comparison.is_none();
        if let Some(mut trace) = self.loader.as_mut().and_then(|loader| loader.glimpse.take())
            && let Some(name) = Cursor::find(&document.place, &trace).function
            // A stand-in has one instruction.
            && is_enough && trace.packed_at(0, name).is_some_and(|shown| shown.inst_count() > 1)
        {
            trace.verify_input(Some(name));
            let mut run = Run::start(document, pipeline, trace, Extent::OneFunction(name));
            run.outcome.is_glimpse = true;
            (self.preview, self.previewed, self.is_glimpsing) = (Some(run), Some(name), true);
            self.source_map = Some(SourceMap::default());
        }
        if self.is_glimpsing && self.preview.is_some() && !self.is_cancelled {
            return Some(self.run_slice(document));
        } else if take(&mut self.is_glimpsing) {
            (self.preview, self.previewed, self.source_map) = (None, None, None);
        }
        None
    }

    /// Does a slice of the work on the shown function of a log, if any is left.
    fn focus(&mut self, document: &Document, pipeline: &Pipeline) -> Option<Event> {
        let log = self.loader.as_ref()?.log()?;
        let Part::Function(name) = Loader::shown_part(log, document, pipeline) else { return None };
        let is_all = log.is_large();
        if !is_all && (self.is_cancelled || !document.edits.is_empty()) {
            (self.focus, self.preview) = (None, None);
            return None;
        }
        if self.previewed.replace(name) != Some(name) {
            (self.focus, self.preview) =
                (Some(Loader::of(log.clone(), Part::Function(name))), None);
        }
        if let Some(mut focus) = self.focus.take() {
            let loading = focus.advance(document);
            self.hear(&focus);
            match loading {
                Ok(Some((label, done, total))) if !self.is_cancelled => {
                    self.focus = Some(focus);
                    return Some(working(label, done, total));
                }
                Ok(_) => {
                    let extent = Extent::OneFunction(name);
                    self.preview = Some(Run::start(document, pipeline, focus.trace?, extent));
                }
                Err(error) => return Some(self.fail(error)),
            }
        }
        self.preview.as_ref()?;
        let event = self.run_slice(document);
        self.is_run_due &= !is_all || self.preview.is_some();
        Some(event)
    }

    /// Does a slice of the work on `base`, if any is left.
    fn load(&mut self, document: &Document) -> Option<Event> {
        let mut loader = self.loader.take()?;
        let loading = loader.advance(document);
        self.hear(&loader);
        let is_unverified = loader.is_unverified();
        match loading {
            Ok(Some((label, done, total))) if !self.is_cancelled || loader.trace.is_none() => {
                self.loader = Some(loader);
                return Some(working(label, done, total));
            }
            // Steps that were left unread are read before any pass runs again.
            Ok(Some(_)) => (self.base, self.loader) = (loader.trace.clone(), Some(loader)),
            Ok(None) => self.base = loader.trace,
            Err(error) => return Some(self.fail(error)),
        }
        self.is_base_unverified = is_unverified;
        None
    }

    fn hear(&mut self, loader: &Loader) {
        self.diagnostics.clone_from(&loader.diagnostics);
        self.program.clone_from(&loader.program);
        if self.source_map.is_none() || loader.source_map.is_none() {
            self.source_map.clone_from(&loader.source_map);
        }
    }

    fn fail(&mut self, error: LoadError) -> Event {
        (self.loader, self.is_run_due) = (None, false);
        self.outcome.take_if(|outcome| outcome.is_glimpse);
        match error {
            LoadError::Broken => Event::Broken,
            LoadError::Damaged(error) => Event::Damaged(error),
        }
    }
}

fn working(label: &str, done: usize, total: usize) -> Event {
    Event::Working(Progress { label: label.to_owned(), done, total })
}

/// Whether the other functions are enough work to keep the reader waiting.
fn is_worth_a_preview(base: &Trace, shown: Symbol, pipeline: &Pipeline) -> bool {
    let others = base.function_names().filter(|&name| name != shown);
    let sizes = others.filter_map(|name| Some(base.packed_at(base.last(), name)?.size()));
    // A module pass needs all functions, so a preview could not get past it.
    !pipeline.items.is_empty() && !pipeline.has_module_pass() && sizes.sum::<usize>() > SLICE
}
