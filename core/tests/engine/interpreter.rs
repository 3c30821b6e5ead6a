//! The interpreter, against native code and `lli` where a program is defined, and against the
//! LangRef where it is not.

use crate::{csmith, folding, test_dir, tools, trace};
use irstep::exec::{Ending, EndingKind, Limits, Run};
use std::fmt::Write;
use std::process::Command;

pub const LIBRARY_INPUT: &str = "12 hello 3.75,0x1.8p1 beef1234 abcz rest\nlast line";

fn start(ir: &str, args: &[&str], stdin: &str, limits: Limits) -> Run {
    let module = trace(ir, "").module_at(0);
    let main = module.find_function("main").unwrap();
    let args: Vec<String> = args.iter().map(|&arg| arg.into()).collect();
    Run::start(module, main, &args, stdin.into(), limits).unwrap()
}

/// How a `@main` with this body ends.
fn end_of(body: &str, limits: Limits) -> Ending {
    const AROUND: &str = "@constant = constant i32 1
        define ptr @dangling() {\n %slot = alloca i32\n ret ptr %slot\n }
        define noundef i32 @strict(i32 range(i32 0, 10) %n) {\n ret i32 %n\n }";
    start(&format!("{AROUND}\ndefine i32 @main() {{\n{body}\n}}"), &[], "", limits)
        .advance(u64::MAX)
        .unwrap()
}

#[test]
fn the_c_library_prints_what_glibc_does() {
    let stdin = LIBRARY_INPUT;
    for (file, flags) in [("library.c", "-O0"), ("library.c", "-O2"), ("library_edges.c", "-O0")] {
        let ir = tools::output(
            Command::new("clang-22")
                .args(["-w", "-S", "-emit-llvm", "-o", "-", flags])
                .arg(test_dir("programs").join(file)),
        );
        let scratch = tempfile::tempdir().unwrap();
        let program = scratch.path().join("main");
        tools::pipe(&format!("clang-22 -w -x ir - -lm -o {}", program.display()), &ir);
        let native = tools::attempt(&format!("{} word", program.display()), stdin.as_bytes());
        let mut run = start(&ir, &["word"], stdin, Limits::default());
        let ending = run.advance(u64::MAX).unwrap();
        assert_eq!(ending.status.map(i32::from), native.status.code(), "{flags}: {ending:?}");
        let (stdout, stderr) = run.take_output();
        assert_eq!(
            String::from_utf8_lossy(&stdout),
            String::from_utf8_lossy(&native.stdout),
            "{flags}"
        );
        assert_eq!(stderr, native.stderr);
    }
}

#[test]
fn csmith_programs_print_what_they_do_under_lli() {
    let programs: Vec<String> = [1, 2, 6, 7].into_iter().filter_map(csmith::program).collect();
    assert!(programs.len() >= 3);
    programs.iter().for_each(|ir| csmith::agrees_with_lli(ir).unwrap());
}

/// Calls of intrinsics, with `$T` for the type and `$A`, `$B`, `$C` for operands.
const INTRINSICS: [&str; 17] = [
    "abs($T $A, i1 0)",
    "smax($T $A, $T $B)",
    "umin($T $A, $T $B)",
    "ctpop($T $A)",
    "ctlz($T $A, i1 0)",
    "cttz($T $A, i1 0)",
    "bitreverse($T $A)",
    "fshl($T $A, $T $B, $T $C)",
    "fshr($T $A, $T $B, $T $C)",
    "sadd.sat($T $A, $T $B)",
    "usub.sat($T $A, $T $B)",
    "ssub.sat($T $A, $T $B)",
    "uadd.sat($T $A, $T $B)",
    "scmp($T $A, $T $B)",
    "ucmp($T $A, $T $B)",
    "vector.reduce.smin(<3 x $T> <$T $A, $T $B, $T $C>)",
    "vector.reduce.mul(<3 x $T> <$T $A, $T $B, $T $C>)",
];

