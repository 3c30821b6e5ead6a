//! What the session does with a log: its pipeline, its links, and going on from a step.

use crate::SUM;
use crate::page::{Page, diff_text};
use irstep::check::{Checker, Options, Verdict};
use irstep::document::{Document, Loader, View};
use irstep::import::log::Part;
use irstep::view::{Export, Request};

/// A log of `@f` and `@g`, in which each step changes a constant of one of them.
fn log(steps: usize, padding: usize) -> String {
    let function = |name: &str, constant: usize| {
        format!(
            "define i32 @{name}(i32 %x) {{\n  %a = add i32 %x, 0\n  %b = add i32 %a, {constant}\n  ret i32 %b\n}}\n"
        )
    };
    let dump = |step: usize| {
        let name = ["f", "g"][step % 2];
        let remarks = "Running pass: X\n".repeat(padding / 16);
        format!("*** IR Dump After P{step} on {name} ***\n{}{remarks}", function(name, step))
    };
    let start = format!("*** IR Dump At Start ***\n{}{}", function("f", 0), function("g", 0));
    start + &(1..=steps).map(dump).collect::<String>()
}

fn open(text: String) -> Page {
    let mut page = Page::on(SUM, "licm");
    let replies = page.session.open_file(text);
    page.receive(replies).wait_until(|page| !page.session.is_busy());
    page
}

#[test]
fn our_passes_go_on_from_a_chosen_step_and_a_link_keeps_it() {
    let mut page = open(log(4, 0));
    assert_eq!((page.pipeline.text.as_str(), page.outline.imported), ("", 4));
    page.ask(Request::ShowFunction("f".into())).ask(Request::BranchAt(Some(2)));
    page.ask(Request::SetPipeline("constfold".into())).ask(Request::ShowStep(3));
    assert_eq!(page.pass(), "constfold");
    assert!(diff_text(&page.step).contains("+   %b = add i32 «%x», 2"));
    assert_eq!(diff_text(&Page::at(page.address.as_ref().unwrap()).step), diff_text(&page.step));

    page.ask(Request::Share { frozen: true });
    assert!(page.failure.take().unwrap().contains("sharing this step"));
    let link = page.ask(Request::ShareStep).shared.take().unwrap();
    assert_eq!(diff_text(&Page::at(&link).step), diff_text(&page.step));
    assert_eq!(page.ask(Request::BranchAt(None)).outline.steps.len(), 5);
}

#[test]
fn a_large_log_shows_any_function_and_gives_a_small_link() {
    let mut page = open(log(20, 1 << 20));
    for (function, step) in [("f", 10), ("g", 11)] {
        page.ask(Request::ShowFunction(function.into())).ask(Request::ShowStep(step));
        assert!(diff_text(&page.step).contains(&format!("+   %b = add i32 %a, «{step}»")));
    }
    let module = page.ask(Request::Export(Export::Module { before: false })).exported.take();
    assert!(
        module
            .is_some_and(|module| module.text.contains("%a, 10") && module.text.contains("%a, 11"))
    );
    let link = page.ask(Request::ShareStep).shared.take().unwrap();
    assert!(link.len() < 1000 && Document::from_link(&link).unwrap().frozen.is_some());
    assert_eq!(diff_text(&Page::at(&link).step), diff_text(&page.step));
}

#[test]
fn a_search_tells_where_its_count_changes() {
    let mut page = Page::on(SUM, "dce,mem2reg");
    page.ask(Request::SetView(View { search: "LOAD".into(), ..View::default() }));
    assert_eq!(page.matches, [(0, 3), (2, 0)]);
    assert_eq!(page.ask(Request::SetView(View::default())).matches, []);
}

#[test]
fn a_dump_that_does_not_parse_is_invalid_unless_it_may_be_newer_syntax() {
    let verdict = |header: &str, line: &str| {
        let function = |line| format!("define i32 @f(i32 %x) {{\n  {line}\n  ret i32 %x\n}}\n");
        let text = format!(
            "*** IR Dump At Start ***\n{}{header}\n{}",
            function("%a = add i32 %x, 1"),
            function(line)
        );
        let trace = Loader::default().finish(&Document::new(text, ""), |_| Part::All).unwrap();
        Checker::new(&trace, Options::default()).advance(&trace).unwrap().verdict
    };
    let (llvm, own) = ("*** IR Dump After P on f ***", "; *** IR Dump After p ***");
    for line in [
        "%a = add i32 %y, 1",
        "%a = add i64 %x, 1",
        "%x = add i32 1, 1",
        "br label %no",
        "%a = add i32 <badref>, 1",
    ] {
        assert!(matches!(verdict(llvm, line), Verdict::Invalid { .. }), "{line}");
    }
    assert!(matches!(verdict(llvm, "%a = frob i32 %x"), Verdict::Unchecked { .. }));
    assert!(matches!(verdict(own, "%a = frob i32 %x"), Verdict::Invalid { .. }));
}
