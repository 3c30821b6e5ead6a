//! Takes a text of IR through the parser, the verifier and a pipeline.

use irstep::pipeline::Pipeline;
use irstep::text::{LineIndex, parse};
use irstep::trace::Trace;

/// The trace of `pipeline` on `ir`, which must parse.
pub fn trace(ir: &str, pipeline: &str) -> Trace {
    let parsed = parse(ir);
    let mut trace = Trace::new(parsed.module.unwrap_or_else(|| panic!("{:#?}", messages(ir))));
    Pipeline::parse(pipeline).unwrap().run(&mut trace);
    trace
}

/// What the parser and the verifier say about `ir`, as `line:column: severity: message`.
pub fn messages(ir: &str) -> Vec<String> {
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
