//! Tests of the IR, its text and the passes. LLVM's tools are the judge wherever they can be.

mod analyses;
mod barriers;
mod bytecode;
mod c;
mod checker;
mod compilers;
#[path = "../support/csmith.rs"]
mod csmith;
mod files;
mod folding;
mod generators;
mod interpreter;
mod library;
mod limits;
mod loops;
mod lowering;
mod mutation;
mod pastes;
mod pipelines;
#[allow(dead_code, reason = "the tests of views use the rest")]
#[path = "../support/properties.rs"]
mod properties;
#[path = "../support/python.rs"]
mod python;
mod random_programs;
mod real_programs;
#[path = "../support/tools.rs"]
mod tools;

use irstep::pipeline::Pipeline;
use irstep::text::{LineIndex, parse, print_module};
use irstep::trace::Trace;
use proptest::test_runner::{Config, RngSeed};

/// The trace of `pipeline` on `ir`, which must parse.
fn trace(ir: &str, pipeline: &str) -> Trace {
    let parsed = parse(ir);
    let mut trace = Trace::new(parsed.module.unwrap_or_else(|| panic!("{:#?}", messages(ir))));
    Pipeline::parse(pipeline).unwrap().run(&mut trace);
    trace
}

/// The IR after `pipeline`, which must be valid.
fn optimize(ir: &str, pipeline: &str) -> String {
    let trace = trace(ir, pipeline);
    let findings: Vec<_> =
        trace.function_names().flat_map(|name| trace.findings_at(trace.last(), name)).collect();
    assert!(!trace.has_errors(trace.last()), "{findings:#?}");
    print_module(&trace.module_at(trace.last()))
}

/// What the parser and the verifier say about `ir`, as `line:column: severity: message`.
fn messages(ir: &str) -> Vec<String> {
    let (parsed, lines) = (parse(ir), LineIndex::new(ir));
    let line = |offset, severity: &str, message: &str| {
        let (line, column) = lines.position(offset);
        format!("{line}:{column}: {severity}: {message}")
    };
    let diagnostics = parsed.diagnostics.iter();
    let mut all: Vec<_> = diagnostics
        .map(|found| {
            line(found.span.start, &format!("{:?}", found.severity).to_lowercase(), &found.message)
        })
        .collect();
    if let Some(trace) = parsed.module.map(Trace::new) {
        for name in trace.function_names() {
            let place = |place| parsed.source_map.span(name, place).unwrap().start;
            all.extend(
                trace
                    .findings_at(0, name)
                    .iter()
                    .map(|found| line(place(found.place), "invalid", &found.message)),
            );
        }
    }
    all
}

fn instruction_count(ir: &str) -> usize {
    parse(ir).module.unwrap().functions.values().map(|function| function.inst_count()).sum()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

/// A seeded source of choices, for generators whose output a tool judges in one batch.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}

fn test_dir(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}
