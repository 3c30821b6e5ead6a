//! Steps at which a trace lacks a function's code: what it has instead, and what cannot be run.

use crate::logs::load;
use irstep::check::{Checker, Options, Verdict};
use irstep::exec::obstacle;
use irstep::import::append_patch;
use irstep::trace::{Presence, Trace};

const F: &str = "define i32 @f(i32 %x) {\nentry:\n  br label %loop\nloop:\n  %y = add i32 %x, 1\n  \
                 %go = icmp eq i32 %y, 0\n  br i1 %go, label %loop, label %exit\nexit:\n  ret i32 %y\n}\n";
const REST: &str = "@table = global ptr @f\n\
    define i32 @main() {\n  %p = load ptr, ptr @table\n  %r = call i32 %p(i32 1)\n  ret i32 %r\n}\n\
    define i32 @apart() {\n  ret i32 0\n}\n";

/// The trace of a log with these dumps, each after its header.
fn logged(dumps: &[(&str, &str)]) -> Trace {
    let dump = |(pass, text): &(&str, &str)| format!("; *** IR Dump After {pass} ***\n{text}");
    load(&format!("{F}{REST}{}", String::from_iter(dumps.iter().map(dump)))).0.unwrap()
}

fn refusals(trace: &Trace, function: &str) -> Vec<Option<String>> {
    let name = trace.pool().find_symbol(function).unwrap();
    (0..=trace.last()).map(|step| obstacle(trace, step, name)).collect()
}

fn runs(trace: &Trace, function: &str) -> Vec<bool> {
    refusals(trace, function).iter().map(Option::is_none).collect()
}

#[test]
fn a_step_that_does_not_parse_is_not_run_nor_is_its_repeat() {
    let broken = F.replace("ret i32 %y", "ret i32 %z");
    let (module, mended) = (format!("{broken}{REST}"), format!("{F}{REST}"));
    for trace in [
        logged(&[("a", &module), ("b", &module), ("c", &mended)]),
        logged(&[("APass on f", &broken), ("BPass on f", &broken), ("CPass on f", F)]),
    ] {
        assert_eq!(runs(&trace, "main"), [true, false, false, true]);
        assert_eq!(trace.unreadable_at(2).unwrap(), "`%z` is not defined in this function");
        assert_eq!(trace.unreadable_at(3), None);
    }
}

#[test]
fn a_broken_edit_is_not_run() {
    let mut trace = logged(&[]);
    append_patch(&mut trace, "edit", "define i32 @f( {");
    assert!(refusals(&trace, "apart")[1].as_ref().unwrap().starts_with("step 1 does not parse"));
}

#[test]
fn a_fragment_stops_all_that_can_reach_it_until_a_whole_dump() {
    let fragment = "; Preheader:\nentry:\n  br label %loop\n\n; Loop:\nloop:\n  %y = add i32 %x, 2\n  \
                    %go = icmp eq i32 %y, 0\n  br i1 %go, label %loop, label %exit\n";
    let trace = logged(&[
        ("LICMPass on loop %loop in function f", fragment),
        ("DCEPass on apart", "define i32 @apart() {\n  ret i32 1\n}\n"),
        ("DCEPass on f", F),
    ]);
    let f = trace.pool().find_symbol("f").unwrap();
    assert!(matches!(trace.presence(2, f), Presence::Partial { since: 1 }));
    assert_eq!(runs(&trace, "f"), [true, false, false, true]);
    assert_eq!(runs(&trace, "main"), [true, false, false, true]);
    assert_eq!(runs(&trace, "apart"), [true; 4]);
    assert!(refusals(&trace, "main")[2].as_ref().unwrap().contains("it can reach `@f`"));
}

#[test]
fn machine_ir_is_not_run() {
    let machine = "# *** IR Dump After Selection (isel) ***:\n# Machine code for function f: IsSSA\n\n\
                   bb.0.entry:\n  RET 0\n\n# End machine code for function f.\n";
    let trace = load(&format!("{F}{REST}{machine}")).0.unwrap();
    assert!(refusals(&trace, "f")[1].as_ref().unwrap().ends_with("is machine IR"));
    assert_eq!(runs(&trace, "apart"), [true, true]);
}

#[test]
fn a_dump_is_invalid_by_the_cause_of_its_error_and_not_by_its_words() {
    let is_invalid = |line: &str| {
        let trace = logged(&[("DCEPass on f", &F.replace("ret i32 %y", line))]);
        let checked = Checker::new(&trace, Options::default()).advance(&trace).unwrap();
        matches!(checked.verdict, Verdict::Invalid { .. })
    };
    for line in ["ret i32 %z", "br label %z", "ret i32 %go", "ret i32 <badref>", "br label %y"] {
        assert!(is_invalid(line), "{line}");
    }
    for line in ["future i32 %y", "ret i32 \"defined twice\"", "ret i32 \"has type\""] {
        assert!(!is_invalid(line), "{line}");
    }
}
