//! The orders of events that a browser test cannot arrange.

use super::*;
use irstep_web::Batch;

fn receive(state: &mut State, received: u32, replies: Vec<Reply>) -> Vec<Effect> {
    state.apply(Action::Receive(Batch { replies, received, busy: false }))
}

fn settled_on(input: &str) -> State {
    let mut state = State::new();
    state.apply(Action::Arrive(Document::new(input, "dce").into()));
    let sent = state.connection.sent;
    receive(&mut state, sent, Vec::new());
    state
}

fn opened(text: &str, excerpt_of: Option<usize>) -> Reply {
    let (text, pipeline) = (text.into(), "cse".into());
    let (view, notes, edits, run) = Default::default();
    Reply::Opened(Box::new(Opened {
        text,
        excerpt_of,
        pipeline,
        view,
        notes,
        frozen: false,
        edits,
        run,
        place: Default::default(),
    }))
}

fn reopens(effects: &[Effect], input: &str) -> bool {
    effects.iter().any(|e| matches!(e, Effect::Send(Request::Open(sent)) if sent.input == input))
}

#[test]
fn typing_wins_over_a_link_that_is_still_being_read() {
    let mut state = settled_on("old");
    state.apply(Action::Arrive(Source::Link("link".into())));
    let link = state.connection.sent;
    let effects = state.apply(Action::TypeInput("typed".into()));
    assert!(reopens(&effects, "typed"));

    receive(&mut state, link, vec![opened("linked", None)]);
    assert_eq!((&*state.document.input, &*state.document.pipeline), ("typed", "dce"));
    assert!(state.is_busy());
}

#[test]
fn a_stale_rewrite_leaves_the_pipeline_field_alone() {
    let mut state = settled_on("");
    state.apply(Action::TypeInput("typed".into()));
    let edit = state.connection.sent;
    state.apply(Action::TypePipeline("mem2".into()));
    let rewritten = PipelineView { text: "dce,cse".into(), rewritten: true, ..Default::default() };
    receive(&mut state, edit, vec![Reply::Pipeline(rewritten)]);
    assert_eq!(state.document.pipeline, "mem2");
}

#[test]
fn an_input_that_kills_the_engine_is_tried_again_only_once() {
    let mut state = settled_on("fatal");
    assert!(reopens(&state.apply(Action::EngineDied("first".into())), "fatal"));
    assert_eq!(state.apply(Action::EngineDied("second".into())), [Effect::StopEngine]);
    assert!(state.is_stopped());
    assert!(reopens(&state.apply(Action::TypeInput("mended".into())), "mended"));
}

#[test]
fn a_new_engine_gets_the_whole_of_an_excerpt() {
    let mut state = settled_on("");
    state.apply(Action::Arrive(Source::Link("link".into())));
    let link = state.connection.sent;
    receive(&mut state, link, vec![opened("start", Some(3 << 20))]);

    let effects = state.apply(Action::EngineDied("cause".into()));
    assert!(effects.contains(&Effect::Send(Request::OpenLink("link".into()))));
    assert!(!reopens(&effects, "start"));
}

#[test]
fn only_an_engine_that_ignores_cancel_is_ended() {
    for answers in [true, false] {
        let mut state = settled_on("");
        state.apply(Action::TypeInput("slow".into()));
        state.apply(Action::Cancel);
        let cancel = state.connection.sent;
        if answers {
            receive(&mut state, cancel, Vec::new());
        }
        let effects = state.apply(Action::CancelIsDue(cancel));
        assert_eq!(effects.contains(&Effect::StopEngine), !answers);
        assert_eq!(state.is_stopped(), !answers);
    }
}
