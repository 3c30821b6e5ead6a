//! Generators, suspended and fused. The interpreter runs a program before it is lowered, and `lli`
//! afterwards.

use crate::lowering::{interpret, module, program, random_blocks, verdicts};
use crate::{Dice, optimize, tools, trace};
use irstep::analysis::{Cfg, DomTree, Loops};

/// A function that computes, may yield, and has one `next` on `%source` if it is to consume that.
fn generator_blocks(dice: &mut Dice, yields: bool, consumes: bool) -> String {
    let mut must_consume = consumes;
    random_blocks(dice, |dice, t| {
        let [to, a] = [0; 2].map(|_| dice.below(2));
        let next = format!(
            "{t} = call {{ i1, i64 }} @irstep.next(ptr %source)
            {t}.got = extractvalue {{ i1, i64 }} {t}, 0; {t}.x = extractvalue {{ i1, i64 }} {t}, 1
            {t}.sum = add i64 {t}.x, {t}.a; store i64 {t}.sum, ptr %v{to}"
        );
        let label = &t[1..];
        format!("{t}.a = load i64, ptr %v{a}\n")
            + &match dice.below(6) {
                0..=3 if std::mem::take(&mut must_consume) => match dice.below(3) {
                    0 => format!(
                        "{next}; {t}.n = zext i1 {t}.got to i64; call void @note(i64 {t}.n)"
                    ),
                    1 => format!("{next}; br i1 {t}.got, label {t}.on, label %exit; {label}.on:"),
                    _ => format!(
                        "{next}; br i1 {t}.got, label {t}.yes, label {t}.on
                    {label}.yes: call void @note(i64 {t}.x); br label {t}.on; {label}.on:"
                    ),
                },
                0..=2 if yields => format!("call void @irstep.yield(i64 {t}.a)"),
                3 => format!("{t} = call i64 @change(ptr %v1, i64 3, i64 {t}.a)"),
                4 => format!("call void @note(i64 {t}.a)"),
                _ => format!("{t} = add i64 {t}.a, {}; store i64 {t}, ptr %v{to}", dice.below(99)),
            }
    })
}

/// A loop that makes a generator in each round, which may consume another that it makes or is given.
pub fn generator_functions(dice: &mut Dice, index: usize) -> String {
    let slots = "%v0 = alloca i64; %v1 = alloca i64; store i64 %n, ptr %v0; store i64 5, ptr %v1";
    let make = "call ptr (ptr, ...) @irstep.generator";
    let inner = format!("{make}(ptr @inner{index}, i64 %n)");
    let (made, own) = match dice.below(3) {
        0 => (format!("%source = {inner}"), "%source = getelementptr i8, ptr %given, i64 0".into()),
        1 => (
            format!("%source = {make}(ptr @outer{index}, i64 3, ptr null)"),
            format!("%source = {inner}"),
        ),
        _ => (
            format!("%first = {inner}; %source = {make}(ptr @outer{index}, i64 3, ptr %first)"),
            String::new(),
        ),
    };
    let given = if own.is_empty() { "%source" } else { "%given" };
    let [first, second, consumer] = [(true, false), (true, true), (false, true)]
        .map(|(yields, consumes)| generator_blocks(dice, yields, consumes));
    let outer = format!(
        "define internal void @outer{index}(i64 %n, ptr {given}) {{\n{slots}\n{own}\nbr label %b0\n{second}exit: ret void\n}}"
    );
    format!(
        "define internal void @inner{index}(i64 %n) {{\n{slots}; br label %b0\n{first}exit: ret void\n}}
        {}
        define void @run{index}() {{
          %n = load i64, ptr @hash; {slots}; br label %round
        round: {made}; br label %b0
        {consumer}exit: %x = load i64, ptr %v0; %y = load i64, ptr %v1; call void @note(i64 %x); call void @note(i64 %y)
          %again = call i1 @tick(); br i1 %again, label %round, label %done
        done: ret void
        }}\n",
        if made.contains("@outer") { &outer } else { "" }
    )
}

