//! The interpreter's vector intrinsics, against `lli`.

use crate::{csmith, test_dir, tools, trace};
use irstep::check::{Checker, Options, Verdict};
use std::process::Command;

/// Each line leaves a `$V` in `%r`. Lanes that are off point outside `@memory`, or nowhere.
const CASES: &str = "
    %r = call $V @llvm.masked.load.v4i32.p0(ptr align 4 %late, $M, $V %a)
    %r = call $V @llvm.masked.load.v4i32.p0(ptr %late, i32 4, $M, $V %a)
    %r = call $V @llvm.masked.load.v4i32.p0(ptr null, i32 4, <4 x i1> zeroinitializer, $V %a)
    call void @llvm.masked.store.v4i32.p0($V %a, ptr align 4 %late, $M); $RELOAD
    call void @llvm.masked.store.v4i32.p0($V %a, ptr %late, i32 4, $M); $RELOAD
    %r = call $V @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %each, $M, $V %a)
    %r = call $V @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %each, i32 4, $M, $V %a)
    call void @llvm.masked.scatter.v4i32.v4p0($V %a, <4 x ptr> align 4 %each, $M); $RELOAD
    call void @llvm.masked.scatter.v4i32.v4p0($V %a, <4 x ptr> %each, i32 4, $M); $RELOAD
    %r = call $V @llvm.masked.expandload.v4i32(ptr %late, $M, $V %a)
    call void @llvm.masked.compressstore.v4i32($V %a, ptr %late, $M); $RELOAD
    %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 253, i8 255); %r = zext <4 x i1> %m to $V
    %r = call $V @llvm.stepvector.v4i32()
    %r = call $V @llvm.experimental.stepvector.v4i32()
    %r = call $V @llvm.vector.reverse.v4i32($V %a)
    %r = call $V @llvm.experimental.vector.reverse.v4i32($V %a)
    %r = call $V @llvm.vector.splice.v4i32($V %a, $V %b, i32 -1)
    %r = call $V @llvm.experimental.vector.splice.v4i32($V %a, $V %b, i32 1)
    %r = call $V @llvm.vector.splice.left.v4i32($V %a, $V %b, i32 3)
    %r = call $V @llvm.vector.splice.right.v4i32($V %a, $V %b, i32 3)
    %h = call $H @llvm.vector.extract.v2i32.v4i32($V %a, i64 2); %r = call $V @llvm.vector.insert.v4i32.v2i32($V %b, $H %h, i64 0)
    %r = call $V @llvm.vector.interleave2.v4i32($H <i32 1, i32 2>, $H <i32 3, i32 4>)
    %p = call {$H, $H} @llvm.vector.deinterleave2.v4i32($V %a); %h = extractvalue {$H, $H} %p, 1; %r = shufflevector $H %h, $H %h, $V <i32 0, i32 1, i32 2, i32 3>
    %r = call $V @llvm.experimental.vector.compress.v4i32($V %a, $M, $V %b)
    %s = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> <i1 0, i1 0, i1 1, i1 0>, i1 0); $SCALAR
    %s = call i32 @llvm.experimental.vector.extract.last.active.v4i32($V %a, $M, i32 9); $SCALAR
    %f = sitofp $V %a to $F; %t = call float @llvm.vector.reduce.fadd.v4f32(float 0.5, $F %f); %s = bitcast float %t to i32; $SCALAR
    %f = sitofp $V %a to $F; %t = call float @llvm.vector.reduce.fmul.v4f32(float 0.5, $F %f); %s = bitcast float %t to i32; $SCALAR";

const FUNCTION: &str = "
    store $V <i32 10, i32 20, i32 30, i32 40>, ptr @memory
    %late = getelementptr i32, ptr @memory, i64 1
    %each = getelementptr i32, ptr @memory, $V <i32 3, i32 -99, i32 3, i32 99>
    %a = freeze $V <i32 5, i32 -6, i32 7, i32 8>
    %b = freeze $V <i32 1, i32 2, i32 3, i32 4>
    $CASE
    %bits = bitcast $V %r to <2 x i64>
    %low = extractelement <2 x i64> %bits, i32 0
    %high = extractelement <2 x i64> %bits, i32 1
    call i32 (ptr, ...) @printf(ptr @format, i64 %high, i64 %low)
    ret i32 0";

#[test]
fn each_intrinsic_agrees_with_lli() {
    let of_ints = "add mul and or xor smax smin umax umin"
        .split(' ')
        .map(|name| format!("%s = call i32 @llvm.vector.reduce.{name}.v4i32($V %a); $SCALAR"));
    let of_floats = ["fmax", "fmin", "fmaximum", "fminimum"].map(|name| {
        format!("%f = sitofp $V %a to $F; %t = call float @llvm.vector.reduce.{name}.v4f32($F %f); %s = bitcast float %t to i32; $SCALAR")
    });
    for case in CASES.lines().skip(1).map(String::from).chain(of_ints).chain(of_floats) {
        let body = (FUNCTION.replace("$CASE", &case.replace("; ", "\n")))
            .replace("$RELOAD", "%r = load $V, ptr @memory")
            .replace("$SCALAR", "%r = insertelement $V %b, i32 %s, i32 0")
            .replace("$M", "<4 x i1> <i1 1, i1 0, i1 1, i1 0>")
            .replace("$V", "<4 x i32>")
            .replace("$H", "<2 x i32>")
            .replace("$F", "<4 x float>");
        let ir = format!(
            "@memory = global <4 x i32> zeroinitializer
            @format = constant [11 x i8] c\"%llx %llx\\0A\\00\"
            declare i32 @printf(ptr, ...)
            define i32 @main() {{{body}\n}}"
        );
        let found = csmith::interpret(&trace(&ir, ""));
        assert_eq!(found.unwrap(), tools::pipe("lli-22", &ir), "{case}");
    }
}

#[test]
fn vectorised_loops_print_what_the_plain_ones_do() {
    let ir = |clang: &str, flags: &str| {
        let flags = flags.split(' ').chain(["-S", "-emit-llvm", "-o", "-"]);
        tools::output(Command::new(clang).args(flags).arg(test_dir("programs/vector_loops.c")))
    };
    let expected = tools::pipe("lli-22", &ir("clang-22", "-O0"));
    for clang in ["clang-14", "clang-22"] {
        for flags in ["-O3 -march=x86-64-v3", "-O3 -march=x86-64-v4"] {
            let ir = ir(clang, flags);
            assert!(ir.contains("@llvm.masked.store"));
            assert_eq!(csmith::interpret(&trace(&ir, "")).unwrap(), expected, "{clang} {flags}");
        }
    }
}

#[test]
fn a_masked_load_that_sinks_past_a_store_differs() {
    let load = "%old = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %slot, <4 x i1> %on, <4 x i32> %new)";
    let store = "store <4 x i32> %new, ptr %slot, align 4";
    let function = |first, second| {
        format!(
            "define <4 x i32> @f(ptr %slot, <4 x i32> %new, <4 x i1> %on) {{\n{first}\n{second}\nret <4 x i32> %old\n}}"
        )
    };
    let mut trace = trace(&function(load, store), "");
    irstep::import::append_module(&mut trace, "sink", &function(store, load));
    let mut checked = Checker::all(&trace, Options::default());
    assert!(checked.any(|checked| matches!(checked.verdict, Verdict::Differs(_))));
}
