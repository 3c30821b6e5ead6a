//! What is shown, searched and sent on of a compiler's log.

use crate::tools::{attempt, normalized, pipe};
use irstep::check::{Checker, Options};
use irstep::document::{Cursor, Hidden, Place, find_function};
use irstep::import::log::{Indexer, Part, Reader};
use irstep::trace::ListingKind;
use irstep::view::{self, Anchor, Change, LineCounts, Row, Side, StepView, Token, show};
use irstep::{Pipeline, Trace, parse};

const C: &str = "struct P { int x, y; };
int g[100];
static int sq(int x) { return x * x; }
int ext(int);
int sum(struct P *p, int n) { int s = 0; for (int i = 0; i < n; i++) s += sq(p[i].x) + g[i]; return s; }
void grid(int *a, int n, int k) {
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[j] = ext(a[i] + k * k);
}
";

const WHOLE: &str = "-emit-llvm -mllvm -print-changed -mllvm -print-module-scope";
const PARTS: &str = "-emit-llvm -mllvm -print-after-all";

fn log(command: &str, source: &str) -> Trace {
    let output = attempt(command, source.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    read(&String::from_utf8(output.stderr).unwrap())
}

fn clang(flags: &str) -> Trace {
    log(&format!("clang-22 -O2 -fno-unroll-loops -fno-vectorize -S -o - {flags} -x c -"), C)
}

fn read(text: &str) -> Trace {
    let log = Indexer::default().advance(text, usize::MAX).unwrap().unwrap();
    let (mut reader, mut trace) = Reader::new(log.into(), text, Part::All).unwrap();
    reader.advance(text, &mut trace, usize::MAX);
    assert_eq!(reader.warnings, [], "{text}");
    trace
}

fn ours(ir: &str, passes: &str) -> Trace {
    let mut trace = Trace::new(parse(ir).module.unwrap());
    Pipeline::parse(passes).unwrap().run(&mut trace);
    trace
}

fn at(trace: &Trace, function: &str, step: usize) -> Cursor {
    Cursor { function: Some(find_function(trace, function).unwrap()), step, from: None }
}

fn outline(trace: &Trace, function: &str) -> view::Outline {
    show::outline(trace, &irstep::diff::Summary::of(trace), at(trace, function, 0).function)
}

/// The steps that the list shows as changing the function.
fn changing(trace: &Trace, function: &str) -> Vec<Cursor> {
    let steps = outline(trace, function).steps.into_iter().enumerate();
    steps.filter(|(_, entry)| entry.changed).map(|(step, _)| at(trace, function, step)).collect()
}

fn first(trace: &Trace, function: &str, pass: &str) -> Cursor {
    let is_it = |cursor: &Cursor| trace.steps()[cursor.step].pass() == pass;
    changing(trace, function).into_iter().find(is_it).expect(pass)
}

fn changed_rows(view: &StepView) -> Vec<String> {
    let rows = view.rows.iter().filter(|row| row.side != Side::Both);
    rows.map(|row| format!("{} {}", row.sign(), row.text.trim())).collect()
}

fn marked(view: &StepView) -> Vec<&str> {
    let spans = view.rows.iter().flat_map(Row::spans);
    spans.filter(|span| span.marked && span.token != Token::Plain).map(|span| span.text).collect()
}

#[test]
fn a_fragment_is_compared_with_what_was_known_of_its_blocks() {
    for names in ["-fdiscard-value-names", "-fno-discard-value-names"] {
        let trace = clang(&format!("{names} {PARTS}"));
        let hoist = first(&trace, "grid", "LICMPass");
        let view = show::step(&trace, hoist);
        let rows = changed_rows(&view);
        assert!(rows.len() >= 2 && rows.len() <= 6, "{rows:#?}");
        assert_eq!(rows.iter().filter(|row| row.contains("= mul nsw")).count(), 2, "{rows:#?}");
        assert!(view.caveat.unwrap().contains("-print-module-scope"));
        assert!(view.graph.blocks.len() > 3);
        assert!(view.graph.blocks.iter().all(|block| block.change == Change::Same));
        let entry = &outline(&trace, "grid").steps[hoist.step];
        assert_eq!((&*entry.label, entry.function), ("partial", view.counts));

        for cursor in changing(&trace, "grid") {
            let rows = changed_rows(&show::step(&trace, cursor));
            let is_idle =
                |pair: &[String]| pair[0][1..] == pair[1][1..] && pair[0].contains("getelementptr");
            assert!(
                trace.steps()[cursor.step].listings.is_empty() || !rows.windows(2).any(is_idle),
                "{rows:#?}"
            );
        }

        let is_whole = |cursor: &Cursor| {
            cursor.step > hoist.step && trace.steps()[cursor.step].listings.is_empty()
        };
        let next = changing(&trace, "grid").into_iter().find(is_whole).unwrap();
        assert!(show::step(&trace, next).caveat.unwrap().contains("spans steps"));
        let elsewhere = &outline(&trace, "sum").steps[hoist.step];
        assert_eq!((elsewhere.is_elsewhere, &*elsewhere.unit), (true, "grid"));
    }
}

#[test]
fn machine_ir_is_compared_as_text() {
    let trace = clang("-mllvm -print-after-all");
    let entries = outline(&trace, "sum").steps;
    let mut machine = changing(&trace, "sum");
    machine.retain(|cursor| entries[cursor.step].label == "machine");
    assert_eq!(show::step(&trace, machine[0]).counts, LineCounts::default());
    assert!(machine.len() > 5);
    for &cursor in &machine[1..] {
        let view = show::step(&trace, cursor);
        assert!(view.graph.blocks.is_empty() && !changed_rows(&view).is_empty());
        assert_eq!(view.counts, entries[cursor.step].function);
        assert_shows_the_same(&trace, cursor);
    }
    let end = show::step(&trace, at(&trace, "sum", trace.last()));
    assert!(end.rows[0].text.starts_with("# Machine code for function sum"));
    assert_eq!(end.counts, LineCounts::default());
}

const PAIR: &str = "define i32 @f(ptr %p) #0 {
  %a = load i32, ptr %p, align 4, !range !0, !dbg !1
  %b = add i32 %a, 1, !dbg !1
  %c = call i32 @g(i32 %b), !dbg !1
  ret i32 %c
}
declare i32 @g(i32)
attributes #0 = { nounwind }
!0 = !{i32 0, i32 9}
!1 = !DILocation(line: 1, scope: !2)
!2 = distinct !DISubprogram(name: \"f\")
";

fn edited(from: &str, to: &str) -> Trace {
    read(&format!("{PAIR}; *** IR Dump After a `pass` ***\n{}", PAIR.replace(from, to)))
}

#[test]
fn each_switch_hides_its_own_kind() {
    let none = Hidden::default();
    let switches = [
        Hidden { debug_info: true, ..none },
        Hidden { metadata: true, ..none },
        Hidden { attributes: true, ..none },
    ];
    for (kind, from, to) in [
        (0, "line: 1", "line: 2"),
        (0, "  ret", "  #dbg_value(i32 %c, !2, !DIExpression(), !1)\n  ret"),
        (1, "!range !0, ", ""),
        (1, "i32 9", "i32 8"),
        (2, "{ nounwind }", "{ cold }"),
        (
            2,
            "call i32 @g(i32 %b)",
            "call range(i32 0, 2) i32 @g(i32 noundef %b) nounwind \"a\"=\"b\"",
        ),
        (2, "(ptr %p)", "(ptr align 4 dereferenceable(4) %p)"),
        (3, "align 4", "align 8"),
    ] {
        let trace = edited(from, to);
        for (index, &hidden) in switches.iter().enumerate() {
            let view = show::step_without(&trace, at(&trace, "f", 1), hidden);
            assert_eq!(view.counts == LineCounts::default(), index == kind, "{to} {hidden:?}");
            assert_eq!(changed_rows(&view).is_empty(), index == kind);
            assert_eq!(view.caveat.unwrap_or_default().contains("hidden"), index == kind);
            assert!(index != kind || view.graph.blocks[0].change == Change::Same);
        }
    }
    let trace = edited("i32 9", "i32 8");
    assert_eq!(outline(&trace, "f").steps[1].label, "metadata");
    let all = Hidden { debug_info: true, metadata: true, attributes: true };
    let rows = show::step_without(&trace, at(&trace, "f", 1), all).rows;
    assert_eq!(
        (&*rows[0].text, &*rows[2].text),
        ("define i32 @f(ptr %p) {", "  %a = load i32, ptr %p, align 4")
    );
}

#[test]
fn a_new_number_is_not_marked() {
    let after = PAIR.replace("!1", "!7").replace("add", "add nsw");
    let trace = read(&format!("{PAIR}; *** IR Dump After p ***\n{after}"));
    assert_eq!(marked(&show::step(&trace, at(&trace, "f", 1))), ["nsw"]);
    let trace = edited("i32 9", "i32 8");
    assert_eq!(marked(&show::step(&trace, at(&trace, "f", 1))), ["!0", "!0"]);
}

#[test]
fn names_are_demangled_for_display_and_search() {
    let ir = "define void @_Z1fiPKc(i32 %a) {
  br i1 false, label %dead, label %live
dead:
  call void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE()
  br label %live
live:
  %x = add i32 1, 2
  call void @_RNvCs1234_7mycrate3foo(i32 %x)
  call void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE()
  ret void
}";
    let trace = ours(ir, "sccp,simplifycfg");
    let cursor = at(&trace, "_Z1fiPKc", 1);
    let view = show::step(&trace, Cursor { step: trace.last(), from: Some(0), ..cursor });
    assert_eq!(view.rows[0].text, "define void @\"f(int, char const*)\"(i32 %a) {");
    assert!(changed_rows(&view).contains(&"+ call void @\"mycrate::foo\"(i32 3)".to_owned()));
    assert!(marked(&view).ends_with(&["%x", "3"]), "{:?}", marked(&view));
    let mut lines = view.graph.blocks.iter().flat_map(|block| &block.lines);
    assert!(lines.any(|line| line.text == "call @\"core::panicking::panic_bounds_check\"()"));
    assert_eq!(
        outline(&trace, "_Z1fiPKc").functions[0].readable.as_deref(),
        Some("f(int, char const*)")
    );
    for text in ["PANIC_bounds_check", "panicking::panic", "9panicking18"] {
        let counts = view::count_matches(&trace, cursor.function.unwrap(), text);
        assert_eq!((counts.len(), counts[0], counts[trace.last()]), (trace.last() + 1, 2, 1));
    }
    assert!(view::reproducer(&trace, cursor, "").unwrap().contains("@_RNvCs1234_7mycrate3foo("));
}

