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

/// The rules that we leave to LLVM, each by words of its complaints.
const NOT_OUR_RULES: [&[&str]; 5] = [
    // Attributes.
    &[
        "attribute",
        "allockind",
        "'sret'",
        "invalid value for",
        "takes an unsigned",
        "sign-return",
        "swifttailcc",
        "immarg",
    ],
    // Operand bundles.
    &["bundle", "assumptions should", "argument should be an integer"],
    // Intrinsics.
    &[
        "intrinsic",
        "llvm.",
        "get_active_lane_mask",
        "get_vector_length",
        "ucmp/scmp",
        "va_start",
        "invalid exception behavior",
        "invalid rounding mode",
        "at least 2 bits wide",
        "return type and arguments must have the same number",
    ],
    // Metadata.
    &[
        "metadata",
        "module flag",
        "access scope",
        "!memprof",
        "nonnull",
        "noalias.addrspace",
        "range!",
        "range must not",
        "the lower limit",
    ],
    // Inline assembly, linkage and the order of uses.
    &[
        "constraint",
        "linkage",
        "comdat",
        "ifunc",
        "uselistorder",
        "has no uses",
        "has one use",
        "number of indexes",
    ],
];

/// A file that we find nothing in passes only if every one of LLVM's complaints is left to it.
fn is_reported(path: &Path) -> Result<(), String> {
    if load(path).is_err() || !parse(&read(path)).diagnostics.is_empty() {
        return Ok(());
    }
    let output = tools::normalized(read(path).as_bytes()).err().ok_or("LLVM accepts it")?;
    let is_left_to_llvm = |complaint: &&str| {
        NOT_OUR_RULES.concat().iter().any(|words| complaint.to_lowercase().contains(words))
    };
    match output.lines().filter(|line| is_complaint(line)).find(|line| !is_left_to_llvm(line)) {
        Some(complaint) => Err(complaint.to_owned()),
        None => Ok(()),
    }
}

/// Whether a line of LLVM's output is a message, and not the IR that one quotes.
fn is_complaint(line: &str) -> bool {
    let word = line.split(' ').next().unwrap_or("");
    let is_type = matches!(word, "ptr" | "label")
        || word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    !(word.is_empty()
        || is_type
        || word.starts_with(['!', '@', '^'])
        || line.ends_with("is broken!"))
}
