//! Dumps as steps: each has its own numbers, which are never a change.

use crate::tools::{attempt, normalized};
use irstep::diff::{LineCounts, Summary};
use irstep::document::FrozenSteps;
use irstep::import::{DumpScope, append_module, append_patch, read_dump};
use irstep::ir::Symbol;
use irstep::pipeline::Pipeline;
use irstep::text::{Numbering, Printer, print_module};
use irstep::trace::{Step, Trace};

const MODULE: &str = r#"
%pair = type { i32, i32 }
@g = global i32 0, !note !1
define i32 @f(ptr %0) #0 {
  %2 = getelementptr %pair, ptr %0, i64 0, i32 1
  %3 = load i32, ptr %2, !range !0
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  call void @other() #1
  ret i32 %3
}
define void @other() #1 {
  ret void
}
declare void @llvm.experimental.noalias.scope.decl(metadata)
attributes #0 = { nounwind "frame-pointer"="all" }
attributes #1 = { cold }
!0 = !{i32 0, i32 10}
!1 = !{}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
"#;

/// `text` with `#0` and `#1`, and `!0` and `!1`, exchanged.
fn exchanged(text: &str) -> String {
    let exchange = |text: String, (a, b)| text.replace(a, "?").replace(b, a).replace('?', b);
    [("#0", "#1"), ("!0", "!1")].into_iter().fold(text.to_owned(), exchange)
}

/// `@f` of [`MODULE`], as a pass on it alone would dump it.
fn lone() -> String {
    let function = &MODULE[MODULE.find("define").unwrap()..MODULE.find("define void").unwrap()];
    format!("; Function Attrs: nounwind\n{}", exchanged(function))
}

fn add(trace: &mut Trace, text: &str, scope: DumpScope) {
    let mut step = Step::new("dump");
    read_dump(trace, &mut step, text, scope).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
    trace.push(step);
}

fn dumps(texts: &[(&str, DumpScope)]) -> Trace {
    let mut trace = Trace::without_steps();
    texts.iter().for_each(|&(text, scope)| add(&mut trace, text, scope));
    trace
}

fn f(trace: &Trace) -> Symbol {
    trace.pool().find_symbol("f").unwrap()
}

fn counts(trace: &Trace, step: usize) -> (u32, u32) {
    let LineCounts { added, removed } = Summary::of(trace).total(step);
    (added, removed)
}

fn exported(trace: &Trace) -> String {
    let text = print_module(&trace.module_at(trace.last()));
    normalized(text.as_bytes()).unwrap_or_else(|complaint| panic!("{complaint}\n{text}"));
    text
}

fn shown(trace: &Trace, step: usize) -> String {
    let (module, function) = (trace.module_at(step), trace.function_at(step, f(trace)).unwrap());
    Printer::new(&module).function(&function, Numbering::Kept).text()
}

#[test]
fn renumbering_is_silent_and_the_state_is_the_dumps_own() {
    let later = exchanged(MODULE);
    let trace = dumps(&[(MODULE, DumpScope::Module), (&later, DumpScope::Module)]);
    assert!(!trace.steps()[1].has_changes());
    assert_eq!(trace.changing_steps(f(&trace)), [0]);
    assert_eq!(exported(&trace), print_module(&irstep::text::parse(&later).module.unwrap()));
}

#[test]
fn the_content_behind_a_number_is_compared() {
    for (old, new, is_metadata) in [
        ("i32 10", "i32 11", true),
        (", !range !0", "", true),
        ("!{!4}", "!{!4, !\"domain\"}", true),
        ("\"all\"", "\"none\"", false),
    ] {
        let later = exchanged(&MODULE.replace(old, new));
        let trace = dumps(&[(MODULE, DumpScope::Module), (&later, DumpScope::Module)]);
        assert_eq!(counts(&trace, 1), (1, 1), "{old}");
        assert_eq!(trace.steps()[1].metadata_only == [f(&trace)], is_metadata, "{old}");
    }
}