#[test]
fn an_origin_is_told_only_where_the_dump_defines_it() {
    let origin = |flags: &str| {
        let trace = clang(&format!("-g {flags}"));
        let cursor = at(&trace, "sum", trace.last());
        let rows = show::step(&trace, cursor).rows;
        assert!(view::origin(&trace, cursor, Anchor::Header).is_empty());
        view::origin(
            &trace,
            cursor,
            rows.iter().find(|row| row.text.contains("= mul")).unwrap().anchor,
        )
    };
    assert_eq!(origin(WHOLE), ["<stdin>:3:33 in sq", "<stdin>:5:75 in sum"]);
    assert!(
        origin("-emit-llvm -mllvm -print-changed -mllvm -filter-passes=instcombine,inline")
            .is_empty()
    );
}

fn is_faulted(trace: &Trace) -> bool {
    let mut checker = Checker::new(trace, Options::default());
    std::iter::from_fn(|| checker.advance(trace)).any(|checked| checked.verdict.is_bad())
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
fn assert_shows_the_same(trace: &Trace, cursor: Cursor) -> usize {
    let excerpt = view::excerpt(trace, cursor).unwrap();
    let small = read(&excerpt.log);
    let place =
        Place { step: Some(excerpt.step.clone()), from: excerpt.from, ..cursor.place(trace) };
    let (theirs, own) =
        (show::step(&small, Cursor::find(&place, &small)), show::step(trace, cursor));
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
    let trace = ours(crate::SUM, "basic");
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

    let trace = ours("define i32 @\"````\"() {\n  %a = add i32 1, 2\n  ret i32 %a\n}", "sccp");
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
