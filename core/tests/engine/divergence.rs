//! A difference names the instruction at which the runs part, and a small input.

use crate::trace;
use irstep::Trace;
use irstep::check::{Checker, Difference, Options, Verdict, replay};
use irstep::import::append_module;

/// `ir` with each `«before|after»` resolved, as a trace of one step. `; ` is a line break.
fn step(ir: &str) -> Trace {
    let side = |side: usize| {
        let parts = ir.split(['«', '»']).enumerate();
        let chosen = parts.map(|(at, part)| part.split('|').nth(at % 2 * side).unwrap());
        chosen.collect::<String>().replace("; ", "\n")
    };
    let mut trace = trace(&side(0), "");
    let reading = append_module(&mut trace, "after", &side(1));
    assert!(reading.diagnostics.is_empty(), "{reading:?}");
    trace
}

fn difference(trace: &Trace) -> Difference {
    let found = Checker::all(trace, Options::default()).find_map(|checked| match checked.verdict {
        Verdict::Differs(difference) => Some(*difference),
        _ => None,
    });
    found.expect("the step is wrong")
}

fn sentence(ir: &str) -> String {
    difference(&step(ir)).diverges.expect("an instruction shows it").sentence
}

#[test]
fn values_that_differ_harmlessly_are_passed_over() {
    // `%unused` reaches nothing, and `%part` only a sum that agrees.
    let ir = "define i32 @f(i32 %x) {
        %unused = add i32 %x, «1|2»; %part = add i32 %x, «5|7»; %sum = add i32 %part, «7|5»
        %less = sub i32 11, %sum; %div = «sdiv i32 %less, 2|ashr i32 %less, 1»
        %out = add i32 %div, %part; %back = sub i32 %out, «5|7»; ret i32 %back }";
    assert_eq!(sentence(ir), "`%div` is 0 before, and -1 after");
}

/// Sums `%term` for `%i` from 0 to `count`.
fn summing(count: u32, entry: &str, body: &str) -> String {
    format!(
        "declare void @putint(i32)
        define i32 @main() {{ entry:; {entry}; br label %loop
        loop:; %i = phi i32 [0, %entry], [%next, %loop]; %sum = phi i32 [0, %entry], [%more, %loop]
        {body}; %more = add i32 %sum, %term; %next = add i32 %i, 1
        %again = icmp slt i32 %next, {count}; br i1 %again, label %loop, label %exit
        exit:; call void @putint(i32 %more); ret i32 0 }}"
    )
}

#[test]
fn a_late_iteration_is_found_behind_a_value_that_always_differs() {
    let body = "%part = add i32 %i, «5|7»; %whole = add i32 %part, «7|5»
        %term = urem i32 %whole, «90000|70001»";
    let trace = step(&summing(80_000, "", body));
    let found = difference(&trace);
    let at = found.diverges.unwrap();
    assert_eq!(at.sentence, "`%term` is 70001 before, and 0 after");
    assert_eq!(at.line, "%term = urem i32 %whole, 70001");

    let values = replay(&trace, 1, &Options::default(), &found.replay).unwrap().values.unwrap();
    let main = trace.module_at(1).find_function("main").unwrap();
    let ids: Vec<u32> =
        trace.function_at(1, main).unwrap().all_code().map(|it| it.as_u32()).collect();
    let line = ids.iter().position(|&id| id == at.inst).unwrap();
    assert_eq!(values.of(ids[line - 4]), [Some("69989"); 2], "`%i` of that iteration");
    assert_eq!(values.of(at.inst), [Some("70001"), Some("0")]);
    assert_eq!(values.of(ids[line + 2]), [Some("69990"); 2], "`%next` of that iteration");
}

#[test]
fn a_value_that_left_its_loop_is_not_compared_run_by_run() {
    let ir = summing(10, "", "«%last = mul i32 %i, 3|»; %term = add i32 %i, 0").replace(
        "call void @putint(i32 %more)",
        "«|%last = mul i32 %i, 3»; %out = add i32 %last, «1|2»; call void @putint(i32 %out)",
    );
    assert_eq!(sentence(&ir), "`%out` is 28 before, and 29 after");
}