#[test]
fn a_lone_function_never_borrows_the_numbers_of_another_dump() {
    let mut trace = dumps(&[(MODULE, DumpScope::Module), (&lone(), DumpScope::Functions)]);
    assert!(!trace.steps()[1].has_changes());
    assert!(shown(&trace, 1).contains("!range !1") && shown(&trace, 1).contains(") #1 {"));
    let text = exported(&trace);
    assert!(text.contains("@f(ptr %0) nounwind {") && !text.contains("!range"), "{text}");

    let edited = shown(&trace, 1).replace("i32 %3", "i32 7");
    append_patch(&mut trace, "edit", &edited);
    assert_eq!(counts(&trace, 2), (1, 1));
    assert_eq!(exported(&trace), text.replace("i32 %3", "i32 7"));
}

#[test]
fn the_comment_stands_for_the_group() {
    let more = lone().replace("nounwind", "nofree nounwind");
    let trace = dumps(&[(MODULE, DumpScope::Module), (&more, DumpScope::Functions)]);
    assert_eq!(counts(&trace, 1), (1, 1));
}

#[test]
fn the_definition_of_what_was_inferred_is_no_change() {
    let other = "; Function Attrs: cold\ndefine void @other() #0 {\n  ret void\n}";
    let mut trace = dumps(&[(&lone(), DumpScope::Functions), (other, DumpScope::Functions)]);
    assert!(exported(&trace).contains("a stand-in"));
    add(&mut trace, MODULE, DumpScope::Module);
    assert!(trace.steps()[2].changes.is_empty());
}

#[test]
fn a_stand_in_grows_with_the_fields_that_dumps_pick() {
    let pick = |name: &str, indices: &str| {
        format!(
            "define ptr @{name}(ptr %p) {{\n %q = getelementptr %s, ptr %p, i64 0, {indices}\n ret ptr %q\n}}"
        )
    };
    let texts = [pick("a", "i32 1, i32 2"), pick("b", "i32 4"), pick("c", "i32 0")];
    let trace = dumps(&texts.each_ref().map(|text| (&text[..], DumpScope::Functions)));
    assert!(!trace.has_errors(2));
    assert!(exported(&trace).contains("{ i64, [1 x i64], i64, i64, i64 }"));
}

#[test]
fn an_excerpt_with_other_numbers_leaves_the_rest_undefined() {
    let excerpt = "define void @other() #0 {\n ret void\n}\nattributes #0 = { cold }";
    let trace = dumps(&[(MODULE, DumpScope::Module), (excerpt, DumpScope::Excerpt)]);
    assert!(trace.steps()[1].changes.is_empty());
    let text = exported(&trace);
    assert!(text.contains("@f(ptr %0) nounwind \"frame") && text.contains("@other() #0"), "{text}");
}

#[test]
fn a_dump_that_does_not_parse_costs_the_trace_nothing() {
    let mut trace = dumps(&[(MODULE, DumpScope::Module)]);
    let before = exported(&trace);
    for scope in [DumpScope::Module, DumpScope::Excerpt, DumpScope::Functions] {
        let broken = lone().replace("ret i32 %3", "ret i32 <badref>");
        let error = read_dump(&mut trace, &mut Step::new("dump"), &broken, scope).unwrap_err();
        assert_eq!(error.cause, irstep::text::Cause::DetachedValue);
        assert!(error.diagnostic.message.contains("`<badref>`"), "{error:?}");
        assert_eq!(exported(&trace), before);
    }
}

#[test]
fn a_dropped_parameter_changes_only_the_header() {
    let before = "define i32 @f(i32 %0, i32 %1) {\n %3 = add i32 %1, 1\n ret i32 %3\n}";
    let after = "define i32 @f(i32 %0) {\n %2 = add i32 %0, 1\n ret i32 %2\n}";
    let trace = dumps(&[(before, DumpScope::Functions), (after, DumpScope::Functions)]);
    assert_eq!(counts(&trace, 1), (1, 1));
}

#[test]
fn a_block_whose_address_is_taken_may_change_its_number() {
    let text = |dead: &str, block: u32| {
        format!(
            "@t = global ptr blockaddress(@f, %{block})
            define void @f(ptr %0) {{ {dead}
              indirectbr ptr %0, [label %{block}]
            {block}:
              ret void
            }}"
        )
    };
    let (before, after) = (text("%2 = alloca i8", 3), text("", 2));
    for scope in [DumpScope::Module, DumpScope::Functions] {
        let start = if scope == DumpScope::Module { 0 } else { after.find("define").unwrap() };
        let trace = dumps(&[(&before, DumpScope::Module), (&after[start..], scope)]);
        assert_eq!(counts(&trace, 1), (0, 1));
        assert!(exported(&trace).contains("blockaddress(@f, %2)"));
    }
}

