//! Times the CLI beside LLVM on the same input, in one run.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/tools.rs"]
mod tools;

use std::process::{Command, Stdio};
use std::time::Instant;

const RUNS: usize = 9;

/// Seconds and peak megabytes of one run.
fn measure(command: &[&str]) -> [f64; 2] {
    let start = Instant::now();
    let result = Command::new("time")
        .args(["-f", "%M"])
        .args(command)
        .stdout(Stdio::null())
        .output()
        .expect("GNU time is installed");
    let seconds = start.elapsed().as_secs_f64();
    let errors = String::from_utf8_lossy(&result.stderr);
    assert!(result.status.success(), "{command:?} failed:\n{errors}");
    [
        seconds,
        errors.lines().last().and_then(|kilobytes| kilobytes.parse::<f64>().ok()).unwrap() / 1024.0,
    ]
}

/// Prints a row for time and one for memory. The two take turns, so that both meet the same load.
fn compare(work: &str, ours: &[&str], peer: &[&str]) {
    let runs: Vec<_> = (0..RUNS).map(|_| [measure(ours), measure(peer)]).collect();
    for (quantity, (unit, digits)) in [("s", 3), ("MB", 0)].into_iter().enumerate() {
        let [ours, peer] = [0, 1].map(|side| {
            let mut values: Vec<f64> = runs.iter().map(|run| run[side][quantity]).collect();
            values.sort_by(f64::total_cmp);
            values[RUNS / 2]
        });
        println!(
            "| {work} | {ours:.digits$} {unit} | {peer:.digits$} {unit} | {:.2} |",
            ours / peer
        );
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let lua = scratch.path().join("lua.ll");
    std::fs::write(&lua, tools::lua_ir("-O0 -Xclang -disable-O0-optnone")).unwrap();
    let (irstep, lua) = (env!("CARGO_BIN_EXE_irstep"), lua.to_str().unwrap());
    println!("| Work | irstep | LLVM 22 | Ratio |\n|---|---|---|---|");
    compare(
        "`trace -p basic` on Lua",
        &[irstep, "trace", lua, "-p", "basic"],
        &["opt-22", "-disable-output", tools::LLVM_BASIC, lua],
    );
    compare(
        "Read, verify and print Lua",
        &[irstep, "opt", lua],
        &["opt-22", "-S", "-passes=verify", lua],
    );
    for level in ["-O0", "-O1"] {
        let (source, loops) = (
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/loops.c"),
            scratch.path().join("loops.ll"),
        );
        tools::output(
            Command::new("clang-22")
                .args([level, "-fno-builtin", "-S", "-emit-llvm", source, "-o"])
                .arg(&loops),
        );
        let loops = loops.to_str().unwrap();
        compare(
            &format!("Interpret loops from `clang {level}`"),
            &[irstep, "run", loops],
            &["lli-22", "-force-interpreter", loops],
        );
    }
}
