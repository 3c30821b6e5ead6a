//! The history of a line through the steps.

use crate::SUM;
use crate::lenses::{frozen, view, words};
use crate::programs::trace;
use expect_test::expect;
use irstep::document::Lens;

#[test]
fn history_follows_a_line_through_all_steps() {
    let sum = trace(SUM, "basic");
    let stories = ["%1 =", "%inc", "call", "latch:", "%s.0"]
        .map(|text| words(&view(&sum, 0, Lens::History, Some(text))));
    expect![[r#"
        `%1` is in the input and is removed at step 2.
        The input has `%1 = load i32, ptr %s` in `body`.
        Step 2, `mem2reg`, removes it.
          Promoted `%s` to SSA values: it is only loaded and stored, so nothing else can see it.
          It is replaced by `%s.0`.
        Uses of `%1` at this step
          `%add = add i32 %1, %0` in `body`

        `%inc` is in the input, changes 2 times and stays to the end.
        The input has `%inc = add i32 %0, 1` in `latch`.
        Step 2, `mem2reg`, changes it to `%inc = add i32 %i.0, 1`.
        Step 7, `simplifycfg`, moves it from `latch` to `body`.
        Uses of `%inc` at this step
          `store i32 %inc, ptr %i` in `latch`

        `call void @putint(i32 %add)` is in the input and is removed at step 7.
        The input has `call void @putint(i32 %add)` in `log`.
        Step 7, `simplifycfg`, removes it with its block `log`.
          Removed `log`: nothing reaches it.

        `latch` is in the input, changes once and is removed at step 7.
        The input has `latch`.
        Step 2, `mem2reg`, takes out 1 line, changes 1 line.
        Step 7, `simplifycfg`, merges it into another block.
          Merged `latch` into `body`, its only predecessor.
          It is now part of `body`.
        Uses of `latch` at this step
          `br i1 %on, label %log, label %latch` in `body`
          `br label %latch` in `log`

        `%s.0` is made at step 2, changes once and stays to the end.
        Step 2, `mem2reg`, makes `%s.0 = phi i32 [ 0, %entry ], [ %add, %latch ]` in `loop`.
          Placed the phi `%s.0` in `loop`: different values of `%s` meet there, and it is read afterwards.
          It takes the place of `%1` and `%2`.
        Step 4, `constprop`, declines: `%s.0` is not constant: it is `0` from `entry` but `%add` from `latch`, and both edges can be taken.
        Step 7, `simplifycfg`, changes it to `%s.0 = phi i32 [ 0, %entry ], [ %add, %body ]`.
        Step 9, `constprop`, declines: `%s.0` is not constant: it is `0` from `entry` but `%add` from `body`, and both edges can be taken.
    "#]].assert_eq(&stories.join("\n"));
    let steps = view(&sum, 0, Lens::History, Some("%on")).items;
    let steps: Vec<_> =
        steps.iter().filter_map(|item| Some(sum.steps()[item.step?].pass())).collect();
    assert_eq!((steps[0], steps[steps.len() - 1]), ("input", "constfold"));
}

#[test]
fn history_names_an_original_and_quotes_a_refusal_once() {
    let rotated =
        trace(include_str!("../../../static/lessons/invariants.ll"), "licm,licm,loop-rotate,licm");
    let stories =
        ["%ratio", "%more.0"].map(|text| words(&view(&rotated, 0, Lens::History, Some(text))));
    expect![[r#"
        `%ratio` is in the input, changes once and stays to the end.
        The input has `%ratio = udiv i32 %a, %b` in `body`.
        Step 2, `licm`, declines: `%ratio` is invariant, but it can trap and the loop may not run it.
        Step 9, `licm`, moves it from `body` to `body.preheader`.
          Moved `%ratio` to `body.preheader`: it is invariant, and the loop is sure to run it.
        Uses of `%ratio` at this step
          `%term = add i32 %product, %ratio` in `body`

        `%more.0` is made at step 7 and stays to the end.
        Step 7, `loop-rotate`, makes `%more.0 = icmp slt i32 0, %n` in `entry`.
          It is a copy of `%more`.
    "#]].assert_eq(&stories.join("\n"));
}

#[test]
fn a_frozen_history_finds_the_replacement_in_the_users() {
    let thawed = frozen(SUM, &trace(SUM, "basic"));
    expect![[r#"
        `%1` is in the input and is removed at step 2.
        The input has `%1 = load i32, ptr %s` in `body`.
        Step 2, `mem2reg`, removes it.
          Promoted `%s` to SSA values: it is only loaded and stored, so nothing else can see it.
          Its users now read `%s.0`.
    "#]]
    .assert_eq(&words(&view(&thawed, 5, Lens::History, Some("%1 ="))));
}
