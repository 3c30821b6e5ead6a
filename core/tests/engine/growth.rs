//! What passes make stays in proportion to their input: names, ids, copies and counts.

use crate::{instruction_count, optimize, tools, trace};
use irstep::diff::{Correspondence, Summary};
use irstep::ir::LineId;
use irstep::text::print_module;
use irstep::trace::Trace;

const COUNT: &str = r#"
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %"i\22" = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %"i\22", %n
  br i1 %go, label %body, label %exit
body:
  %next = add i32 %"i\22", 1
  br label %loop
exit:
  ret i32 %"i\22"
}"#;

#[test]
fn names_stay_short_over_many_rounds() {
    let output = optimize(&COUNT.replace(r#""i\22""#, "i"), "fixpoint<200>(mem2reg,reg2mem)");
    assert!(output.split_whitespace().all(|word| word.len() < 70), "{output}");
    tools::pipe("opt-22 -disable-output", &optimize(COUNT, "fixpoint<200>(mem2reg,reg2mem)"));
}

/// After this many rounds, passes work on a copy with dense ids. A text that is read anew needs none.
#[test]
fn a_late_step_is_the_same_as_on_a_fresh_text() {
    let late = trace(COUNT, "fixpoint<200>(mem2reg,reg2mem),sroa,loop-rotate,simplifycfg");
    let (name, summary) = (late.function_names().next().unwrap(), Summary::of(&late));
    // Printing renumbers unnamed values, but this function has none.
    let view = |trace: &Trace, step| {
        let name = trace.function_names().next().unwrap();
        let remarks = trace.remarks_at(step, name).into_iter().map(|(_, text)| text);
        let [old, new] = [step - 1, step].map(|at| trace.packed_at(at, name).map(AsRef::as_ref));
        let counts = Correspondence::by_id(old, new).counts();
        (print_module(&trace.module_at(step)), remarks.collect::<Vec<_>>(), counts)
    };
    assert!(late.function_at(398, name).unwrap().inst_bound() > 1000);
    for step in 399..=late.last() {
        let fresh = trace(&print_module(&late.module_at(step - 1)), late.steps()[step].pass());
        assert_eq!(view(&late, step), view(&fresh, fresh.last()), "step {step}");
        assert_eq!(summary.total(step), view(&late, step).2);
    }
}

#[test]
fn inlining_a_chain_of_calls_stops_at_the_budget() {
    let link = |n: usize| {
        format!(
            "define internal i32 @f{}(i32 %x) {{\n %y = call i32 @f{n}(i32 %x)\n \
             %z = mul i32 %y, 3\n ret i32 %z\n}}\n",
            n + 1
        )
    };
    let chain = (0..400).map(link).collect::<String>() + "declare i32 @f0(i32)";
    let trace = trace(&chain, "inline");
    let size = instruction_count(&print_module(&trace.module_at(1)));
    assert!((10_000..10_000 + 9 * instruction_count(&chain)).contains(&size), "{size}");
    let mut remarks = trace.function_names().flat_map(|name| trace.remarks_at(1, name));
    assert!(remarks.any(|(_, text)| text.contains("budget")));
}

/// A stand-in for the runtime prints where each call starts, in elements, and its count.
#[test]
fn a_fill_of_more_than_an_i32_holds_is_made_in_portions() {
    let file = include_str!("../files/loop-idiom/any-start.ll");
    let output = optimize(file, "loop-idiom");
    let mut program: String = output
        .lines()
        .filter(|line| !line.starts_with("declare"))
        .flat_map(|line| [line, "\n"])
        .collect();
    program += r#"
        @format = constant [9 x i8] c"%lld %d\0A\00"
        declare i32 @printf(ptr, ...)
        define void @__fill_i32(ptr %p, i32 %count, i32 %value) {
          %bytes = ptrtoint ptr %p to i64
          %index = ashr i64 %bytes, 2
          call i32 (ptr, ...) @printf(ptr @format, i64 %index, i32 %count)
          ret void
        }
        define i32 @main() {
          call void @from_anywhere(ptr null, i32 -3, i32 4)
          call void @from_anywhere(ptr null, i32 -2147483648, i32 2147483647)
          ret i32 0
        }"#;
    let calls = "-3 7\n-2147483648 2147483647\n-1 2147483647\n2147483646 1\n";
    assert_eq!(tools::pipe("lli-22", &program), calls);
}

#[test]
fn a_late_module_pass_is_the_same_as_on_a_fresh_text() {
    let leaf =
        "\ndefine internal i32 @twice(i32 %x) {\nentry:\n %y = add i32 %x, %x\n ret i32 %y\n}";
    let ir = COUNT.replace("exit:\n", "exit:\n %r = call i32 @twice(i32 %n)\n") + leaf;
    let late = trace(&ir, "fixpoint<200>(mem2reg,reg2mem),globaldce,inline");
    let fresh = trace(&print_module(&late.module_at(400)), "inline");
    let view = |trace: &Trace| {
        let (step, name) = (trace.last(), trace.function_names().next().unwrap());
        let remarks = trace.remarks_at(step, name);
        let before = trace.function_at(step - 1, name).unwrap();
        let Some(LineId::Inst(call)) = remarks[0].0.places().next() else { panic!("no anchor") };
        (print_module(&trace.module_at(step)), before[call].opcode, Summary::of(trace).total(step))
    };
    assert!(!late.steps()[401].has_changes());
    assert_eq!(view(&late), view(&fresh));
}

/// Both counters start at a parameter, and so both counts may need portions.
#[test]
fn rows_from_any_start_are_joined_and_filled_in_portions() {
    let source = "void f(int a[][8], int s, int n) {
        for (int i = s; i < n; i++) for (int j = s; j < n; j++) a[i][j] = 7; }";
    let ir = tools::pipe("clang-22 -S -emit-llvm -o - -x c -", source);
    let output = optimize(&ir, "full");
    let code = output.lines().filter(|line| !line.starts_with("declare"));
    let program = code.collect::<Vec<_>>().join("\n")
        + r#"
        @format = constant [12 x i8] c"%lld %d %d\0A\00"
        declare i32 @printf(ptr, ...)
        define void @__fill_rows_i32(ptr %p, i32 %s, i32 %rows, i32 %stride, i32 %count, i32 %v) {
          %bytes = ptrtoint ptr %p to i64
          %index = ashr i64 %bytes, 2
          %relative = sub i64 %index, 1099511627776
          call i32 (ptr, ...) @printf(ptr @format, i64 %relative, i32 %rows, i32 %count)
          ret void
        }
        define i32 @main() {
          call void @f(ptr inttoptr (i64 4398046511104 to ptr), i32 1, i32 4)
          call void @f(ptr inttoptr (i64 4398046511104 to ptr), i32 -2, i32 2147483647)
          ret i32 0
        }"#;
    let most = i64::from(i32::MAX);
    let calls = [
        (9, 3, 3),
        (-18, most, most),
        (8 * most - 18, 2, most),
        (most - 18, most, 2),
        (9 * most - 18, 2, 2),
    ];
    let expected: String = calls.map(|(at, rows, count)| format!("{at} {rows} {count}\n")).concat();
    assert_eq!(tools::pipe("lli-22", &program), expected);
}
