//! Pipeline syntax, rounds, and what a trace stores.

use crate::{random_programs, trace};
use irstep::diff::{Correspondence, Summary};
use irstep::passes::PASSES;
use irstep::pipeline::{PRESETS, Pipeline, Runner};
use irstep::text::print_module;
use irstep::trace::{FixpointEnd, Round};
use irstep::{Arg, Function, Header, Pass, PassContext, Type};
use std::sync::Arc;

const TWO_ROUNDS: &str = "define i32 @f() {
entry:
  br i1 true, label %a, label %b
a:
  br label %b
b:
  %x = phi i32 [ 1, %a ], [ 2, %entry ]
  %y = add i32 %x, 1
  ret i32 %y
}";

#[test]
fn presets_aliases_and_groups_are_spelled_out() {
    let spelled = |text| Pipeline::parse(text).unwrap().to_string();
    assert_eq!(
        spelled("basic"),
        "sanitize-phis,mem2reg,fixpoint<10>(constfold,constprop,cse,dce,simplifycfg)"
    );
    assert_eq!(
        spelled(" function( sccp , loop(early-cse)), fixpoint(dce),"),
        "constprop,cse,fixpoint<10>(dce)"
    );
    assert_eq!(spelled(""), "");
}

#[test]
fn a_wrong_pipeline_gets_the_place_and_the_cause() {
    let cases = [
        ("dce,mem2rge", "mem2rge", "did you mean `mem2reg`?"),
        ("dce cse", "c", "expected `,`"),
        ("fixpoint<0>(dce)", "fixpoint<0>", "the most rounds"),
        ("fixpoint<3>(dce", "", "the pipeline ends"),
        ("dce<fast>", "dce<fast>", "takes no options"),
        ("fixpoint<999>(fixpoint<999>(dce))", "fixpoint<999>(fixpoint<999>(dce))", "limit"),
    ];
    for (text, place, cause) in cases {
        let error = Pipeline::parse(text).unwrap_err();
        assert!(
            &text[error.span.clone()] == place && error.message.contains(cause),
            "{text}: {error:?}"
        );
    }
}

#[test]
fn a_fixpoint_ends_after_an_idle_round_or_reports_its_cap() {
    let last_round = |pipeline| trace(TWO_ROUNDS, pipeline).steps().last().unwrap().round;
    assert_eq!(
        last_round("fixpoint<9>(constfold,simplifycfg)"),
        Some(Round { number: 3, end: Some(FixpointEnd::Settled) })
    );
    assert_eq!(
        last_round("fixpoint<2>(constfold,simplifycfg)"),
        Some(Round { number: 2, end: Some(FixpointEnd::Capped(2)) })
    );
    assert_eq!(trace(TWO_ROUNDS, "fixpoint<9>(constfold,simplifycfg)").steps().len(), 7);
}

#[test]
fn a_step_shares_the_blocks_that_it_did_not_change() {
    let trace = trace(TWO_ROUNDS, "dce,constprop");
    let name = trace.function_names().next().unwrap();
    let [input, idle, changed] = [0, 1, 2].map(|step| trace.packed_at(step, name).unwrap());
    assert!(Arc::ptr_eq(input, idle));
    let shared: Vec<_> =
        input.blocks().iter().zip(changed.blocks()).map(|(a, b)| Arc::ptr_eq(a, b)).collect();
    assert_eq!(shared, [true, true, false]);
}

/// Runs `pipeline` in slices, which go step by step, and at once, which looks ahead.
fn assert_slices_change_nothing(ir: &str, pipeline: &Pipeline) -> usize {
    let (mut whole, mut sliced) = (trace(ir, ""), trace(ir, ""));
    pipeline.run(&mut whole);
    let mut runner = Runner::new(pipeline, &sliced);
    let slices = std::iter::from_fn(|| runner.advance(&mut sliced, 50)).count();
    assert_eq!(sliced.last(), whole.last());
    for step in 0..=whole.last() {
        let [sliced, whole] = [&sliced, &whole].map(|trace| {
            let remarks = trace.function_names().flat_map(|name| trace.remarks_at(step, name));
            (print_module(&trace.module_at(step)), Vec::from_iter(remarks.map(|(_, text)| text)))
        });
        assert_eq!(sliced, whole);
    }
    slices
}

