//! The stated limits are refused clearly, and below them nothing overflows a small stack.

use crate::{instruction_count, messages, optimize};
use irstep::text::{MAX_INPUT_BYTES, MAX_NESTING, parse};

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_chain_of_100_000_blocks_becomes_one() {
    let blocks =
        repeat(100_000, |i| format!("b{i}:\n store i32 {i}, ptr %x\n br label %b{}\n", i + 1));
    let ir = format!(
        "define i32 @f() {{\n %x = alloca i32\n br label %b0\n{blocks}b100000:\n %r = load i32, ptr %x\n ret i32 %r\n}}"
    );
    assert_eq!(optimize(&ir, "basic"), "define i32 @f() {\n  ret i32 99999\n}\n");
}

#[test]
fn a_chain_of_20_000_slots_that_hold_each_other_is_promoted() {
    let slots =
        repeat(20_000, |i| format!("%s{} = alloca ptr\n store ptr %s{i}, ptr %s{0}\n", i + 1));
    let loads = repeat(20_000, |i| format!("%p{} = load ptr, ptr %p{i}\n", i + 1));
    let ir = format!(
        "define ptr @f(ptr %s0) {{\n{slots}%top = alloca ptr\n store ptr %s20000, ptr %top\n\
        %p0 = load ptr, ptr %top\n{loads}ret ptr %p20000\n}}"
    );
    assert_eq!(optimize(&ir, "mem2reg"), "define ptr @f(ptr %s0) {\n  ret ptr %s0\n}\n");
}

#[test]
fn each_of_10_000_long_lived_slots_gets_its_one_phi() {
    let slots = repeat(10_000, |i| format!("%s{i} = alloca i32\n"));
    let sets = repeat(10_000, |i| {
        format!(
            "br i1 %c, label %a{i}, label %b{i}\na{i}:\n store i32 {i}, ptr %s{i}\n br label %b{i}\nb{i}:\n"
        )
    });
    let reads = repeat(10_000, |i| format!("%v{i} = load i32, ptr %s{i}\n"));
    let ir = format!("define i32 @f(i1 %c) {{\n{slots}{sets}{reads}ret i32 %v9999\n}}");
    let output = optimize(&ir, "mem2reg");
    assert_eq!(output.matches(" = phi ").count(), 10_000);
    assert!(
        output
            .contains("%s9999.0 = phi i32 [ undef, %b9998 ], [ 9999, %a9999 ]\n  ret i32 %s9999.0")
    );
}

#[test]
fn a_switch_of_10_000_ways_keeps_every_value() {
    let cases = repeat(10_000, |i| format!("i32 {i}, label %b{i}\n"));
    let blocks = repeat(10_000, |i| format!("b{i}:\n store i32 {i}, ptr %x\n br label %end\n"));
    let ir = format!(
        "define i32 @f(i32 %n) {{\n %x = alloca i32\n switch i32 %n, label %b0 [{cases}]\n{blocks}end:\n %r = load i32, ptr %x\n ret i32 %r\n}}"
    );
    let output = optimize(&ir, "basic");
    // The first case block is bypassed, and then no other can be.
    assert_eq!(instruction_count(&output), 10_002);
    assert!(output.contains("[ 9999, %b9999 ]"));
}

#[test]
fn long_chains_of_branches_into_one_phi_fold_away() {
    for (condition, step) in [("true", 1), ("%c", 0)] {
        let blocks = repeat(20_000, |i| {
            format!("b{i}:\n br i1 {condition}, label %b{}, label %end\n", i + 1)
        });
        let entries = repeat(20_000, |i| format!("[ {}, %b{i} ], ", 7 + step * (i + 1)));
        let ir = format!(
            "define i32 @f(i1 %c) {{\n{blocks}b20000:\n br label %end\nend:\n %r = phi i32 {entries}[ 7, %b20000 ]\n ret i32 %r\n}}"
        );
        assert_eq!(optimize(&ir, "simplifycfg"), "define i32 @f(i1 %c) {\nb0:\n  ret i32 7\n}\n");
    }
}

