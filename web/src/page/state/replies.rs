//! Takes in what the engine says.

use super::{Effect, Origin, Selection, Source, State};
use crate::examples::EXAMPLES;
use crate::shared::Shared;
use irstep::document::{Camera, Document, Place};
use irstep::view::{Export, Exported, Graph, Opened, Reply, StepView};
use irstep_web::Batch;

impl State {
    pub(super) fn receive(&mut self, batch: Batch) {
        self.connection.received = batch.received;
        self.connection.working = batch.busy;
        for reply in batch.replies {
            self.take_reply(reply);
        }
        if !self.is_busy() {
            self.connection.recovering = false;
            self.step_is_foreign = false;
            self.wanted_step = None;
            self.progress = None;
            if let Some(selection) = self.wanted_selection.take() {
                self.selection = selection.into();
            }
        }
    }

    fn take_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Catalog(catalog) => self.catalog = catalog.into(),
            Reply::Opened(opened) => self.take_opened(*opened),
            Reply::Pipeline(pipeline) => {
                let is_current = self.connection.received >= self.connection.last_pipeline;
                if pipeline.rewritten && is_current && pipeline.text != self.document.pipeline {
                    self.document.pipeline = pipeline.text.clone();
                    self.effects.push(Effect::UpdateDraft);
                }
                if pipeline.error.is_none() {
                    self.pipeline_accepted(&pipeline.text);
                }
                self.pipeline = pipeline.into();
            }
            Reply::Problems(problems) => {
                if self.problems.cancelled && !problems.cancelled {
                    self.restart_tests();
                }
                self.problems = problems.into();
            }
            Reply::Progress(progress) => self.progress = Some(progress),
            Reply::Outline(outline) => self.outline = outline.into(),
            Reply::Step(step) => self.take_step(*step),
            Reply::Comparison(comparison) => self.comparison = comparison.into(),
            Reply::Lens(lens) => self.take_lens(*lens),
            Reply::Origin(origin) => self.origin = origin,
            Reply::Matches(matches) => self.matches = matches.into(),
            Reply::InSource(range) => self.in_source = range,
            Reply::LineSelected(anchors) => {
                self.take_selection(Selection { anchors, origin: Origin::Source })
            }
            Reply::Selected(anchor) => self.take_selection(Selection::of(anchor, Origin::Link)),
            Reply::Address(fragment) => {
                self.address = Some(fragment.unwrap_or_default());
                if self.connection.opening.is_none() {
                    self.effects.extend(self.address.clone().map(Effect::WriteAddress));
                }
            }
            Reply::Shared { fragment, .. } => self.link = Some(fragment.into()),
            Reply::Exported(exported) => self.effects.push(delivery(exported)),
            Reply::Edit(edit) if self.awaits_edit => self.take_proposal(edit),
            Reply::Edit(_) => {}
            Reply::Failed(reason) => self.take_failure(reason),
        }
    }

    /// The link or file that the present batch answers, unless the user has moved on from it.
    fn finish_opening(&mut self) -> Option<Source> {
        let received = self.connection.received;
        self.connection
            .opening
            .take_if(|(message, _)| *message <= received)
            .map(|(_, source)| source)
    }

    fn take_opened(&mut self, opened: Opened) {
        let Some(source) = self.finish_opening() else { return };
        let is_file = matches!(source, Source::Files(_));
        self.connection.origin = Some(source);
        let Opened { text, excerpt_of, pipeline, view, notes, place, frozen, edits, run } = opened;
        let document = Document {
            place: Place { selected: None, ..place },
            view,
            notes,
            edits,
            run,
            ..Document::new(text, pipeline)
        };
        self.show(document, excerpt_of, frozen);
        if is_file {
            self.change_view(|view| view.camera = None);
        }
    }

    fn take_failure(&mut self, reason: String) {
        if self.finish_opening().is_some() {
            if self.document.input.is_empty() {
                self.open(EXAMPLES[0].document().into());
            }
            self.effects.extend(self.address.clone().map(Effect::WriteAddress));
        }
        self.alert = Some(reason);
    }

    fn take_step(&mut self, step: StepView) {
        let step = Shared::from(step);
        let old = std::mem::replace(&mut self.step, step.clone());
        let is_stale = self.connection.received < self.connection.last_replay;
        if is_stale || self.connection.opening.is_some() {
            return;
        }
        let Place { comparison, branch, .. } = std::mem::take(&mut self.document.place);
        self.document.place = Place { comparison, branch, ..step.place.clone() };
        if std::mem::take(&mut self.step_is_foreign) {
            return;
        }
        let same_function = old.function == step.function;
        let is_remark = matches!(self.selection.origin, Origin::Remark(_));
        if !same_function || is_remark && (old.from, old.step) != (step.from, step.step) {
            self.selection = Shared::default();
        }
        let camera = self.document.view.camera.filter(|_| same_function);
        let camera = camera.and_then(|camera| follow(camera, &old.graph, &step.graph));
        self.change_view(|view| view.camera = camera);
    }
}

fn delivery(Exported { export, file_name, media_type, text }: Exported) -> Effect {
    let confirmation = match export {
        Export::Function { .. } => "Copied the function, with the declarations that it needs",
        Export::Pair => "Copied the step as @src and @tgt",
        Export::Reproducer => "Copied the reproducer, as Markdown",
        _ => return Effect::Download { name: file_name, media_type, text },
    };
    Effect::Copy { text, confirmation }
}

/// Moves the camera with the nearest block that both graphs have, so that this block stays put.
fn follow(camera: Camera, old: &Graph, new: &Graph) -> Option<Camera> {
    let survivors: std::collections::HashMap<_, _> =
        new.blocks.iter().map(|block| (&block.name, block.rect)).collect();
    let pairs =
        old.blocks.iter().filter_map(|block| Some((block.rect, *survivors.get(&block.name)?)));
    let (was, is) = pairs.min_by_key(|(was, _)| {
        let across = camera.x.abs_diff(camera.x.clamp(was.x, was.right()));
        across.saturating_add(camera.y.abs_diff(camera.y.clamp(was.y, was.bottom())))
    })?;
    let (x, y) = (camera.x.saturating_add(is.x - was.x), camera.y.saturating_add(is.y - was.y));
    Some(Camera { x, y, ..camera })
}
