//! Running LLVM's tools, which judge what we print, and building real programs with them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The passes of LLVM's that come closest to the preset `basic`.
pub const LLVM_BASIC: &str = "-passes=function(mem2reg,instsimplify,sccp,early-cse,dce,simplifycfg,instsimplify,early-cse,dce,simplifycfg)";

/// What `irstep runtime` prints.
pub const RUNTIME: &str = include_str!("../../src/bin/irstep/runtime.ll");

/// Runs a command line, split at spaces, on `input`. A missing tool is a failure.
pub fn attempt(command: &str, input: &[u8]) -> Output {
    let mut words = command.split(' ');
    let mut child = Command::new(words.next().unwrap())
        .args(words)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| {
            panic!("`{command}` did not start ({error}); `./x test` installs it")
        });
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A tool may stop reading early; its exit status tells the rest.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// What a command line prints for `input`. It must succeed.
pub fn pipe(command: &str, input: &str) -> String {
    stdout_of(command, attempt(command, input.as_bytes()))
}

/// What a command prints. It must succeed.
pub fn output(command: &mut Command) -> String {
    let result = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    stdout_of(&format!("{command:?}"), result)
}

fn stdout_of(command: &str, result: Output) -> String {
    assert!(
        result.status.success(),
        "{command} failed ({}):\n{}",
        result.status,
        String::from_utf8_lossy(&result.stderr)
    );
    String::from_utf8(result.stdout).unwrap()
}

/// What `opt-22 -S` prints for `ir`, comments aside, or its complaint.
pub fn normalized(ir: &[u8]) -> Result<String, String> {
    let result = attempt("opt-22 -S", ir);
    if !result.status.success() {
        return Err(String::from_utf8_lossy(&result.stderr).into_owned());
    }
    let text = String::from_utf8_lossy(&result.stdout);
    let code = text.lines().filter(|line| !line.starts_with(';'));
    Ok(code
        .map(|line| line.split("; preds = ").next().unwrap().trim_end())
        .collect::<Vec<_>>()
        .join("\n"))
}

/// The folder of a crate that the workspace depends on.
pub fn crate_dir(name: &str) -> PathBuf {
    let metadata = output(
        Command::new(env!("CARGO"))
            .args(["metadata", "--format-version=1"])
            .current_dir(env!("CARGO_MANIFEST_DIR")),
    );
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    let package =
        metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == name);
    Path::new(package.unwrap()["manifest_path"].as_str().unwrap()).parent().unwrap().to_owned()
}

/// The entries of a folder, in the order of their names.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The files below `folder` whose names end in `.extension`.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let below = |path: PathBuf| match path.is_dir() {
        true => files(&path, extension),
        false => {
            Vec::from_iter(path.extension().is_some_and(|found| found == extension).then_some(path))
        }
    };
    entries(folder).into_iter().flat_map(below).collect()
}

/// The C files of `folder`, compiled with `flags` and linked into one module.
pub fn linked_ir(folder: &Path, flags: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let mut clang = Command::new("clang-22");
    output(
        clang
            .args(["-w", "-c", "-emit-llvm"])
            .args(flags.split(' '))
            .args(files(folder, "c"))
            .current_dir(&scratch),
    );
    output(Command::new("llvm-link-22").arg("-S").args(entries(scratch.path())))
}

/// All of Lua 5.4 as one module, without a `main`.
pub fn lua_ir(flags: &str) -> String {
    let is_lua =
        |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with("lua-5.4");
    linked_ir(&entries(&crate_dir("lua-src")).into_iter().find(is_lua).unwrap(), flags)
}