#[test]
fn fused_generators_give_what_suspended_ones_do() {
    let (mut dice, count) = (Dice(8), 120);
    let functions: String = (0..count).map(|index| generator_functions(&mut dice, index)).collect();
    let ir = program(&functions, count);
    let (ending, expected) = interpret(&ir);
    assert_eq!(ending.status, Some(0), "{ending:?}");
    for pipeline in ["fuse-generators", "lower", "lower,full", "full,lower"] {
        let lowered = optimize(&ir, pipeline);
        assert_eq!(interpret(&lowered).1, expected, "{pipeline}");
        if pipeline == "lower" {
            assert_eq!(lowered.matches("@irstep.").count(), 5, "only the declarations are left");
            assert_eq!(tools::pipe("lli-22 -O0", &lowered), expected);
        }
    }
}

#[test]
fn a_sum_over_generators_becomes_one_loop_without_a_state() {
    let single = include_str!("../../../static/examples/generator.ll");
    let chained = single.replace("%items = call", "%all = call").replacen(
        "  br label %loop",
        "%items = call ptr (ptr, ...) @irstep.generator(ptr @odd, ptr %all)\nbr label %loop",
        1,
    ) + &"define internal void @odd(ptr %source) {
          br label %loop
        loop: %step = call { i1, i64 } @irstep.next(ptr %source); %got = extractvalue { i1, i64 } %step, 0
          br i1 %got, label %test, label %done
        test: %x = extractvalue { i1, i64 } %step, 1; %is_odd = trunc i64 %x to i1
          br i1 %is_odd, label %give, label %loop
        give: call void @irstep.yield(i64 %x); br label %loop
        done: ret void
        }"
    .replace("; ", "\n");
    for ir in [single, &chained] {
        let trace = trace(ir, "lower,full");
        let (module, text) = (trace.module_at(trace.last()), optimize(ir, "lower,full"));
        let cfg = Cfg::new(&module.function(module.find_function("total").unwrap()).unwrap());
        assert_eq!(Loops::new(&cfg, &DomTree::new(&cfg)).iter().count(), 1, "{text}");
        assert!(
            ["irstep", "switch", "phi i32", "phi i1"].iter().all(|word| !text.contains(word)),
            "{text}"
        );
        assert!(verdicts(&trace).iter().all(|verdict| !verdict.is_bad()));
    }
}

#[test]
fn generators_keep_their_frames_apart_and_stay_finished() {
    let next = |t: &str, generator: &str| {
        format!("{t} = call {{ i1, i64 }} @irstep.next(ptr {generator}); {t}.x = extractvalue {{ i1, i64 }} {t}, 1
            {t}.got = extractvalue {{ i1, i64 }} {t}, 0; {t}.n = zext i1 {t}.got to i64
            call i32 (ptr, ...) @printf(ptr @format, i64 {t}.n, i64 {t}.x)\n")
    };
    let steps: String = ["%a", "%b", "%b", "%b", "%b", "%a"]
        .iter()
        .zip(0..)
        .map(|(generator, at)| next(&format!("%t{at}"), generator))
        .collect();
    let ir = module(&format!(
        "define void @helper(ptr %slot) {{
          %x = call i64 @change(ptr %slot, i64 1, i64 1); call void @irstep.yield(i64 %x); ret void
        }}
        define void @two(i64 %n) {{
          %slot = alloca i64; store i64 %n, ptr %slot; call void @helper(ptr %slot); call void @helper(ptr %slot); ret void
        }}
        define i32 @main() {{
          %a = call ptr (ptr, ...) @irstep.generator(ptr @two, i64 10)
          %b = call ptr (ptr, ...) @irstep.generator(ptr @two, i64 20)
          {steps}ret i32 0
        }}"
    ));
    for pipeline in ["", "full", "lower,full"] {
        assert_eq!(interpret(&optimize(&ir, pipeline)).1, "1 11\n1 21\n1 22\n0 0\n0 0\n1 12\n");
    }
}
