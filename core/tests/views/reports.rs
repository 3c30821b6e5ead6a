//! A step as something to send on: a reproducer, or a pair for Alive2.

use crate::log_views::{C, PARTS, WHOLE, at, changing, clang, edited, first, log, read};
use crate::programs;
use crate::step_links::{DOCUMENTED, assert_shows_the_same};
use crate::tools::{attempt, normalized, pipe};
use irstep::check::{Checker, Options};
use irstep::document::Cursor;
use irstep::trace::{ListingKind, Unit};
use irstep::view;
use irstep::{Trace, parse};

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
fn a_reproducer_of_an_inliner_has_the_callees_and_their_other_uses() {
    let mix = include_str!("fixtures/large-callee.c");
    // With a second caller, `mix` is too large to inline, and only `one` is inlined.
    let shared = format!(
        "{mix} static unsigned one(unsigned x) {{ return x * 3; }}
        static unsigned inner(unsigned x) {{ return mix(x) + one(x); }}
        unsigned outer(unsigned x) {{ return inner(x) ^ one(x); }}"
    );
    let mut count = 0;
    for (source, functions) in [(mix, &["api"][..]), (&shared, &["inner", "outer"])] {
        let trace = log(DOCUMENTED, source);
        for function in functions {
            let cursor = first(&trace, function, "InlinerPass");
            let report = view::reproducer(&trace, cursor, "").unwrap();
            let command = fenced(&report, "sh").replace("opt ", "opt-22 ").replace('\'', "");
            let result = pipe(&command.replace("before.ll", "-"), fenced(&report, "llvm"));
            let expected = irstep::print_module(&trace.module_at(cursor.step));
            assert_eq!(body(&result, function), body(&expected, function), "{report}");
            count += body(&result, function).len();
        }
    }
    assert!(count > 100);
}

#[test]
fn a_pair_has_the_verdict_of_its_step_or_is_refused() {
    let pair = |trace: &Trace, function: &str, step: usize| {
        let text = view::alive_pair(trace, at(trace, function, step), &Default::default())?;
        let mut pair = Trace::new(parse(&text).module.unwrap());
        assert!(irstep::import::append_pair(&mut pair));
        Ok::<_, String>(Checker::all(&pair, Options::default()).any(|it| it.verdict.is_bad()))
    };
    let trace = log(DOCUMENTED, include_str!("fixtures/large-callee.c"));
    assert_eq!(pair(&trace, "api", first(&trace, "api", "InlinerPass").step), Ok(false));

    let trace = read(include_str!("fixtures/changed-global.log"));
    assert!(pair(&trace, "get", 1).unwrap_err().contains("`@k`"));

    let ir = "define internal i32 @f(i32 %x) {\n  ret i32 %x\n}
define i32 @g() {\n  %a = call i32 @f(i32 1)\n  ret i32 %a\n}\n";
    let step = |result: &str| {
        let after = ir.replace("ret i32 %x", &format!("ret i32 {result}"));
        read(&format!("{ir}; *** IR Dump After IPSCCPPass on [module] ***\n{after}"))
    };
    assert!(pair(&step("1"), "f", 1).unwrap_err().contains("callers"));
    assert_eq!(pair(&step("2"), "f", 1), Ok(true));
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

/// Only a pass over the whole module may be more than a pair can express.
fn expressible_pair(trace: &Trace, cursor: Cursor) -> Option<String> {
    let step = &trace.steps()[cursor.step];
    let is_on_module = step.dump.as_ref().is_some_and(|dump| dump.unit == Unit::Module);
    let check = |reason: &String| {
        assert!(is_on_module && reason.contains("cannot express"), "{}: {reason}", step.pass())
    };
    view::alive_pair(trace, cursor, &Default::default()).inspect_err(check).ok()
}

#[test]
fn a_pair_is_accepted_by_llvm_and_by_us() {
    for flags in [&format!("-g {WHOLE}"), PARTS] {
        let trace = clang(flags);
        for cursor in changing(&trace, "sum") {
            let listing = trace.steps()[cursor.step].listings.values().next();
            let is_new = trace.packed_at(cursor.before(), cursor.function.unwrap()).is_none();
            if is_new || listing.is_some_and(|it| it.kind == ListingKind::Fragment) {
                view::alive_pair(&trace, cursor, &Default::default()).unwrap_err();
                continue;
            }
            let Some(pair) = expressible_pair(&trace, cursor) else { continue };
            let judged = attempt("opt-22 -disable-output", pair.as_bytes());
            assert_eq!(String::from_utf8_lossy(&judged.stderr), "", "{pair}");
            assert!(irstep::import::append_pair(&mut Trace::new(parse(&pair).module.unwrap())));
        }
    }
    let trace = edited("{ nounwind }", "{ cold }");
    let pair = view::alive_pair(&trace, at(&trace, "f", 1), &Default::default()).unwrap();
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
            if trace.steps()[cursor.step].listings.is_empty()
                && let Some(pair) = expressible_pair(&trace, cursor)
            {
                normalized(pair.as_bytes()).expect(&pair);
            }
        }
    }
}
