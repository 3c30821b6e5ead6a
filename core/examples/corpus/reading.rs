//! Reading valid IR without loss, and invalid IR without a panic.

use crate::{Row, read, tools};
use irstep::pipeline::{PRESETS, Pipeline};
use irstep::text::{parse, print_module};
use irstep::trace::Trace;
use std::path::Path;

pub fn rows(corpus: &Path) -> Vec<Row> {
    let [valid, invalid, student] = ["llvm-valid", "llvm-invalid", "student-ir"]
        .map(|name| tools::files(&corpus.join(name), "ll"));
    let survives_presets = |path: &Path| load(path).ok().map(|trace| presets_give_valid_ir(&trace));
    vec![
        Row::measure(
            "`llvm-valid`: LLVM prints the same for our output as for the input",
            99.0,
            &valid,
            |path| Some(round_trip(path)),
        ),
        Row::measure(
            "`llvm-valid`: LLVM accepts what each preset makes",
            100.0,
            &valid,
            survives_presets,
        ),
        Row::measure(
            "`student-ir`: LLVM accepts what each preset makes of a file that is read",
            100.0,
            &student,
            survives_presets,
        ),
        Row::measure(
            "`llvm-invalid`: no panic, and a message for each SSA, type or terminator fault",
            100.0,
            &invalid,
            |path| Some(is_reported(path)),
        ),
    ]
}

/// The trace of a file in which we find no error.
fn load(path: &Path) -> Result<Trace, String> {
    let parsed = parse(&read(path));
    let trace = Trace::new(parsed.module.ok_or_else(|| format!("{:?}", parsed.diagnostics))?);
    let finding =
        trace.function_names().flat_map(|name| trace.findings_at(0, name)).next().cloned();
    finding.map_or(Ok(trace), |finding| Err(finding.message))
}

fn round_trip(path: &Path) -> Result<(), String> {
    let ours = tools::normalized(print_module(&load(path)?.module_at(0)).as_bytes())?;
    let theirs = tools::normalized(&std::fs::read(path).unwrap())?;
    if ours == theirs {
        Ok(())
    } else {
        Err(format!("{:?}", ours.lines().zip(theirs.lines()).find(|(a, b)| a != b)))
    }
}

fn presets_give_valid_ir(input: &Trace) -> Result<(), String> {
    PRESETS.iter().try_for_each(|preset| {
        let mut trace = input.clone();
        Pipeline::parse(preset.name).unwrap().run(&mut trace);
        if trace.has_errors(trace.last()) {
            return Err(format!("{}: our verifier objects", preset.name));
        }
        let printed = print_module(&trace.module_at(trace.last()));
        tools::normalized(printed.as_bytes())
            .map(drop)
            .map_err(|error| format!("{}: {error}", preset.name))
    })
}

/// Words by which LLVM's complaint shows that it is about a rule that we leave to LLVM: one of an
/// attribute, an intrinsic, metadata, inline assembly, linkage or the order of uses.
const NOT_OUR_RULES: [&str; 22] = [
    "attribute",
    "allockind",
    "'sret'",
    "invalid value for",
    "takes an unsigned",
    "bundle",
    "@llvm.",
    "intrinsic global",
    "metadata",
    "module flag",
    "!range",
    "one range",
    "access scope",
    "nonnull",
    "!memprof",
    "constraint",
    "linkage",
    "comdat",
    "ifunc",
    "uselistorder",
    "no uses",
    "one use",
];

fn is_reported(path: &Path) -> Result<(), String> {
    if load(path).is_err() || !parse(&read(path)).diagnostics.is_empty() {
        return Ok(());
    }
    let complaint = tools::normalized(read(path).as_bytes()).err().unwrap_or_default();
    let is_left_to_llvm = NOT_OUR_RULES.iter().any(|word| complaint.to_lowercase().contains(word));
    if is_left_to_llvm { Ok(()) } else { Err(complaint) }
}
