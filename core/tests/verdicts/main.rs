//! Verdict tests. Each file here is given to `irstep check --keep-going`, with those of its line
//! `; flags:`. Its lines `; expect: STEP FUNCTION OUTCOME` are all the results.

#[path = "../support/shell.rs"]
mod shell;

use libtest_mimic::{Arguments, Trial};
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verdicts");
    let names =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let trial = |name: String| {
        let text = std::fs::read_to_string(folder.join(&name)).unwrap();
        Trial::test(name, move || {
            gets_what_it_expects(&text);
            Ok(())
        })
    };
    let trials = names.filter(|name| name != "main.rs").map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn gets_what_it_expects(text: &str) {
    let lines =
        |start| text.lines().filter_map(move |line| line.strip_prefix(start)).collect::<Vec<_>>();
    let flags = lines("; flags: ").join(" ");
    let (_, report) = shell::check(&format!("case --keep-going {flags}"), &[("case", text)]);
    assert_eq!(shell::outcomes(&report), lines("; expect: "), "{report:#}");
}
