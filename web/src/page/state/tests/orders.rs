//! Orders of events that a browser test cannot arrange.

use super::browser::Browser;
use crate::state::{Action, Effect, Move};
use irstep::document::Document;
use irstep::view::Export;

const RETURNS_ONE: &str = "define i32 @one() {\n  ret i32 1\n}\n";

#[test]
fn typing_wins_over_a_link_that_is_still_being_read() {
    let mut browser = Browser::new();
    browser.follow(&Document::new(RETURNS_ONE, "cse").to_link().unwrap()).work();
    browser.append("; typed").settle();
    assert!(browser.read(&browser.state.document.input).ends_with("; typed"));
    assert_eq!(browser.state.step.function.as_deref(), Some("sum"));
}

#[test]
fn a_proposal_for_an_earlier_revision_is_dropped() {
    let mut browser = Browser::new();
    browser.send(Action::TypePipeline("dce".into())).work();
    browser.act(Action::TypePipeline("mem2".into()));
    let document = &browser.state.document;
    assert_eq!((document.typed_pipeline(), &*document.pipeline), ("mem2", "basic"));
}

#[test]
fn an_input_that_kills_the_engine_is_tried_again_only_once() {
    let mut browser = Browser::new();
    browser.send(Action::EngineDied("first".into()));
    assert!(browser.state.is_busy());
    browser.send(Action::EngineDied("second".into()));
    assert!(browser.state.is_stopped() && !browser.work());
    browser.paste(RETURNS_ONE).settle();
    assert_eq!(
        (browser.state.step.function.as_deref(), browser.state.is_stopped()),
        (Some("one"), false)
    );
}

#[test]
fn a_link_outlasts_engines_that_die_while_they_read_it() {
    let mut browser = Browser::new();
    browser.follow(&Document::new(RETURNS_ONE, "cse").to_link().unwrap());
    browser.send(Action::EngineDied("first".into())).send(Action::EngineDied("second".into()));
    assert_eq!(browser.act(Action::RunAgain).state.step.function.as_deref(), Some("one"));
}

#[test]
fn only_an_engine_that_ignores_cancel_is_ended() {
    for answers in [true, false] {
        let mut browser = Browser::new();
        browser.send(Action::Go(Move::Next)).send(Action::Cancel);
        let Some(Effect::AwaitCancel(message)) = browser.effects.pop() else { panic!("no timer") };
        if answers {
            browser.settle();
        }
        assert_eq!(browser.send(Action::CancelIsDue(message)).state.is_stopped(), !answers);
    }
}

#[test]
fn a_copy_starts_in_the_click_and_ends_even_if_the_engine_dies() {
    let mut browser = Browser::new();
    browser.effects.clear();
    browser.send(Action::Export(Export::Function { before: false }));
    assert!(matches!(browser.effects[..], [Effect::BeginCopy { .. }]));
    browser.send(Action::EngineDied("cause".into()));
    assert_eq!(browser.effects[1], Effect::FinishCopy(None));
}