#[test]
fn a_line_of_a_merged_block_is_compared_though_the_loop_runs_less_often() {
    let ir = summing(10, "", "%term = add i32 %i, 0; «br label %rest; rest:|»")
        .replace("%next, %loop]", "%next, «%rest|%loop»]")
        .replace("%more, %loop]", "%more, «%rest|%loop»]")
        .replace("add i32 %i, 1", "add i32 %i, «1|2»");
    assert_eq!(sentence(&ir), "`%next` is 1 before, and 2 after");
}

#[test]
fn a_loop_that_stops_early_parts_at_its_test() {
    let ir = summing(10, "", "%term = add i32 %i, 0").replace("slt", "«sle|slt»");
    assert_eq!(sentence(&ir), "`%again` is true before, and false after");
}

#[test]
fn a_branch_is_blamed_for_the_store_that_it_skips() {
    let ir = "define i32 @f(i1 noundef %c) { entry:; %slot = alloca i32; store i32 1, ptr %slot
        br i1 %c, «label %set, label %join|label %join, label %set»
        set:; store i32 2, ptr %slot; br label %join
        join:; %seen = load i32, ptr %slot; ret i32 %seen }";
    let expected = "`br i1 %c, label %join, label %set` goes to %join before, and %set after";
    assert_eq!(sentence(ir), expected);
}

#[test]
fn a_difference_is_followed_through_calls_and_copies() {
    let ir = "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1); declare void @putint(i32)
        define internal void @fill(ptr %p) { store i32 «3|4», ptr %p; ret void }
        define internal i32 @same(i32 %x) { ret i32 %x }
        define i32 @main() { %a = alloca i32; %b = alloca i32; %idle = add i32 1, «1|2»
        call void @fill(ptr %a); call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
        %seen = load i32, ptr %b; %r = call i32 @same(i32 %seen); call void @putint(i32 %r); ret i32 0 }";
    let at = difference(&step(ir)).diverges.unwrap();
    assert_eq!(at.function, "fill");
    assert_eq!(at.sentence, "`store i32 4, ptr %p` writes 3 before, and 4 after");
}

#[test]
fn a_line_that_only_one_side_has_is_named() {
    let ir = "@g = global i32 0; define void @f() { «store i32 1, ptr @g|»; ret void }";
    assert_eq!(sentence(ir), "`store i32 1, ptr @g` runs before, and is not there after");
    let ir = "declare void @g(); define void @f() { «call void @g()|»; ret void }";
    assert_eq!(difference(&step(ir)).diverges.unwrap().line, "call void @g()");
}

#[test]
fn undefined_behaviour_is_traced_to_its_cause_if_it_has_one() {
    let ir = "define i8 @f(i8 noundef %x) { %by = or i8 %x, «1|0»; %q = udiv i8 9, %by; ret i8 0 }";
    assert_eq!(sentence(ir), "`%by` is 1 before, and 0 after");
    let ir = "define i8 @f() { %q = udiv i8 9, «3|0»; ret i8 %q }";
    assert_eq!(sentence(ir), "`%q` is 3 before, and has undefined behaviour after");
}

#[test]
fn the_input_is_small_and_holds_only_the_memory_that_was_read() {
    let ir = "declare i32 @ask()
        define i32 @f(ptr noalias %p, ptr noalias %idle, <2 x i32> %v, float %real) {
        %answer = call i32 @ask(); store i32 %answer, ptr %idle
        %at = getelementptr i8, ptr %p, i64 8; %word = load i32, ptr %at
        %lane = extractelement <2 x i32> %v, i32 1; %sum = add i32 %word, %answer
        %term = mul i32 %lane, «2|3»; %out = add i32 %sum, %term; ret i32 %out }";
    let expected = [
        "%p = object1",
        "%idle = object2",
        "%v = <0, 1>",
        "%real = 0.0",
        "object1: 00 00 00 00 at offset 8",
        "@ask() returns 0",
    ];
    assert_eq!(difference(&step(ir)).input, expected);
}
