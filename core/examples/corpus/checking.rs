//! The checker on pairs that are known to be right or wrong, and on our own passes.

use crate::{Row, read, tools};
use irstep::check::{Checker, Options, Verdict};
use irstep::pipeline::PRESETS;
use irstep::{Pipeline, Trace};
use std::path::Path;

/// How many right pairs may differ: those of `docs/checking.md`, where Alive2 departs from the LangRef.
const DEPARTURES: f64 = 3.0;

pub fn rows(corpus: &Path) -> Vec<Row> {
    let [right, wrong] =
        ["pairs-right", "pairs-wrong"].map(|name| tools::files(&corpus.join(name), "ll"));
    let rebuilt =
        tools::files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/miscompiles"), "ll");
    let holds = |path: &Path, test: fn(&[Verdict]) -> bool| {
        let verdicts = pair(path);
        Some(if test(&verdicts) { Ok(()) } else { Err(format!("{verdicts:?}")) })
    };
    let differs = |path: &Path| {
        holds(path, |verdicts| {
            verdicts.iter().any(|verdict| matches!(verdict, Verdict::Differs(_)))
        })
    };
    let all_but_departures = 100.0 * (right.len() as f64 - DEPARTURES) / right.len() as f64;
    vec![
        Row::measure(
            "`pairs-right`: no difference is reported",
            all_but_departures,
            &right,
            |path| holds(path, |verdicts| !verdicts.iter().any(Verdict::is_bad)),
        ),
        Row::measure(
            "`pairs-right` without target intrinsics: really checked",
            70.0,
            &right,
            |path| {
                holds(path, |verdicts| {
                    verdicts.iter().any(|verdict| matches!(verdict, Verdict::Tested { .. }))
                })
                .filter(|_| !read(path).contains("@llvm.x86."))
            },
        ),
        Row::measure("`pairs-wrong`: a difference is reported", 70.0, &wrong, differs),
        Row::measure("Rebuilt miscompiles: a difference is reported", 100.0, &rebuilt, differs),
    ]
}

/// This takes far longer than all other rows together.
pub fn preset_row(corpus: &Path) -> Row {
    let valid = tools::files(&corpus.join("llvm-valid"), "ll");
    Row::measure("`llvm-valid`: no step of a preset differs", 100.0, &valid, presets_change_nothing)
}

fn verdicts(trace: &Trace) -> Vec<Verdict> {
    Checker::all(trace, Options::default()).map(|checked| checked.verdict).collect()
}

fn load(path: &Path) -> Option<Trace> {
    irstep::parse(&read(path)).module.map(Trace::new)
}

fn pair(path: &Path) -> Vec<Verdict> {
    let mut trace = load(path);
    trace.as_mut().map(irstep::import::append_pair);
    trace.as_ref().map_or(Vec::new(), verdicts)
}

fn presets_change_nothing(path: &Path) -> Option<Result<(), String>> {
    let input = load(path)?;
    Some(PRESETS.iter().try_for_each(|preset| {
        let mut trace = input.clone();
        Pipeline::parse(preset.name).unwrap().run(&mut trace);
        let bad =
            verdicts(&trace).into_iter().find(|verdict| matches!(verdict, Verdict::Differs(_)));
        bad.map_or(Ok(()), |verdict| Err(format!("{}: {verdict:?}", preset.name)))
    }))
}
