//! File tests. Each `.ll` file under `tests/files` starts with `; passes: PIPELINE` and ends with
//! what is expected of it, as comments: messages, remarks and output. `UPDATE_EXPECT=1` rewrites
//! that part.

use crate::{messages, test_dir, tools};
use irstep::passes::PASSES;
use irstep::slice::print_function_module;
use irstep::text::{parse, print_module};
use irstep::trace::Trace;

const DIVIDER: &str = "; ---- expected ----\n";

pub struct Case {
    pub path: std::path::PathBuf,
    pub input: String,
    pub pipeline: String,
}

pub fn cases() -> Vec<Case> {
    let read = |path: std::path::PathBuf| {
        let input =
            std::fs::read_to_string(&path).unwrap().split(DIVIDER).next().unwrap().to_owned();
        let pipeline =
            input.lines().next().unwrap().strip_prefix("; passes:").unwrap().trim().to_owned();
        Case { path, input, pipeline }
    };
    tools::files(&test_dir("files"), "ll").into_iter().map(read).collect()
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

#[test]
fn each_file_gives_what_it_expects_and_llvm_agrees_on_validity() {
    for Case { path, input, pipeline } in cases() {
        let mut lines = messages(&input);
        let is_valid = parse(&input).module.is_some() && {
            let trace = crate::trace(&input, &pipeline);
            lines.extend(remarks(&trace));
            let (module, is_valid) =
                (trace.module_at(trace.last()), !trace.has_errors(trace.last()));
            if is_valid {
                let output = print_module(&module);
                tools::pipe("opt-22 -disable-output", &output);
                lines.extend(output.lines().map(str::to_owned));
            }
            is_valid
        };
        if !is_valid {
            assert!(
                tools::normalized(input.as_bytes()).is_err(),
                "LLVM accepts {}",
                path.display()
            );
        }
        let expected: String =
            lines.iter().map(|line| format!("; {line}").trim_end().to_owned() + "\n").collect();
        expect_test::expect_file![path].assert_eq(&format!("{input}{DIVIDER}{expected}"));
    }
}

#[test]
fn every_pass_has_a_file_in_which_it_fires_and_one_in_which_it_declines() {
    let traces = cases()
        .into_iter()
        .filter(|case| !case.pipeline.is_empty())
        .map(|case| crate::trace(&case.input, &case.pipeline));
    let said: Vec<String> = traces.flat_map(|trace| remarks(&trace)).collect();
    for start in PASSES
        .iter()
        .flat_map(|pass| ["applied", "missed"].map(|kind| format!("{} {kind} ", pass.name())))
    {
        assert!(said.iter().any(|line| line.starts_with(&start)), "no file has `{start}`");
    }
}

#[test]
fn every_construct_means_the_same_to_llvm_after_a_round_trip() {
    let input = std::fs::read_to_string(test_dir("programs/constructs.ll")).unwrap();
    let output = crate::optimize(&input, "");
    assert_eq!(
        tools::normalized(output.as_bytes()).unwrap(),
        tools::normalized(input.as_bytes()).unwrap()
    );
    assert_eq!(crate::optimize(&output, ""), output);
    tools::pipe("opt-22 -disable-output", &crate::optimize(&input, "basic"));
}

#[test]
fn one_function_alone_is_accepted_by_llvm() {
    let module = parse(&std::fs::read_to_string(test_dir("programs/constructs.ll")).unwrap())
        .module
        .unwrap();
    for name in module.definitions() {
        tools::pipe("opt-22 -disable-output", &print_function_module(&module, name));
    }
    let excerpt = print_function_module(&module, module.find_function("vectors").unwrap());
    assert!(
        excerpt.contains("%pair = type")
            && !excerpt.contains("@memory")
            && !excerpt.contains("@floats"),
        "{excerpt}"
    );
}
