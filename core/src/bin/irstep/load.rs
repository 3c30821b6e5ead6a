//! Turns FILE and `-p` into a trace.

use crate::args::Source;
use crate::report::{self, refuse};
use crate::{Refused, Verdict};
use irstep::document::{Cursor, Document, find_function, has_body, is_link};
use irstep::ir::Symbol;
use irstep::pipeline::Pipeline;
use irstep::text::{Diagnostic, MAX_INPUT_BYTES, Severity, SourceMap, decode, parse};
use irstep::trace::{FixpointEnd, RemarkKind, Trace};
use irstep::view::show::input_diagnostics;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// How many of a module's functions a message lists.
const MAX_LISTED: usize = 12;

pub struct Loaded {
    /// Its pipeline includes the passes of `-p`.
    pub document: Document,
    pub trace: Trace,
    /// What messages call the input.
    name: String,
    source_map: SourceMap,
}

pub fn load(source: &Source) -> Result<Loaded, Refused> {
    let added = pipeline("--passes", source.passes.as_deref().unwrap_or_default())?;
    let (name, mut document) = read(&source.file)?;
    let own = pipeline("<link>", &document.pipeline)?;
    let parts = [own, added].map(|part| part.to_string());
    let whole = pipeline("--passes", parts.join(",").trim_matches(','))?;
    document.pipeline = whole.to_string();

    let parsed = parse(&document.input);
    report::diagnostics(&name, &document.input, &parsed.diagnostics);
    let mut trace = Trace::new(parsed.module.ok_or(Refused)?);
    if let Some(frozen) = &document.frozen {
        frozen.thaw(&mut trace).map_err(refuse)?;
    }
    whole.run(&mut trace);
    let hash = || Cursor::find(&document.place, &trace).hash(&trace);
    if document.shown.as_ref().is_some_and(|shown| *shown != hash()) {
        let message = "this release computes other IR at the link's step than the one that made it";
        report::message(Severity::Warning, message);
    }
    Ok(Loaded { document, trace, name, source_map: parsed.source_map })
}

fn pipeline(name: &str, text: &str) -> Result<Pipeline, Refused> {
    Pipeline::parse(text).map_err(|error| {
        report::diagnostics(name, text, &[Diagnostic::error(error.span, error.message)]);
        Refused
    })
}

fn read(file: &Path) -> Result<(String, Document), Refused> {
    let argument = file.to_string_lossy();
    let (name, text) = if is_link(&argument) && !file.exists() {
        (String::new(), argument.into_owned())
    } else if argument == "-" {
        let unreadable = |error| refuse(format!("cannot read standard input: {error}"));
        ("<stdin>".to_owned(), read_text(io::stdin()).map_err(unreadable)?)
    } else {
        let unreadable = |error| refuse(format!("cannot read `{argument}`: {error}"));
        (argument.to_string(), File::open(file).and_then(read_text).map_err(unreadable)?)
    };
    match is_link(&text) {
        true => Ok(("<link>".to_owned(), Document::from_link(&text).map_err(refuse)?)),
        false => Ok((name, Document::new(text, ""))),
    }
}

fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(io::Error::other("it is larger than the limit of 256 MiB"));
    }
    Ok(decode(&bytes).into_owned())
}

impl Loaded {
    /// The step that `--step` asks for, or else the last.
    pub fn step(&self, wanted: Option<usize>) -> Result<usize, Refused> {
        let last = self.trace.last();
        match wanted.unwrap_or(last) {
            step if step <= last => Ok(step),
            step => Err(refuse(format!("there is no step {step}; the last is step {last}"))),
        }
    }

    /// The function that `--function` asks for, which must have a body at some step.
    pub fn function(&self, wanted: &str) -> Result<Symbol, Refused> {
        let trace = &self.trace;
        let found = find_function(trace, wanted)
            .or_else(|| find_function(trace, wanted.strip_prefix('@')?));
        match found {
            Some(name) if has_body(trace, name) => Ok(name),
            Some(_) => Err(refuse(format!("`{wanted}` is only declared, so it has no body"))),
            None => {
                let defined = trace.function_names().filter(|&name| has_body(trace, name));
                let names: Vec<_> = defined.map(|name| trace.pool().unquoted(name)).collect();
                let names =
                    if names.is_empty() { "none".into() } else { listed(&names, MAX_LISTED) };
                Err(refuse(format!("there is no function `{wanted}`; the input defines {names}")))
            }
        }
    }

    /// Reports the warnings and errors of the verifier and the passes, up to `last`.
    pub fn judge(&self, last: usize) -> Verdict {
        let trace = &self.trace;
        let findings = input_diagnostics(trace, &self.source_map, last);
        report::diagnostics(&self.name, &self.document.input, &findings);
        for (index, step) in trace.steps().iter().enumerate().take(last + 1) {
            let severity = |kind| match kind {
                RemarkKind::Warning => Some(Severity::Warning),
                RemarkKind::Error => Some(Severity::Error),
                RemarkKind::Applied | RemarkKind::Missed => None,
            };
            for (&name, remarks) in &step.remarks {
                if remarks.iter().all(|remark| severity(remark.kind).is_none()) {
                    continue;
                }
                let place =
                    format!("step {index} ({}), in `@{}`", step.pass(), &trace.pool()[name]);
                for (remark, text) in trace.remarks_at(index, name) {
                    if let Some(severity) = severity(remark.kind) {
                        report::message(severity, &format!("{place}: {text}"));
                    }
                }
            }
            if let Some(FixpointEnd::Capped(cap)) = step.round.and_then(|round| round.end) {
                let text =
                    format!("step {index}: `fixpoint<{cap}>` reached its cap before a fixed point");
                report::message(Severity::Warning, &text);
            }
        }
        if trace.has_errors(last) { Verdict::Faulty } else { Verdict::Sound }
    }
}

/// "a, b and 7 more"
pub fn listed(names: &[&str], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
