//! The loop passes on whole programs, with `lli` as the judge.

use crate::{optimize, test_dir, tools, trace};
use std::fmt::Write;

/// What `ir` prints once it is linked with the runtime.
fn run(ir: &str) -> String {
    let mut runtime = tempfile::Builder::new().suffix(".ll").tempfile().unwrap();
    std::io::Write::write_all(&mut runtime, tools::RUNTIME.as_bytes()).unwrap();
    tools::pipe(&format!("lli-22 -O0 --extra-module={}", runtime.path().display()), ir)
}

#[test]
fn fills_become_calls_and_print_the_same() {
    for (file, flag) in ["fills.c", "fill_spellings.c"]
        .into_iter()
        .flat_map(|file| [(file, "-fno-wrapv"), (file, "-fwrapv")])
    {
        let source = std::fs::read_to_string(test_dir("programs").join(file)).unwrap();
        let input = tools::pipe(&format!("clang-22 -w {flag} -S -emit-llvm -x c - -o -"), &source);
        let expected = run(&input);
        for first in ["mem2reg", "basic", "basic,loop-rotate,licm,basic"] {
            let output = optimize(&input, &format!("{first},loop-idiom"));
            assert!(run(&output) == expected, "{file} {flag} {first}");
            let may_wrap = flag == "-fwrapv";
            for function in output.split("\ndefine ").skip(1) {
                let (body, _) = function.split_once("\n}").unwrap();
                let name = body.split(['@', '(']).nth(1).unwrap();
                let wanted = match name.split('_').next().unwrap() {
                    "fill" => "@__fill_i32(",
                    // A rotated loop's test no longer shows that a counter does not wrap.
                    "rows" | "flat" if may_wrap && first.contains("rotate") => "@__fill_",
                    "flat" if may_wrap => "@__fill_i32(",
                    "rows" | "flat" => "@__fill_rows_i32(",
                    _ => continue,
                };
                assert!(body.contains(wanted), "{name} {flag} {first}");
            }
        }
    }
}

/// Each function counts in `i8`, where wrapping is common, and gives up after 300 iterations.
#[test]
fn trip_counts_agree_with_running_the_loop() {
    let mut ir = String::from(
        "@format = constant [4 x i8] c\"%d\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n",
    );
    let (mut dice, mut calls) = (crate::Dice(5), String::new());
    for number in 0..600 {
        let predicate =
            dice.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
        let near = *dice.pick(&[0, 127]);
        let [start, bound] = [(); 2].map(|()| (near + dice.below(13) as i32 - 6) as i8);
        let step = dice.pick(&[
            "add i8 %i, 1",
            "add i8 %i, 3",
            "add i8 %i, -1",
            "sub i8 %i, 2",
            "sub i8 %i, -128",
        ]);
        let tested = dice.pick(&["%i", "%next"]);
        let mut tests = ["%go", "%has_fuel"];
        tests.rotate_left(dice.below(2));
        let [first, second] = tests;
        writeln!(calls, "%r{number} = call i32 @f{number}()").unwrap();
        writeln!(calls, "call i32 (ptr, ...) @printf(ptr @format, i32 %r{number})").unwrap();
        writeln!(
            ir,
            "define i32 @f{number}() {{
            entry:
              br label %head
            head:
              %i = phi i8 [ {start}, %entry ], [ %next, %latch ]
              %trips = phi i32 [ 0, %entry ], [ %more, %latch ]
              %next = {step}
              %more = add i32 %trips, 1
              %go = icmp {predicate} i8 {tested}, {bound}
              %spent = udiv i32 %trips, 300
              %has_fuel = icmp eq i32 %spent, 0
              br i1 {first}, label %latch, label %exit
            latch:
              br i1 {second}, label %head, label %exit
            exit:
              ret i32 %trips
            }}"
        )
        .unwrap();
    }
    writeln!(ir, "define i32 @main() {{\n{calls}ret i32 0\n}}").unwrap();
    let unrolled = optimize(&ir, "loop-unroll");
    assert!(unrolled.matches("%trips = phi").count() < 300);
    assert!(run(&unrolled) == run(&ir));
}

