//! File tests. Each `.ll` file under `tests/files` starts with `; passes: PIPELINE` and ends with
//! what is expected of it, as comments: messages, remarks and output. `UPDATE_EXPECT=1` rewrites
//! that part.

#[path = "../support/files.rs"]
mod files;
#[allow(dead_code, reason = "the tests of the engine use the rest")]
#[path = "../support/tools.rs"]
mod tools;
#[path = "../support/traces.rs"]
mod traces;

use files::{Case, DIVIDER, cases, test_dir};
use irstep::passes::PASSES;
use irstep::text::{parse, print_module};
use irstep::trace::Trace;
use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;
use traces::{messages, trace};

fn main() -> ExitCode {
    let of_file = |case: Case| {
        let name = case.path.strip_prefix(test_dir("files")).unwrap().display().to_string();
        trial(name, || gives_what_it_expects_and_llvm_agrees_on_validity(case))
    };
    let mut trials: Vec<Trial> = cases().into_iter().map(of_file).collect();
    trials.push(trial("every_pass_fires_and_declines".into(), every_pass_fires_and_declines));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// A test that fails by panicking, as a `#[test]` does.
fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn gives_what_it_expects_and_llvm_agrees_on_validity(Case { path, input, pipeline }: Case) {
    let mut lines = messages(&input);
    let is_valid = parse(&input).module.is_some() && {
        let trace = trace(&input, &pipeline);
        lines.extend(remarks(&trace));
        let (module, is_valid) = (trace.module_at(trace.last()), !trace.has_errors(trace.last()));
        if is_valid {
            let output = print_module(&module);
            tools::pipe("opt-22 -disable-output", &output);
            lines.extend(output.lines().map(str::to_owned));
        }
        is_valid
    };
    if !is_valid {
        assert!(tools::normalized(input.as_bytes()).is_err(), "LLVM accepts {}", path.display());
    }
    let expected: String =
        lines.iter().map(|line| format!("; {line}").trim_end().to_owned() + "\n").collect();
    expect_test::expect_file![path].assert_eq(&format!("{input}{DIVIDER}{expected}"));
}

fn every_pass_fires_and_declines() {
    let traces = cases()
        .into_iter()
        .filter(|case| !case.pipeline.is_empty())
        .map(|case| trace(&case.input, &case.pipeline));
    let said: Vec<String> = traces.flat_map(|trace| remarks(&trace)).collect();
    for start in PASSES
        .iter()
        .flat_map(|pass| ["applied", "missed"].map(|kind| format!("{} {kind} ", pass.name())))
    {
        assert!(said.iter().any(|line| line.starts_with(&start)), "no file has `{start}`");
    }
}

fn remarks(trace: &Trace) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, step) in trace.steps().iter().enumerate() {
        for name in trace.function_names() {
            for (remark, text) in trace.remarks_at(index, name) {
                lines.push(format!(
                    "{} {} @{}: {text}",
                    step.pass(),
                    remark.kind.word(),
                    &trace.pool()[name]
                ));
            }
        }
    }
    lines
}
