use crate::SUM;
use crate::page::{diff_text, graph_text};
use crate::programs::{programs, seeded, trace};
use expect_test::expect;
use irstep::document::Cursor;
use irstep::text::{Numbering, Printer};
use irstep::trace::Trace;
use irstep::view::{Anchor, ChangeKind, Side, StepView, render, side_by_side};
use proptest::prelude::*;
use std::collections::BTreeSet;

pub fn between(trace: &Trace, from: usize, step: usize) -> StepView {
    render::step(trace, Cursor { function: trace.function_names().next(), step, from: Some(from) })
}

fn last_step(input: &str, pipeline: &str) -> StepView {
    let trace = trace(input, pipeline);
    between(&trace, trace.last().saturating_sub(1), trace.last())
}

#[test]
fn a_merged_block_is_named_and_its_lines_are_moved() {
    let step = last_step(SUM, "mem2reg,constfold,simplifycfg");
    expect![[r#"
          define i32 @sum(i32 %n) {
          entry:
            br label %loop
          loop:
        -   %i.0 = phi i32 [ 0, %entry ], [ %inc, «%latch» ]
        +   %i.0 = phi i32 [ 0, %entry ], [ %inc, «%body» ]
        -   %s.0 = phi i32 [ 0, %entry ], [ %add, «%latch» ]
        +   %s.0 = phi i32 [ 0, %entry ], [ %add, «%body» ]
            %go = icmp slt i32 %i.0, %n
            br i1 %go, label %body, label %exit
          body:
            %add = add i32 %s.0, %i.0
        -   br i1 false, label %log, label %latch
        - log:
        -   call void @putint(i32 %add)
        -   br label %latch
        - latch:
        >   %inc = add i32 %i.0, 1
        >   br label %loop
          exit:
            ret i32 %s.0
          }
    "#]]
    .assert_eq(&diff_text(&step));
    expect![[r#"
        entry (same)
            br %loop
          -> loop same
        loop (changed)
          ~ %i.0 = phi [0, %entry], [%inc, %body]
          ~ %s.0 = phi [0, %entry], [%add, %body]
            %go = icmp slt %i.0, %n
            br %go, %body, %exit
          -> body [true] same
          -> exit [false] same
        body (changed)
            %add = add %s.0, %i.0
          - br false, %log, %latch
          > %inc = add %i.0, 1
          > br %loop
          -> log [true] removed
          -> latch [false] removed
          -> loop added
        log (removed)
          - call @putint(%add)
          - br %latch
          -> latch removed
        latch (merged into body)
          < %inc = add %i.0, 1
          < br %loop
          -> loop removed
        exit (same)
            ret %s.0
    "#]]
    .assert_eq(&graph_text(&step.graph));
}

#[test]
fn a_hoisted_instruction_is_moved_in_text_and_graph() {
    let input =
        "define i32 @f(i32 %n) {\na:\n br label %b\nb:\n %m = mul i32 %n, 3\n ret i32 %m\n}";
    let step = last_step(input, "hoist");
    expect![[r#"
          define i32 @f(i32 %n) {
          a:
        +   %m = mul i32 %n, 3
            br label %b
          b:
        -   %m = mul i32 %n, 3
            ret i32 %m
          }
        a (changed)
          > %m = mul %n, 3
            br %b
          -> b same
        b (changed)
          < %m = mul %n, 3
            ret %m
    "#]]
    .assert_eq(&(diff_text(&step) + &graph_text(&step.graph)));
    let moved = step.rows.iter().filter(|row| row.change == ChangeKind::Moved);
    assert_eq!(moved.map(|row| row.side).collect::<Vec<_>>(), [Side::After, Side::Before]);
}

#[test]
fn of_a_switch_only_the_changed_case_differs() {
    let input = "define void @f(i32 %n) {\ne:\n switch i32 %n, label %d [i32 1, label %a \
                 i32 2, label %b i32 3, label %b]\na:\n br label %c\nb:\n call void @f(i32 1)\n \
                 br label %c\nc:\n ret void\nd:\n call void @f(i32 2)\n ret void\n}";
    let step = last_step(input, "simplifycfg");
    expect![[r#"
          define void @f(i32 %n) {
          e:
            switch i32 %n, label %d [
        -     i32 1, label «%a»
        +     i32 1, label «%c»
              i32 2, label %b
              i32 3, label %b
            ]
        - a:
        -   br label %c
          b:
            call void @f(i32 1)
            br label %c
          c:
            ret void
          d:
            call void @f(i32 2)
            ret void
          }
        e (changed)
            switch %n
          -> d [default] same
          -> a [1] removed
          -> b [2, 3] same
          -> c [1] added
        a (removed)
          - br %c
          -> c removed
        b (same)
            call @f(1)
            br %c
          -> c same
        c (same)
            ret
        d (same)
            call @f(2)
            ret
    "#]]
    .assert_eq(&(diff_text(&step) + &graph_text(&step.graph)));
}

#[test]
fn a_numbered_value_keeps_its_number() {
    let input = "define i32 @f(i32 %0) {\n %2 = add i32 %0, 1\n %3 = add i32 %0, 2\n ret i32 %3\n}";
    let step = last_step(input, "dce");
    assert_eq!((step.counts.added, step.counts.removed), (0, 1));
}

#[test]
fn a_fault_is_marked_in_text_graph_and_remarks() {
    let step =
        last_step("define i32 @f() {\n %a = add i32 %b, 1\n %b = add i32 1, 1\n ret i32 %a\n}", "");
    let faulty: Vec<_> = step.rows.iter().filter(|row| row.fault).map(|row| row.anchor).collect();
    assert_eq!(faulty, [step.graph.blocks[0].lines[0].anchor]);
    assert_eq!(faulty, step.remarks[0].anchors);
    assert!(step.graph.blocks[0].fault && step.graph.blocks[0].lines[0].fault);
}

/// One side of the view must be that state of the function: its text, its blocks and its edges.
fn check_side(view: &StepView, trace: &Trace, step: usize, hidden: (Side, ChangeKind)) {
    let function = trace.function_at(step, trace.function_names().next().unwrap()).unwrap();
    let module = trace.module_at(step);
    let printer = Printer::new(&module).function(&function, Numbering::Kept);
    let rows: Vec<_> = view.rows.iter().filter(|row| row.side != hidden.0).collect();
    let text: String = rows.iter().map(|row| row.text.clone() + "\n").collect();
    assert_eq!(text, printer.text().replace("\n\n", "\n"));

    let pairs = side_by_side(&view.rows).into_iter();
    let column =
        pairs.filter_map(|(left, right)| if hidden.0 == Side::After { left } else { right });
    assert_eq!(column.map(|index| &view.rows[index]).collect::<Vec<_>>(), rows);

    let blocks = view.graph.blocks.iter().filter(|block| block.change != hidden.1);
    let ids: BTreeSet<_> = function.blocks().map(|block| block.as_u32()).collect();
    assert_eq!(blocks.map(|block| block.id).collect::<BTreeSet<_>>(), ids);
    let id = |index: u32| view.graph.blocks[index as usize].id;
    let drawn = view.graph.edges.iter().filter(|edge| edge.change != hidden.1);
    let edges = function
        .blocks()
        .flat_map(|from| function.successors(from).map(move |to| (from.as_u32(), to.as_u32())));
    let drawn: BTreeSet<_> = drawn.map(|edge| (id(edge.from), id(edge.to))).collect();
    assert_eq!(drawn, edges.collect());
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_two_steps_give_one_true_story(input in programs(), picks in any::<[usize; 2]>()) {
        let trace = trace(&input, "hoist,rework,basic");
        let [from, step] = picks.map(|pick| pick % trace.steps().len().min(10));
        let view = between(&trace, from, step);
        check_side(&view, &trace, from, (Side::After, ChangeKind::Added));
        check_side(&view, &trace, step, (Side::Before, ChangeKind::Removed));

        let count = |side| view.rows.iter().filter(|row| row.side == side).count() as u32;
        prop_assert_eq!(view.counts.added, count(Side::After));
        prop_assert_eq!(view.counts.removed, count(Side::Before));
        for block in &view.graph.blocks {
            for line in &block.lines {
                let row = view.rows.iter().find(|row| row.anchor == line.anchor).unwrap();
                prop_assert_eq!(row.change, line.change);
            }
            let label = view.rows.iter().find(|row| row.anchor == Anchor::Block(block.id)).unwrap();
            let differs = block.lines.iter().any(|line| line.change != ChangeKind::Same);
            prop_assert!(block.change != ChangeKind::Same || (!differs && label.change == ChangeKind::Same));
        }
    }
}
