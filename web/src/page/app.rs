//! Owns the state, and carries out the effects that it asks for.

use crate::browser::{self, drafts::Drafts, glue, tester, worker::Worker};
use crate::components::workspace;
use crate::examples::EXAMPLES;
use crate::state::{Action, Effect, Source, State};
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

const CANCEL_MILLISECONDS: u32 = 1500;
const STEP_MILLISECONDS: u32 = 60;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub stored: Drafts,
}

pub struct App {
    state: State,
    drafts: Drafts,
    engine: Option<Worker>,
    tester: Option<Worker>,
    dispatch: Callback<Action>,
    _address_listener: EventListener,
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> App {
        let dispatch = context.link().callback(std::convert::identity);
        let link = context.link().clone();
        let _address_listener =
            EventListener::new(&gloo_utils::window(), "hashchange", move |_| {
                if let Some(fragment) = browser::fragment() {
                    link.send_message(Action::Arrive(Source::Link(fragment)));
                }
            });
        let drafts = context.props().stored.clone();
        let source = match (browser::fragment(), drafts.all.first()) {
            (Some(fragment), _) => Source::Link(fragment),
            (None, Some(draft)) => draft.document.clone().into(),
            (None, None) => EXAMPLES[0].document().into(),
        };
        let mut app = App {
            state: State::new(),
            drafts,
            engine: None,
            tester: None,
            dispatch,
            _address_listener,
        };
        app.run(Action::Arrive(source));
        app
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        let is_receipt =
            matches!(&action, Action::Receive(batch) if batch.busy && batch.replies.is_empty());
        let changes_nothing = is_receipt && self.state.is_busy();
        self.run(action);
        !changes_nothing
    }

    fn view(&self, _: &Context<Self>) -> Html {
        workspace(&self.state, &self.drafts, &self.dispatch)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if !self.state.is_busy() || !self.state.outline.steps.is_empty() {
            glue::first_step_shows();
        }
    }
}

impl App {
    fn run(&mut self, action: Action) {
        for effect in self.state.apply(action) {
            self.perform(effect);
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Send(request) => self.engine().send(&request),
            Effect::SendFiles(files) => self.engine().send_files(&files),
            Effect::SendTest(request) => self.tester().send(&request),
            Effect::SendTestFiles(files) => self.tester().send_files(&files),
            Effect::StopTester => self.tester = None,
            Effect::StopEngine => self.engine = None,
            Effect::AwaitCancel(message) => {
                self.later(CANCEL_MILLISECONDS, Action::CancelIsDue(message))
            }
            Effect::AwaitStep => {
                self.tester.iter().for_each(Worker::make_way);
                self.later(STEP_MILLISECONDS, Action::StepIsDue);
            }
            Effect::Opened => self.drafts.opened(&self.state.document),
            Effect::UpdateDraft
                if self.drafts.current.is_none() || self.state.document.input.is_empty() => {}
            Effect::SaveDraft | Effect::UpdateDraft => {
                let saving = self.drafts.save(self.state.draft());
                self.report(saving, None);
            }
            Effect::FetchLesson(name) => {
                let dispatch = self.dispatch.clone();
                wasm_bindgen_futures::spawn_local(async move {
                    let lesson = browser::lessons::document(&name).await;
                    dispatch.emit(Action::LessonArrived(lesson.map(Box::new)));
                });
            }
            Effect::DeleteDraft(id) => {
                let deleting = self.drafts.delete(id);
                self.report(deleting, None);
            }
            Effect::PushAddress => glue::push_address(),
            // The glue tries again by itself if the browser refuses.
            Effect::WriteAddress(fragment) => drop(glue::write_address(&fragment)),
            Effect::Copy { text, confirmation } => {
                self.report(async move { browser::copy(&text).await }, Some(confirmation));
            }
            Effect::Download { name, media_type, text } => {
                glue::download(&name, &media_type, &text)
            }
        }
    }

    fn engine(&mut self) -> &Worker {
        let dispatch = &self.dispatch;
        self.engine.get_or_insert_with(|| {
            Worker::start(
                "engine",
                dispatch.reform(Action::Receive),
                dispatch.reform(Action::EngineDied),
            )
        })
    }

    fn tester(&mut self) -> &Worker {
        let dispatch = &self.dispatch;
        self.tester.get_or_insert_with(|| {
            tester::start(
                dispatch.reform(Action::ReceiveTests),
                dispatch.reform(Action::TesterDied),
            )
        })
    }

    fn later(&self, milliseconds: u32, action: Action) {
        let dispatch = self.dispatch.clone();
        Timeout::new(milliseconds, move || dispatch.emit(action)).forget();
    }

    /// Runs a job, and tells the user how it ended.
    fn report(
        &self,
        job: impl Future<Output = Result<(), String>> + 'static,
        confirmation: Option<&'static str>,
    ) {
        let dispatch = self.dispatch.clone();
        wasm_bindgen_futures::spawn_local(async move {
            match (job.await, confirmation) {
                (Err(reason), _) => dispatch.emit(Action::Alert(reason)),
                (Ok(()), Some(confirmation)) => dispatch.emit(Action::Confirm(confirmation)),
                (Ok(()), None) => {}
            }
        });
    }
}