#[test]
fn arithmetic_agrees_with_lli() {
    // `lli` has no library for these two formats.
    let is_native = |case: &folding::Case| {
        !["half", "fp128", "bitcast"].iter().any(|word| case.code.contains(word))
    };
    let cases = folding::defined_cases().into_iter().filter(is_native).take(1500);
    let mut cases: Vec<(String, String)> = cases.map(|case| (case.ty, case.code)).collect();
    let mut dice = crate::Dice(3);
    for call in INTRINSICS.iter().cycle().take(340) {
        let width = *dice.pick(&[3, 8, 32, 64, 128]);
        let call = ["$A", "$B", "$C"]
            .iter()
            .fold(call.replace("$T", &format!("i{width}")), |call, hole| {
                call.replace(hole, &folding::int(&mut dice, width))
            });
        cases.push((format!("i{width}"), format!("call i{width} @llvm.{call}")));
    }
    let mut ir = String::from(
        "@format = constant [15 x i8] c\"%d: %llx %llx\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n",
    );
    for (index, (ty, code)) in cases.iter().enumerate() {
        // A NaN's bits are free.
        let bits = match ty.as_str() {
            "float" => "%nan = fcmp uno float %r, %r\n %raw = bitcast float %r to i32\n %all = zext i32 %raw to i512".into(),
            "double" => "%nan = fcmp uno double %r, %r\n %raw = bitcast double %r to i64\n %all = zext i64 %raw to i512".into(),
            "x86_fp80" => "%nan = fcmp uno x86_fp80 %r, %r\n %raw = bitcast x86_fp80 %r to i80\n %all = zext i80 %raw to i512".into(),
            _ => format!("%nan = or i1 0, 0\n %all = zext {ty} %r to i512"),
        };
        let show = "%bits = select i1 %nan, i512 -1, i512 %all\n %low = trunc i512 %bits to i64\n %rest = lshr i512 %bits, 64\n %high = trunc i512 %rest to i64";
        writeln!(ir, "define void @f{index}() {{\n %r = {code}\n {bits}\n {show}\n call i32 (ptr, ...) @printf(ptr @format, i32 {index}, i64 %high, i64 %low)\n ret void\n}}").unwrap();
    }
    ir += &format!(
        "define i32 @main() {{\n{}ret i32 0\n}}",
        (0..cases.len()).map(|index| format!("call void @f{index}()\n")).collect::<String>()
    );
    let (found, expected) =
        (csmith::interpret(&trace(&ir, "")).unwrap(), tools::pipe("lli-22 -O0", &ir));
    assert_eq!(expected.lines().count(), cases.len());
    let wrong: Vec<_> = cases
        .iter()
        .zip(found.lines().zip(expected.lines()))
        .filter(|(_, (ours, theirs))| ours != theirs)
        .take(5)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn undefined_behaviour_stops_the_run_at_its_instruction() {
    let cases = [
        (
            "%a = alloca [2 x i32]\n %p = getelementptr i32, ptr %a, i64 2\n store i32 0, ptr %p",
            "out of bounds: 4 bytes at offset 8",
            "store",
        ),
        (
            "%a = alloca i32\n %p = getelementptr inbounds i32, ptr %a, i64 9\n %q = getelementptr i32, ptr %p, i64 -9\n load i32, ptr %q",
            "pointer that is poison",
            "load",
        ),
        (
            "%p = call ptr @malloc(i64 4)\n call void @free(ptr %p)\n load i32, ptr %p",
            "use after free",
            "load",
        ),
        (
            "%p = call ptr @malloc(i64 4)\n call void @free(ptr %p)\n call void @free(ptr %p)",
            "double free",
            "@free",
        ),
        ("%p = call ptr @dangling()\n load i32, ptr %p", "function that has returned", "load"),
        ("load i32, ptr null", "null pointer", "load"),
        ("store i32 2, ptr @constant", "`@constant`, which is constant", "store"),
        ("%a = alloca i64, align 4\n load i64, ptr %a, align 8", "aligned to 8", "load"),
        ("sdiv i32 1, 0", "divides by zero", "sdiv"),
        ("srem i32 -2147483648, -1", "overflows", "srem"),
        (
            "%x = add nsw i32 2147483647, 1\n switch i32 %x, label %on []\n on:",
            "branches on is poison",
            "switch",
        ),
        (
            "%a = alloca i8\n %x = load i8, ptr %a\n %c = icmp eq i8 %x, 3\n br i1 %c, label %on, label %on\n on:",
            "branches on is undef",
            "br",
        ),
        ("%a = alloca i8\n load i8, ptr %a, !noundef !{}", "against `noundef`", "load"),
        ("load i32, ptr @constant, !range !{i32 2, i32 4}, !noundef !{}", "`range`", "load"),
        ("call i32 @strict(i32 10)", "returns is poison", "ret"),
        ("call i32 @strict(i64 1)", "other types", "call"),
        ("call i32 @puts(ptr noundef nonnull null)", "`nonnull`", "@puts"),
        (
            "%a = alloca i64\n %b = getelementptr i8, ptr %a, i64 1\n call void @llvm.memcpy(ptr %a, ptr %b, i64 4, i1 0)",
            "overlap",
            "memcpy",
        ),
        ("call void @llvm.assume(i1 false)", "assumes is false", "assume"),
        ("unreachable", "`unreachable`", "unreachable"),
    ];
    for (body, cause, place) in cases {
        let ending = end_of(&format!("{body}\n ret i32 0"), Limits::default());
        assert!(
            ending.kind == EndingKind::Undefined
                && ending.message.contains(cause)
                && ending.stack[0].code.contains(place),
            "{body}: {ending:?}"
        );
        assert_eq!(ending.stack.last().unwrap().function, "main");
    }
}

#[test]
fn undef_is_tracked_bit_by_bit_and_unused_poison_is_harmless() {
    let body = "%a = alloca i8
        %old = load i8, ptr %a
        %cleared = and i8 %old, -8
        %set = or i8 %cleared, 5
        store i8 %set, ptr %a
        %new = load i8, ptr %a
        %field = and i8 %new, 7
        %poison = shl i8 1, 9
        %chosen = select i1 true, i8 %field, i8 %poison
        %wide = zext i8 %chosen to i32
        %checked = call i32 @strict(i32 %wide)
        ret i32 %checked";
    assert_eq!(end_of(body, Limits::default()).status, Some(5));
    assert_eq!(
        end_of(&body.replace("%new, 7", "%new, 9"), Limits::default()).kind,
        EndingKind::Undefined
    );
}

#[test]
fn a_misaligned_access_only_warns_in_a_module_with_packed_structs() {
    let ir = "%packed = type <{ i8, i32 }>
        @g = global %packed <{ i8 1, i32 9 }>, align 4
        define i32 @main() {
          %r = load i32, ptr getelementptr (%packed, ptr @g, i32 0, i32 1), align 4
          ret i32 %r
        }";
    let mut run = start(ir, &[], "", Limits::default());
    assert_eq!(run.advance(u64::MAX).unwrap().status, Some(9));
    assert!(String::from_utf8(run.take_output().1).unwrap().contains("aligned to 4 bytes"));
}

#[test]
fn the_fill_calls_store_what_the_design_says() {
    let body = "%a = alloca [12 x i32]
        call void @__fill_i32(ptr %a, i32 12, i32 1)
        call void @__fill_i32(ptr null, i32 -1, i32 9)
        call void @__fill_rows_i32(ptr %a, i32 1, i32 3, i32 4, i32 2, i32 7)
        call void @putarray(i32 12, ptr %a)
        ret i32 0";
    let printed = csmith::interpret(&trace(&format!("define i32 @main() {{\n{body}\n}}"), ""));
    assert_eq!(printed.unwrap(), "12: 1 7 7 1 1 7 7 1 1 7 7 1\n");
}

#[test]
fn each_limit_has_its_own_message() {
    let limits = Limits { fuel: Some(100_000), memory: 1 << 20, depth: 50 };
    let cases = [
        ("br label %l\n l:\n br label %l", "out of fuel after 100000"),
        ("call i32 @main()\n ret i32 0", "limit of 50"),
        ("call ptr @malloc(i64 2000000)\n ret i32 0", "limit of 1 MiB"),
        ("alloca [4000000000 x i8]\n ret i32 0", "limit of 1 MiB"),
    ];
    for (body, cause) in cases {
        let ending = end_of(body, limits);
        assert!(ending.kind == EndingKind::Limit && ending.message.contains(cause), "{ending:?}");
    }
    // Frames are data, so the default depth needs no stack of ours.
    assert!(
        end_of("call i32 @main()\n ret i32 0", Limits::default())
            .message
            .contains("limit of 200000")
    );
}

#[test]
fn the_memory_limit_counts_what_the_interpreter_itself_needs() {
    let limits = Limits { fuel: Some(2_000_000), memory: 1 << 20, depth: u32::MAX };
    let repeated = |body: &str, times: u32| {
        format!(
            "br label %l\n l:\n %i = phi i32 [0, %0], [%j, %l]\n {body}\n %j = add i32 %i, 1
            %more = icmp ult i32 %j, {times}\n br i1 %more, label %l, label %end\n end:\n ret i32 0"
        )
    };
    let linked = |size| format!("%p = call ptr @calloc(i64 1, i64 {size})\n store ptr %p, ptr %p");
    for body in [
        repeated(&linked(16), 10_000),
        repeated(&linked(200_000), 2),
        repeated("call void @putint(i32 -1000000000)", 100_000),
        "call i32 @main()\n ret i32 0".into(),
    ] {
        let ending = end_of(&body, limits);
        assert!(ending.message.contains("limit of 1 MiB"), "{body}: {ending:?}");
    }
    for body in [
        repeated("call ptr @dangling()", 30_000),
        repeated(&(linked(100_000) + "\n call void @free(ptr %p)"), 50),
        repeated("call ptr @calloc(i64 1, i64 900000)", 1),
    ] {
        assert_eq!(end_of(&body, limits).status, Some(0), "{body}");
    }
}

#[test]
fn a_long_copy_may_overlap() {
    let body = "%p = call ptr @calloc(i64 1, i64 200000)
        %mark = getelementptr i8, ptr %p, i64 65535
        store i8 7, ptr %mark
        %next = getelementptr i8, ptr %p, i64 1
        call ptr @memmove(ptr %next, ptr %p, i64 199999)
        call ptr @memmove(ptr %p, ptr %next, i64 199999)
        %word = load i32, ptr %mark, align 1
        %is_right = icmp eq i32 %word, 7
        %status = zext i1 %is_right to i32
        ret i32 %status";
    assert_eq!(end_of(body, Limits::default()).status, Some(1));
}

#[test]
fn a_triple_alone_gives_the_layout_that_llvm_has_for_it() {
    let body = "%S = type {i8, i64, ptr, i8, double, i8, i128}
        define i32 @main() {
        ret i32 ptrtoint (ptr getelementptr (%S, ptr null, i32 1) to i32)\n}";
    let triples = "x86_64-linux-gnu i686-linux-gnu i686-pc-windows-msvc aarch64-linux-gnu \
        armv7-linux-gnueabi riscv32 riscv64 wasm32 powerpc64 mips s390x";
    for triple in triples.split(' ') {
        let ir = format!("target triple = \"{triple}\"\n{body}");
        let status = |ir: &str| start(ir, &[], "", Limits::default()).advance(9).unwrap().status;
        assert_eq!(status(&ir), status(&tools::pipe("opt-22 -S", &ir)), "{triple}");
    }
}

#[test]
fn a_paused_run_can_be_copied_and_each_copy_goes_on_alike() {
    let ir = crate::random_programs::program(5, 8);
    let mut run = start(&ir, &[], "", Limits::default());
    assert_eq!(run.advance(300), None);
    let mut copy = run.clone();
    while copy.advance(1).is_none() {}
    run.advance(u64::MAX);
    assert_eq!(copy.executed(), run.executed());
    let expected = tools::pipe("lli-22 -O0", &ir);
    assert_eq!(
        [run, copy].map(|mut run| String::from_utf8(run.take_output().0).unwrap()),
        [expected.clone(), expected]
    );
}
