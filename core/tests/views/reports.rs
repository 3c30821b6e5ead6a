//! A step as something to send on: an excerpt, a reproducer, or a pair for Alive2.

use crate::log_views::{
    C, PARTS, WHOLE, at, changed_rows, changing, clang, edited, first, log, read,
};
use crate::programs;
use crate::tools::{attempt, normalized, pipe};
use irstep::check::{Checker, Options};
use irstep::document::{Cursor, Place};
use irstep::trace::ListingKind;
use irstep::view::{self, Side, StepView, render};
use irstep::{Trace, parse};

fn is_faulted(trace: &Trace) -> bool {
    Checker::all(trace, Options::default()).any(|checked| checked.verdict.is_bad())
}

#[test]
fn an_excerpt_keeps_the_callee_that_shows_a_fault() {
    let ir = "define internal i32 @one() {\n  ret i32 1\n}
define i32 @f() {\n  %a = call i32 @one()\n  ret i32 %a\n}\n";
    for (result, is_wrong) in [("1", false), ("2", true)] {
        let after = ir.replace("ret i32 %a", &format!("ret i32 {result}"));
        let trace = read(&format!("{ir}; *** IR Dump After 01-fold ***\n{after}"));
        let excerpt = view::excerpt(&trace, at(&trace, "f", 1)).unwrap();
        let small = read(&excerpt.log);
        assert_eq!((excerpt.step.find(&small), is_faulted(&small)), (Some(1), is_wrong));
    }
}

/// Gives the size of the excerpt.
pub fn assert_shows_the_same(trace: &Trace, cursor: Cursor) -> usize {
    let excerpt = view::excerpt(trace, cursor).unwrap();
    let small = read(&excerpt.log);
    let place =
        Place { step: Some(excerpt.step.clone()), from: excerpt.from, ..cursor.place(trace) };
    let (theirs, own) =
        (render::step(&small, Cursor::find(&place, &small)), render::step(trace, cursor));
    let context = format!("step {}:\n{}", cursor.step, excerpt.log);
    assert_eq!(theirs.place.step, Some(excerpt.step), "{context}");
    let side = |view: &StepView, other: Side| -> Vec<String> {
        let rows = view.rows.iter().filter(|row| row.side != other);
        rows.map(|row| row.text.replace(|c: char| c.is_ascii_digit(), "")).collect()
    };
    for other in [Side::Before, Side::After] {
        assert_eq!(side(&theirs, other), side(&own, other), "{context}");
    }
    if trace.steps()[0].dump.is_some() {
        assert_eq!(
            theirs.counts,
            own.counts,
            "{:#?} {:#?} {context}",
            changed_rows(&theirs),
            changed_rows(&own)
        );
    }
    let said = |view: &StepView| -> Vec<_> {
        view.remarks.iter().map(|it| (it.kind, it.text.clone())).collect()
    };
    assert_eq!(said(&theirs), said(&own), "{context}");
    irstep::Document::new(excerpt.log, String::new()).to_link().unwrap().len()
}

#[test]
fn an_excerpt_shows_the_same_step_in_a_few_kilobytes() {
    let remarks = "-Rpass=.* -Rpass-missed=.*";
    for flags in [&format!("-g {remarks} {WHOLE}"), PARTS, "-g -emit-llvm -mllvm -print-changed"] {
        let trace = clang(flags);
        for function in ["sum", "sq"] {
            for cursor in changing(&trace, function) {
                let size = assert_shows_the_same(&trace, cursor);
                assert!(size < 6 << 10, "{size}");
            }
        }
    }
    let trace = programs::trace(crate::SUM, "basic");
    let cursor = Cursor::find(&Place::default(), &trace);
    for step in 0..=trace.last() {
        assert_shows_the_same(&trace, Cursor { step, ..cursor });
    }
    assert_shows_the_same(&trace, Cursor { step: trace.last(), from: Some(0), ..cursor });
}

fn fenced<'a>(markdown: &'a str, language: &str) -> &'a str {
    markdown.split_once(&format!("```{language}\n")).unwrap().1.split_once("\n```").unwrap().0
}

/// The order of a new phi's entries follows LLVM's use lists, which no dump has.
fn with_sorted_entries(line: &str) -> String {
    let Some((start, entries)) = line.split_once('[').filter(|_| line.contains(" = phi ")) else {
        return line.to_owned();
    };
    let mut entries: Vec<_> = entries.split(", [").collect();
    entries.sort_unstable();
    format!("{start}{entries:?}")
}

/// The function's body as LLVM prints it, without names and the numbers of groups and metadata.
fn body(ir: &str, function: &str) -> Vec<String> {
    let unnamed = pipe("opt-22 -S -passes=strip", &ir.replace("define internal", "define"));
    let ir = normalized(unnamed.as_bytes()).unwrap();
    let is_header =
        |line: &str| line.starts_with("define") && line.contains(&format!("@{function}("));
    let lines =
        ir.lines().skip_while(|line| !is_header(line)).skip(1).take_while(|&line| line != "}");
    lines
        .map(|line| line.split(['#', '!']).next().unwrap().trim_end_matches([' ', ',']))
        .map(with_sorted_entries)
        .collect()
}

