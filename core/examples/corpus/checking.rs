//! The checker on pairs that are known to be right or wrong, and on our own passes.

use crate::{Row, read, tools};
use irstep::check::{Checker, Options, Verdict};
use irstep::pipeline::PRESETS;
use irstep::{Pipeline, Trace};
use std::path::Path;

/// The pairs that Alive2 accepts and the LangRef does not. `docs/checking.md` gives each reason.
const DEPARTURES: [&str; 4] = ["bugs/pr10067", "bugs/pr11390", "bugs/pr23599", "calls/nocapture"];

pub fn rows(corpus: &Path) -> Vec<Row> {
    let [right, wrong] =
        ["pairs-right", "pairs-wrong"].map(|name| tools::files(&corpus.join(name), "ll"));
    let rebuilt =
        tools::files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/miscompiles"), "ll");
    let holds = |path: &Path, test: fn(&[Verdict]) -> bool| {
        let judge = |verdicts: Vec<_>| test(&verdicts).then_some(()).ok_or(format!("{verdicts:?}"));
        Some(pair(path).and_then(judge))
    };
    let differs = |path: &Path| {
        holds(path, |verdicts| {
            verdicts.iter().any(|verdict| matches!(verdict, Verdict::Differs(_)))
        })
    };
    let (departures, right): (Vec<_>, Vec<_>) = right.into_iter().partition(|path| {
        let name = path.file_name().unwrap().to_string_lossy();
        let stem = path.with_file_name(name.split('.').next().unwrap());
        DEPARTURES.iter().any(|departure| stem.ends_with(departure))
    });
    vec![
        Row::measure("`pairs-right`: no difference is reported", 100.0, &right, |path| {
            holds(path, |verdicts| !verdicts.iter().any(Verdict::is_bad))
        }),
        Row::measure(
            "`pairs-right`, the exceptions: a difference is reported",
            100.0,
            &departures,
            differs,
        ),
        Row::measure("`pairs-right` without target intrinsics: a tick", 70.0, &right, |path| {
            holds(path, |verdicts| {
                !verdicts.is_empty()
                    && verdicts.iter().all(|it| matches!(it, Verdict::Tested { .. }))
            })
            .filter(|_| !read(path).contains("@llvm.x86."))
        }),
        Row::measure("`pairs-wrong`: a difference is reported", 70.0, &wrong, differs),
        Row::measure("`pairs-wrong`: no tick", 90.0, &wrong, |path| {
            holds(path, |verdicts| {
                verdicts.is_empty()
                    || !verdicts.iter().all(|it| matches!(it, Verdict::Tested { .. }))
            })
        }),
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

fn pair(path: &Path) -> Result<Vec<Verdict>, String> {
    let mut trace = load(path).ok_or("it cannot be read")?;
    if !irstep::import::append_pair(&mut trace) {
        return Err("it holds no pair".into());
    }
    Ok(verdicts(&trace))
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