#[test]
fn running_in_slices_gives_the_same_steps() {
    for pipeline in ["basic", "full", "mem2reg,fixpoint<2>(fixpoint<1>(cse,dce),simplifycfg),dce"] {
        let ir = random_programs::program(3, 10);
        assert!(assert_slices_change_nothing(&ir, &Pipeline::parse(pipeline).unwrap()) > 20);
    }
}

#[test]
fn a_pass_sees_what_was_declared_before_its_turn_and_nothing_later() {
    fn declare(func: &mut Function, cx: &mut PassContext) {
        let name = format!("{}.{}", &cx.module[func.name()], cx.module.functions.len());
        let name = cx.module.symbol(&name);
        cx.module.declare(Header::new(name, Type::VOID, &[]));
    }
    fn count(_: &mut Function, cx: &mut PassContext) {
        cx.missed("There are {} functions.", [Arg::Count(cx.module.functions.len() as u64)]);
    }
    let own = [Pass::new("declare", "", declare), Pass::new("count", "", count)];
    let pipeline = Pipeline::parse_with("constfold,count,declare,dce,count,declare", &own).unwrap();
    assert_slices_change_nothing(CALLS, &pipeline);
    let mut trace = trace(CALLS, "");
    pipeline.run(&mut trace);
    let one = trace.function_names().next().unwrap();
    assert_eq!(trace.remarks_at(5, one)[0].1, "There are 4 functions.");
}

#[test]
fn the_summary_counts_the_lines_of_the_diff() {
    for seed in 0..6 {
        let trace = trace(&random_programs::program(seed, 10), "basic,reg2mem,full");
        let summary = Summary::of(&trace);
        for step in 1..=trace.last() {
            for (&name, &counts) in summary.functions(step) {
                let [old, new] =
                    [step - 1, step].map(|at| trace.packed_at(at, name).map(|it| &**it));
                assert_eq!(counts, Correspondence::by_id(old, new).counts(), "{seed}, {step}");
            }
        }
    }
}

const CALLS: &str = "define internal i32 @one() {\n %r = add i32 0, 1\n ret i32 %r\n}
    define i32 @two() {\n %a = call i32 @one()\n %r = add i32 %a, 1\n ret i32 %r\n}";

#[test]
fn a_module_pass_is_one_step_after_which_settled_passes_run_again() {
    let trace = trace(CALLS, "constfold,inline,globaldce,constfold,inline");
    let wide: Vec<bool> = trace.steps().iter().map(|step| step.is_module_wide).collect();
    assert_eq!(wide, [false, false, true, true, false, false]);
    let one = trace.function_names().next().unwrap();
    assert!(trace.function_at(2, one).is_some() && trace.function_at(3, one).is_none());
    assert_eq!(print_module(&trace.module_at(5)), "define i32 @two() {\n  ret i32 2\n}\n");
}

#[test]
fn a_run_on_one_function_ends_before_a_module_pass() {
    let mut trace = trace(CALLS, "");
    let two = trace.function_names().last().unwrap();
    let pipeline = Pipeline::parse("constfold,fixpoint(dce,inline),constfold").unwrap();
    assert_eq!(Runner::new(&pipeline, &trace).only(two).advance(&mut trace, usize::MAX), None);
    let passes: Vec<&str> = trace.steps().iter().map(|step| step.pass()).collect();
    assert_eq!(passes, ["input", "constfold", "dce"]);
}

#[test]
fn the_docs_list_exactly_the_presets_and_the_passes() {
    let docs = include_str!("../../../docs/passes.md");
    let rows_under = |heading: &str| {
        let lines = docs.split_once(heading).unwrap().1.lines();
        lines.take_while(|line| line.starts_with('|')).skip(2).collect::<Vec<_>>()
    };
    let presets = PRESETS.iter().map(|row| format!("| `{}` | `{}` |", row.name, row.pipeline));
    assert_eq!(rows_under("## Presets\n\n"), presets.collect::<Vec<_>>());
    let passes = PASSES.iter().map(|pass| {
        let aliases: Vec<_> = pass.aliases().iter().map(|alias| format!(" `{alias}`")).collect();
        format!("| `{}` |{} | {} |", pass.name(), aliases.join(","), pass.summary())
    });
    assert_eq!(rows_under("## Passes\n\n"), passes.collect::<Vec<_>>());
}
