//! The C front end on the tests of the SysY contest.

use crate::{Row, read, tools};
use irstep::check::mismatch;
use irstep::exec::{Limits, Run};
use irstep::frontend::Language;
use irstep::{Module, Pipeline, Trace, print_module};
use std::path::Path;
use std::process::Command;

pub fn rows(corpus: &Path) -> Vec<Row> {
    let all = tools::files(&corpus.join("sysy"), "sy");
    let verified = |path: &Path| {
        let result =
            tools::attempt("opt-22 -disable-output", print_module(&compile(path)?).as_bytes());
        // Broken debug information is only a warning.
        let complaint = String::from_utf8_lossy(&result.stderr).into_owned();
        if complaint.is_empty() { Ok(()) } else { Err(complaint) }
    };
    vec![
        Row::measure("`sysy`: `opt` accepts our IR", 100.0, &all, |path| Some(verified(path))),
        interpreted("`sysy/functional`: the right output with no passes", corpus, ""),
    ]
}

pub fn slow_rows(corpus: &Path) -> Vec<Row> {
    let all = tools::files(&corpus.join("sysy"), "sy");
    vec![
        interpreted("`sysy/functional`: the right output after `basic`", corpus, "basic"),
        interpreted("`sysy/functional`: the right output after `full`", corpus, "full"),
        Row::measure("`sysy`: the right output when clang compiles our IR", 100.0, &all, |path| {
            Some(native(path))
        }),
    ]
}

fn compile(path: &Path) -> Result<Module, String> {
    let text = read(path);
    let compiled = Language::SysY.compile(&text);
    compiled.module.ok_or_else(|| format!("{:?}", compiled.diagnostics))
}

fn stdin(path: &Path) -> Vec<u8> {
    std::fs::read(path.with_extension("in")).unwrap_or_default()
}

fn judge(path: &Path, output: &[u8], status: u8) -> Result<(), String> {
    let expected = read(&path.with_extension("out"));
    mismatch(&String::from_utf8_lossy(output), status, &expected).map_or(Ok(()), Err)
}

fn interpreted(claim: &'static str, corpus: &Path, pipeline: &str) -> Row {
    let run = |path: &Path| {
        let mut trace = Trace::new(compile(path)?);
        Pipeline::parse(pipeline).unwrap().run(&mut trace);
        let module = trace.module_at(trace.last());
        let main = module.find_function("main").ok_or("no `main`")?;
        let mut run = Run::start(module, main, &[], stdin(path), Limits::default())?;
        let ending = run.advance(u64::MAX).ok_or("it does not end")?;
        judge(path, &run.take_output().0, ending.status.ok_or(ending.message)?)
    };
    // This one runs 7 billion instructions, so it is left to clang.
    let is_light = |path: &Path| !path.ends_with("34_multi_loop.sy");
    let files = tools::files(&corpus.join("sysy/functional"), "sy");
    Row::measure(claim, 100.0, &files, |path| is_light(path).then(|| run(path)))
}

fn native(path: &Path) -> Result<(), String> {
    let scratch = tempfile::tempdir().unwrap();
    let [module, runtime, program] =
        ["module.ll", "runtime.ll", "main"].map(|name| scratch.path().join(name));
    std::fs::write(&module, print_module(&compile(path)?)).unwrap();
    std::fs::write(&runtime, tools::RUNTIME).unwrap();
    tools::output(
        Command::new("clang-22").args([module, runtime]).args(["-w", "-O2", "-o"]).arg(&program),
    );
    let result = tools::attempt(&format!("timeout 120 {}", program.display()), &stdin(path));
    judge(path, &result.stdout, result.status.code().ok_or("it crashes")? as u8)
}