#[test]
fn what_a_pass_needs_runs_first_as_steps_of_its_own() {
    let steps = |pipeline| {
        let trace = trace("define void @f() {\n  ret void\n}", pipeline);
        trace.steps()[1..].iter().map(|step| step.pass().to_owned()).collect::<Vec<_>>().join(",")
    };
    assert_eq!(steps("licm,loop-unroll"), "loop-simplify,licm,loop-simplify,lcssa,loop-unroll");
    assert_eq!(steps("loop-simplify,loop-idiom"), "loop-simplify,lcssa,loop-idiom");
    assert_eq!(steps("fixpoint(licm)"), "loop-simplify,licm");
}

#[test]
fn the_runtime_reads_and_prints_as_sysy_does() {
    let program = r#"
        @text = constant [7 x i8] c"<%d %s\00"
        @items = global [4 x i32] zeroinitializer
        declare i32 @getarray(ptr)
        declare i32 @getfarray(ptr)
        declare i32 @getch()
        declare void @putarray(i32, ptr)
        declare void @putfarray(i32, ptr)
        declare void @putf(ptr, ...)
        define i32 @main() {
          %ints = call i32 @getarray(ptr @items)
          call void @putarray(i32 %ints, ptr @items)
          %floats = call i32 @getfarray(ptr @items)
          call void @putfarray(i32 %floats, ptr @items)
          %byte = call i32 @getch()
          call void (ptr, ...) @putf(ptr @text, i32 %byte, ptr @text)
          ret i32 0
        }"#;
    let folder = tempfile::tempdir().unwrap();
    let [main, runtime, binary] =
        ["main.ll", "runtime.ll", "main"].map(|name| folder.path().join(name));
    std::fs::write(&main, program).and_then(|()| std::fs::write(&runtime, tools::RUNTIME)).unwrap();
    tools::output(
        std::process::Command::new("clang-22").args([&main, &runtime]).arg("-o").arg(&binary),
    );
    let printed = tools::pipe(binary.to_str().unwrap(), "3 4 -5 6\n1 0x1.8p1!");
    assert_eq!(printed, "3: 4 -5 6\n1: 0x1.8p+1\n<33 <%d %s");
}

#[test]
fn many_loops_deep_nests_and_many_exits_need_no_deep_recursion() {
    const COUNT: usize = 3000;
    let function = |part: &dyn Fn(usize, usize) -> String, end: &str| {
        let blocks: String = (1..COUNT).map(|at| part(at, at + 1)).collect();
        format!("define i32 @f(i1 %c) {{\nb0:\n br label %b1\n{blocks}b{COUNT}:\n {end}\n}}")
    };
    let row = function(
        &|at, next| {
            format!(
                "b{at}:\n %i{at} = phi i32 [ 0, %b{} ], [ %n{at}, %b{at} ]\n %n{at} = add i32 %i{at}, 1
                %go{at} = icmp ult i32 %n{at}, 50\n br i1 %go{at}, label %b{at}, label %b{next}\n",
                at - 1
            )
        },
        "ret i32 %n1",
    );
    assert_eq!(crate::instruction_count(&optimize(&row, "loop-deletion,simplifycfg")), 1);

    let nest = function(
        &|at, next| format!("b{at}:\n br i1 %c, label %b{next}, label %b{}\n", at.max(2) - 1),
        "ret i32 0",
    );
    let trace = trace(&nest, "loop-simplify");
    let mut remarks = trace.remarks_at(1, trace.function_names().next().unwrap()).into_iter();
    assert!(remarks.any(|(_, text)| text.contains("32 levels")));

    let exits = function(
        &|at, next| {
            format!(
                "b{at}:\n %v{at} = freeze i32 0\n br i1 %c, label %b{next}, label %e{at}\ne{at}:\n ret i32 %v1\n"
            )
        },
        "br label %b1",
    );
    assert_eq!(optimize(&exits, "lcssa").matches(" = phi ").count(), COUNT - 1);
}
