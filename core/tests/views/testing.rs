//! The second worker's part: runs and checks of a document.

use crate::SUM;
use crate::page::{Page, named, tester_on};
use irstep::check::Verdict;
use irstep::document::{Document, Edit};
use irstep::view::Tester;
use irstep::view::testing::*;

fn replies(tester: &mut Tester) -> Vec<TestReply> {
    let replies = std::iter::from_fn(|| tester.is_busy().then(|| tester.advance())).flatten();
    replies
        .map(|reply| irstep::view::wire::decode(&irstep::view::wire::encode(&reply)).unwrap())
        .collect()
}

fn run(document: Document, function: &str, arguments: &str) -> RunView {
    let mut tester = tester_on(document);
    let request =
        RunRequest { step: named("input"), function: function.into(), arguments: arguments.into() };
    tester.handle(TestRequest::Run(request));
    let mut all = replies(&mut tester).into_iter();
    let last = all.find_map(|reply| match reply {
        TestReply::Run(view) if view.end.is_some() => Some(view),
        _ => None,
    });
    last.expect("every run ends")
}

#[test]
fn a_frozen_link_is_checked_with_the_edits_that_the_page_holds() {
    let frozen = Document::from_link(&Page::on(SUM, "mem2reg").freeze()).unwrap();
    let edit = Edit { after: named("mem2reg"), ..Edit::second_file(SUM.replace("slt", "sle")) };
    let mut tester = tester_on(Document { edits: vec![edit], ..frozen });
    let replies = replies(&mut tester);
    let differs = replies.iter().filter_map(|reply| match reply {
        TestReply::Checked { checked, .. } => {
            Some((checked.step, matches!(checked.verdict, Verdict::Differs(_))))
        }
        _ => None,
    });
    assert_eq!(differs.collect::<Vec<_>>(), [(1, false), (2, true)]);
    assert_eq!(replies.last(), Some(&TestReply::AllChecked));
}

#[test]
fn arguments_are_split_outside_their_brackets() {
    let input = "define i8 @f(<2 x i8> %v, i8 %i) {
        %r = extractelement <2 x i8> %v, i8 %i
        ret i8 %r
    }";
    let end = |arguments| run(Document::new(input, ""), "f", arguments).end.unwrap();
    assert_eq!(end(" <i8 5, i8 7>, 1").unwrap().message, "returns `7`");
    assert!(end("").unwrap_err().contains("takes 2 arguments"));
}

#[test]
fn endless_output_is_cut_and_ends_with_the_fuel() {
    let input = "define void @main() {
        br label %loop
      loop:
        call void @putint(i32 1234567890)
        br label %loop
    }";
    let mut document = Document::new(input, "");
    document.run.fuel = Some(100_000);
    let view = run(document, "main", "");
    assert_eq!((view.stdout.len(), view.is_cut), (MAX_OUTPUT_BYTES, true));
    assert_eq!(view.end.unwrap().unwrap().kind, irstep::exec::EndingKind::Limit);
}
