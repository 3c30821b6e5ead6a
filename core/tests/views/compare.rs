//! Comparisons, and what else a link keeps for teaching: selection, lens and notes.

use crate::SUM;
use crate::page::{Page, diff_text, named};
use irstep::document::{Comparison, Document, Lens, Note, View};
use irstep::view::{Anchor, Course, Pick};

const TWO: &str = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n\
                   define i32 @g(i32 %x) {\n  %y = add i32 %x, 2\n  ret i32 %y\n}\n";

fn passes(pipeline: &str) -> Comparison {
    Comparison { pipeline: Some(pipeline.into()), ..Comparison::default() }
}

#[test]
fn two_functions_are_one_diff() {
    let mut page = Page::on(TWO, "");
    page.compare(Comparison { function: Some("g".into()), ..Comparison::default() });
    assert_eq!(
        diff_text(&page.step),
        "- define i32 «@g»(i32 %x) {\n+ define i32 «@f»(i32 %x) {\n  0:\n\
         -   %y = add i32 %x, «2»\n+   %y = add i32 %x, «1»\n    ret i32 %y\n  }\n"
    );
    assert_eq!(page.comparison.functions, ["f", "g"]);
    assert_eq!(page.comparison.course, None);
}

#[test]
fn pipelines_part_at_the_first_change_that_differs() {
    let mut page = Page::on(SUM, "mem2reg,constfold,simplifycfg");
    let course = |page: &mut Page, other| page.compare(passes(other)).comparison.course.unwrap();
    assert_eq!(course(&mut page, "dce,mem2reg,constfold,dce,simplifycfg"), Course::Together);
    assert_eq!(
        course(&mut page, "mem2reg,constfold"),
        Course::Parts { shown: Some(3), other: None, same_end: false }
    );
    assert_eq!(
        course(&mut page, "constfold,mem2reg,simplifycfg"),
        Course::Parts { shown: Some(1), other: Some(1), same_end: true }
    );
    page.show_step(3);
    assert_eq!((page.comparison.step, page.step.counts.added, page.step.counts.removed), (3, 0, 0));
}

#[test]
fn the_other_side_follows_the_input() {
    let mut page = Page::on(TWO, "");
    page.compare(passes("dce")).set_input(TWO.replace("%x, 1", "%x, 7"));
    assert_eq!(page.comparison.course, Some(Course::Together));
}

#[test]
fn the_other_side_may_be_a_frozen_link() {
    let source = format!("#{}", Page::on(SUM, "mem2reg").freeze());
    let mut page = Page::on(SUM, "mem2reg,constfold");
    page.compare(Comparison { source, ..Comparison::default() }).show_step(2);
    assert_eq!(page.comparison.steps, ["input", "mem2reg"]);
    assert!(diff_text(&page.step).contains("-   %on = icmp ne i32 0, 0"));
}

#[test]
fn a_faulty_other_side_is_named_and_the_step_still_shows() {
    let source = |text: &str| Comparison { source: text.into(), ..Comparison::default() };
    for (comparison, cause) in [
        (passes("mem2rag"), "mem2rag"),
        (source("\ndefine i32 @f( {"), "Line 2 of the other input"),
        (source("#v1.AAAA"), "cut short"),
        (source("@x = global i32 0"), "defines no function"),
    ] {
        let mut page = Page::on(SUM, "mem2reg");
        let alone = page.step.clone();
        let problem = page.compare(comparison).comparison.problem.clone().unwrap();
        assert!(problem.contains(cause), "{problem}");
        assert_eq!(page.step, alone);
    }
}

#[test]
fn links_keep_a_comparison_with_its_presets_expanded() {
    let mut page = Page::on(SUM, "mem2reg");
    page.compare(Comparison { step: Some(named("simplifycfg")), ..passes("basic") });
    for link in [page.address.clone().unwrap(), page.freeze()] {
        let stored = Document::from_link(&link).unwrap().place.comparison.unwrap();
        assert!(stored.pipeline.unwrap().contains("fixpoint"));
        let opened = Page::at(&link);
        assert_eq!(diff_text(&opened.step), diff_text(&page.step));
        assert_eq!(opened.comparison, page.comparison);
    }
}

#[test]
fn links_keep_notes_a_lens_and_a_selection_that_the_step_lacks() {
    let mut page = Page::on(SUM, "mem2reg,constfold,simplifycfg");
    let line = |page: &Page, anchor: Option<Anchor>| {
        page.step.rows.iter().find(|row| Some(row.anchor) == anchor).map(|row| row.text.clone())
    };
    let load = page.step.rows.iter().find(|row| row.text.contains("%1 = load")).unwrap().anchor;
    let notes = vec![Note {
        step: named("mem2reg"),
        text: "<b>".into(),
        lens: Lens::Loops,
        function: Some("sum".into()),
        selected: None,
    }];
    page.select(Pick::Row(load)).show_step(3);
    page.set_view(View { lens: Lens::History, title: "Sums".into(), ..View::default() });
    page.change(|document| document.notes.clone_from(&notes));
    for link in [page.address.clone().unwrap(), page.freeze()] {
        let mut opened = Page::at(&link);
        let document = opened.document().clone();
        assert_eq!((&*document.view.title, &document.view.lens), ("Sums", &Lens::History));
        assert_eq!(document.notes, notes);
        opened.show_step(0);
        assert_eq!(
            line(&opened, opened.selection.anchors.first().copied()).unwrap().trim(),
            "%1 = load i32, ptr %s"
        );
    }
}
