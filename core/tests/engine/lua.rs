//! All of Lua 5.4 through `basic`.

use crate::{instruction_count, optimize, test_dir, tools};
use std::process::Command;

/// Compiles `ir` with a small `main`, and runs the test script.
fn run_script(ir: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let (module, program) = (scratch.path().join("lua.ll"), scratch.path().join("lua"));
    std::fs::write(&module, ir).unwrap();
    tools::output(
        Command::new("clang-22")
            .arg(&module)
            .arg(test_dir("programs/lua_main.c"))
            .args(["-w", "-lm", "-o"])
            .arg(&program),
    );
    tools::output(Command::new(program).arg(test_dir("programs/script.lua")))
}

#[test]
fn lua_still_runs_and_ends_near_llvms_size_with_and_without_debug_info() {
    let plain = tools::lua_ir("-O0 -Xclang -disable-O0-optnone");
    let expected = run_script(&plain);
    assert!(expected.ends_with("done\n"), "{expected}");
    let llvms =
        instruction_count(&tools::pipe(&format!("opt-22 -S {}", tools::LLVM_BASIC), &plain));
    let counts = ["-O0", "-O0 -g"].map(|flags| {
        let output = optimize(&tools::lua_ir(flags), "basic");
        let verified = tools::attempt("opt-22 -disable-output", output.as_bytes());
        // Broken debug information is only a warning.
        assert_eq!(String::from_utf8_lossy(&verified.stderr), "");
        assert_eq!(run_script(&output), expected);
        instruction_count(&output)
    });
    assert_eq!(counts[0], counts[1]);
    assert!(
        counts[0] * 10 <= llvms * 11,
        "{} instructions are left; LLVM leaves {llvms}",
        counts[0]
    );
}
