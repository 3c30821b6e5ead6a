//! What real compilers print is read without loss, and still works after `basic`.

use crate::{messages, optimize, test_dir, tools};
use std::process::Command;

fn compile(command: &str, source: &str) -> String {
    let mut words = command.split(' ');
    tools::output(
        Command::new(words.next().unwrap())
            .args(words)
            .args(["-o", "-"])
            .arg(test_dir("programs").join(source)),
    )
}

/// Checks the round trip, and gives the IR after `basic`.
fn reads_without_loss(ir: &str, context: &str) -> String {
    assert_eq!(messages(ir), [""; 0], "{context}");
    let ours = tools::normalized(optimize(ir, "").as_bytes())
        .unwrap_or_else(|error| panic!("{context}: {error}"));
    // LLVM 22 no longer reads all that clang 14 prints; we rewrite those parts.
    match tools::normalized(ir.as_bytes()) {
        Ok(theirs) => assert!(
            ours == theirs,
            "{context}: {:?}",
            ours.lines().zip(theirs.lines()).find(|(a, b)| a != b)
        ),
        Err(error) => assert!(
            context.contains("-14")
                && ["no longer supported", "inrange", "callbr"]
                    .iter()
                    .any(|cause| error.contains(cause)),
            "{context}: {error}"
        ),
    }
    let optimized = optimize(ir, "basic");
    assert_eq!(
        String::from_utf8_lossy(
            &tools::attempt("opt-22 -disable-output", optimized.as_bytes()).stderr
        ),
        "",
        "{context}"
    );
    optimized
}

fn build_and_run(clang: &str, ir: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let (module, program) = (scratch.path().join("main.ll"), scratch.path().join("main"));
    std::fs::write(&module, ir).unwrap();
    tools::output(
        Command::new(clang).arg(&module).args(["-w", "-lm", "-lstdc++", "-o"]).arg(&program),
    );
    tools::output(&mut Command::new(program))
}

fn check_clang(clang: &str, source: &str) {
    for flags in ["-O0", "-O0 -g", "-O1 -fno-discard-value-names", "-O2 -g", "-O3 -ffast-math"] {
        let command = format!("{clang} -w -S -emit-llvm {flags}");
        let ir = compile(&command, source);
        let optimized = reads_without_loss(&ir, &command);
        assert_eq!(build_and_run("clang-22", &optimized), build_and_run(clang, &ir), "{command}");
    }
}

#[test]
fn c_from_clang_14() {
    check_clang("clang-14", "sample.c");
}

#[test]
fn c_from_clang_22() {
    check_clang("clang-22", "sample.c");
}

#[test]
fn cpp_from_clang_14() {
    check_clang("clang-14", "sample.cpp");
}

#[test]
fn cpp_from_clang_22() {
    check_clang("clang-22", "sample.cpp");
}

#[test]
fn rust_from_rustc() {
    for flags in ["-Copt-level=0", "-Copt-level=0 -g", "-Copt-level=3 -g"] {
        let command = format!(
            "rustc --edition=2024 --crate-type=lib --emit=llvm-ir -Ccodegen-units=1 {flags}"
        );
        reads_without_loss(&compile(&command, "sample.rs"), &command);
    }
}

#[test]
fn debug_info_never_changes_what_a_pass_does() {
    for (clang, source) in
        [("clang-14", "sample.c"), ("clang-22", "sample.c"), ("clang-22", "sample.cpp")]
    {
        let [plain, debug] = ["-g0", "-g"].map(|flag| {
            let ir = compile(&format!("{clang} -w -S -emit-llvm -O0 {flag}"), source);
            let stripped = tools::pipe("opt-22 -S -strip-debug", &optimize(&ir, "basic"));
            // Attribute groups and metadata are numbered differently.
            let code = stripped.lines().filter(|line| line.starts_with("  "));
            code.map(|line| line.split(['!', '#']).next().unwrap().to_owned()).collect::<Vec<_>>()
        });
        assert!(
            plain.len() > 100 && plain == debug,
            "{clang} {source}: {:?}",
            plain.iter().zip(&debug).find(|(a, b)| a != b)
        );
    }
}