#[test]
fn slots_are_told_apart_by_their_users() {
    let before = "define void @f() {
        %1 = alloca i64
        %2 = alloca i64
        store i64 1, ptr %1
        call void @keep(ptr %2)
        ret void
    }";
    let after = "define void @f() {\n %1 = alloca i64\n call void @keep(ptr %1)\n ret void\n}";
    let trace = dumps(&[(before, DumpScope::Functions), (after, DumpScope::Functions)]);
    assert_eq!(counts(&trace, 1), (0, 2));
}

#[test]
fn loose_numbers_stay_loose_in_a_frozen_link() {
    let log = || {
        let mut trace = dumps(&[(MODULE, DumpScope::Module)]);
        let mut step = Step::new("dump");
        step.dump = Some(Default::default());
        read_dump(&mut trace, &mut step, &lone(), DumpScope::Functions).unwrap();
        trace.push(step);
        trace
    };
    let (mut trace, mut thawed) = (log(), log());
    let edited = shown(&trace, 1).replace("i32 1\n", "i32 0\n");
    append_patch(&mut trace, "edit", &edited);
    FrozenSteps::of(&trace, "").thaw(&mut thawed).unwrap();
    assert_eq!((thawed.last(), counts(&thawed, 2)), (2, (1, 1)));
    assert_eq!((shown(&thawed, 2), exported(&thawed)), (edited, exported(&trace)));
}

#[test]
fn a_second_file_with_other_numbers_thaws_to_the_same_diff() {
    let input = || crate::programs::trace(MODULE, "");
    let mut trace = input();
    append_module(&mut trace, "renumbered", &exchanged(MODULE));
    append_module(&mut trace, "changed", &MODULE.replace("i32 10", "i32 11"));
    let mut thawed = input();
    FrozenSteps::of(&trace, "").thaw(&mut thawed).unwrap();
    for trace in [&trace, &thawed] {
        assert!(!trace.steps()[1].has_changes());
        assert_eq!(counts(trace, 2), (1, 1));
        assert_eq!(trace.steps()[2].metadata_only, [f(trace)]);
    }
    assert_eq!(exported(&thawed), exported(&trace));
}

const PROGRAM: &str = "
struct P { int x, y; };
int g[100], ext(int);
static int square(int unused, int *x) { return *x * *x; }
int sum(struct P *p, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) s += square(n, &p[i].x) + g[i] + ext(p[i].y);
  return s;
}";

/// The whole dumps of a `-print-changed=quiet` log.
fn bodies(log: &str) -> Vec<(&str, DumpScope)> {
    let bodies = log.split("*** IR ").filter_map(|dump| Some(dump.split_once('\n')?.1));
    let scope = |body: &str| {
        if body.contains("; ModuleID") { DumpScope::Module } else { DumpScope::Functions }
    };
    bodies.filter(|body| body.contains("define ")).map(|body| (body, scope(body))).collect()
}

#[test]
fn real_dumps_are_valid_and_our_passes_go_on_from_them() {
    for (clang, more) in
        [("clang-14", ""), ("clang-22", ""), ("clang-22", " -mllvm -print-module-scope")]
    {
        let flags = "-O2 -g -S -emit-llvm -o - -x c - -mllvm -print-changed=quiet";
        let run = attempt(&format!("{clang} {flags}{more}"), PROGRAM.as_bytes());
        let log = String::from_utf8(run.stderr).unwrap();
        let bodies = bodies(&log);
        assert!(bodies.len() > 10, "{log}");
        for count in [5, bodies.len()] {
            let mut trace = dumps(&bodies[..count]);
            assert!((0..count).all(|step| !trace.has_errors(step)), "{clang}{more}");
            let text = exported(&trace);
            if !more.is_empty() {
                let dump = bodies[count - 1].0;
                assert_eq!(normalized(text.as_bytes()), normalized(dump.as_bytes()));
            }
            Pipeline::parse("inline,mem2reg,dce").unwrap().run(&mut trace);
            assert!(!trace.has_errors(trace.last()));
            exported(&trace);
        }
    }
}