#[test]
fn a_reproducer_reproduces_its_step() {
    let trace = clang(&format!("-fno-discard-value-names {WHOLE}"));
    for pass in
        ["SROAPass", "InstCombinePass", "InlinerPass", "LoopRotatePass", "IndVarSimplifyPass"]
    {
        let cursor = first(&trace, "sum", pass);
        let report = view::reproducer(&trace, cursor, "http://127.0.0.1/#a").unwrap();
        assert!(report.contains("clang version 22") && report.contains("(<http://127.0.0.1/#a>)"));
        assert!(report.contains("target triple") && !report.contains("Warning"), "{report}");
        let command = fenced(&report, "sh").replace("opt ", "opt-22 ").replace('\'', "");
        let result = pipe(&command.replace("before.ll", "-"), fenced(&report, "llvm"));
        let expected = irstep::print_module(&trace.module_at(cursor.step));
        assert_eq!(body(&result, "sum"), body(&expected, "sum"), "{pass}");
    }
}

#[test]
fn a_reproducer_says_what_it_lacks_and_keeps_text_as_text() {
    let trace = clang(PARTS);
    let report = view::reproducer(&trace, first(&trace, "grid", "LICMPass"), "").unwrap();
    assert!(report.contains("This step is partial") && report.contains("lacks attributes"));
    normalized(fenced(&report, "llvm").as_bytes()).unwrap();

    let trace =
        programs::trace("define i32 @\"````\"() {\n  %a = add i32 1, 2\n  ret i32 %a\n}", "sccp");
    let report = view::reproducer(&trace, at(&trace, "````", trace.last()), "").unwrap();
    assert!(
        report.contains("\n`````llvm\n") && report.contains("irstep opt -p 'constprop' before.ll"),
        "{report}"
    );
}

#[test]
fn the_table_of_passes_is_that_of_llvm() {
    let listed = pipe("opt-22 --print-passes", "");
    let ir = pipe("clang-22 -O1 -S -emit-llvm -o - -x c -", C);
    for line in include_str!("../../src/view/report/llvm-passes.txt").lines() {
        let [class, name, manager] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert!(listed.lines().any(|line| line.trim().split('<').next() == Some(name)), "{name}");
        let command =
            format!("opt-22 -disable-output -debug-pass-manager -passes={manager}({name})");
        let said = String::from_utf8(attempt(&command, ir.as_bytes()).stderr).unwrap();
        assert!(said.contains(&format!("Running pass: {class} on ")), "{line}: {said}");
    }
}

#[test]
fn a_pair_is_accepted_by_llvm_and_by_us() {
    for flags in [&format!("-g {WHOLE}"), PARTS] {
        let trace = clang(flags);
        for cursor in changing(&trace, "sum") {
            let listing = trace.steps()[cursor.step].listings.values().next();
            let Ok(pair) = view::alive_pair(&trace, cursor) else {
                let is_new = trace.packed_at(cursor.before(), cursor.function.unwrap()).is_none();
                assert!(
                    is_new || listing.is_some_and(|it| it.kind == ListingKind::Fragment),
                    "{cursor:?}"
                );
                continue;
            };
            let judged = attempt("opt-22 -disable-output", pair.as_bytes());
            assert_eq!(String::from_utf8_lossy(&judged.stderr), "", "{pair}");
            assert!(irstep::import::append_pair(&mut Trace::new(parse(&pair).module.unwrap())));
        }
    }
    let trace = edited("{ nounwind }", "{ cold }");
    let pair = view::alive_pair(&trace, at(&trace, "f", 1)).unwrap();
    let printed = pipe("opt-22 -S", &pair);
    assert!(
        printed.contains("Attrs: nounwind\ndefine i32 @src")
            && printed.contains("Attrs: cold\ndefine i32 @tgt")
    );
}

const RUST: &str =
    "#[no_mangle] pub fn pick(a: &[u32], n: usize) -> u32 { (0..n).fold(a[2], |s, i| s ^ a[i]) }";
const CPP: &str = "struct S { int v; ~S(); }; int use(S &);
template <class T> T twice(T x) { return x + x; }
int run(int n) { S s{n}; for (int i = 0; i < n; i++) s.v += twice(use(s)); return s.v; }";

#[test]
fn steps_of_rust_and_cpp_can_be_sent_on() {
    let rustc = "rustc -O --crate-type=lib --emit=llvm-ir=- -Ccodegen-units=1 -Cdebuginfo=1 -Cllvm-args=-print-changed -Cllvm-args=-print-module-scope -";
    let cpp = format!("clang-22 -O2 -g -S -o - {WHOLE} -x c++ -");
    let old = "clang-14 -O2 -S -o - -emit-llvm -mllvm -print-changed -x c++ -";
    for (command, source, function) in
        [(rustc, RUST, "pick"), (&cpp, CPP, "_Z3runi"), (old, CPP, "_Z3runi")]
    {
        let trace = log(command, source);
        for cursor in changing(&trace, function).into_iter().step_by(2) {
            let size = assert_shows_the_same(&trace, cursor);
            assert!(size < 12 << 10, "{size}");
            let report = view::reproducer(&trace, cursor, "").unwrap();
            normalized(fenced(&report, "llvm").as_bytes()).expect(&report);
            if trace.steps()[cursor.step].listings.is_empty() {
                let pair = view::alive_pair(&trace, cursor).unwrap();
                normalized(pair.as_bytes()).expect(&pair);
            }
        }
    }
}