#[test]
fn a_huge_zero_is_never_spelled_out() {
    let ir = "@g = constant [4000000000 x i8] zeroinitializer
        define i8 @f() {
          %a = load i8, ptr getelementptr (i8, ptr @g, i64 3999999999)
          %whole = insertvalue [4000000000 x i8] zeroinitializer, i8 1, 7
          %b = extractvalue [4000000000 x i8] zeroinitializer, 3999999999
          %lanes = add <4000000000 x i8> splat (i8 1), splat (i8 2)
          %sum = add i8 %a, %b
          ret i8 %sum
        }";
    assert!(optimize(ir, "basic").ends_with("define i8 @f() {\n  ret i8 0\n}\n"));
}

#[test]
fn long_chains_of_names_and_of_addresses_need_no_deep_recursion() {
    let types = repeat(50_000, |i| format!("%t{i} = type {{ %t{} }}\n", i + 1));
    let nodes = repeat(50_000, |i| format!("!{i} = !{{!{}}}\n", i + 1));
    let steps = repeat(20_000, |i| format!("%p{} = getelementptr %t0, ptr %p{i}, i64 1\n", i + 1));
    let ir = format!(
        "{types}%t50000 = type {{ i8 }}\n{nodes}@g = global %t0 zeroinitializer\ndefine ptr @f() {{\n%p0 = getelementptr i8, ptr @g, i64 1\n{steps}ret ptr %p20000\n}}"
    );
    assert_eq!(instruction_count(&optimize(&ir, "basic")), 19_998);
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let shapes = [
        ("@g = external global ", "[1 x ", "i8", "]"),
        ("@g = external global ", "{", "i8", "}"),
        ("!0 = ", "!{", "null", "}"),
        ("!0 = ", "!DILocation(scope: ", "null", ")"),
        ("@g = global ", "ptr getelementptr (i8, ", "ptr @g", ", i64 1)"),
    ];
    for (start, open, core, close) in shapes {
        let nested =
            |depth: usize| format!("{start}{}{core}{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(
            optimize(&nested(MAX_NESTING), "basic").matches(open.trim()).count(),
            MAX_NESTING
        );
        for depth in [MAX_NESTING + 1, 100_000] {
            let found = messages(&nested(depth));
            assert!(found.len() == 1 && found[0].contains("limit of 256"), "{found:?}");
        }
    }
}

#[test]
fn too_large_an_input_is_refused() {
    let parsed = parse(&" ".repeat(MAX_INPUT_BYTES + 1));
    assert!(parsed.module.is_none() && parsed.diagnostics[0].message.contains("256 MiB"));
}

#[test]
fn long_chains_of_calls_and_of_accesses_are_optimised_without_deep_recursion() {
    let calls = repeat(5_000, |i| {
        format!("define internal i32 @f{i}() {{\n %r = call i32 @f{}()\n ret i32 %r\n}}\n", i + 1)
    });
    let blocks = repeat(10_000, |i| {
        format!("b{i}:\n store i32 {i}, ptr %p\n %v{i} = load i32, ptr %p\n br label %b{}\n", i + 1)
    });
    let ir = format!(
        "{calls}define internal i32 @f5000() {{\n ret i32 7\n}}\ndefine i32 @f(ptr %p) {{\n{blocks}b10000:\n ret i32 %v9999\n}}\ndefine i32 @g() {{\n %r = call i32 @f0()\n ret i32 %r\n}}"
    );
    assert_eq!(
        optimize(&ir, "inline,globaldce,gvn,dse,adce,simplifycfg"),
        "define i32 @f(ptr %p) {\nb0:\n  store i32 9999, ptr %p\n  ret i32 9999\n}\n\ndefine i32 @g() {\n  ret i32 7\n}\n"
    );
}
