//! One function a subcommand.

use crate::args::{CfgArgs, Format, LinkArgs, OptArgs, TraceArgs};
use crate::load::{listed, load, load_for_output};
use crate::report::{output, output_in_pieces, refuse};
use crate::{Conclusion, Refused};
use irstep::diff::Summary;
use irstep::document::{Cursor, Place, Scope};
use irstep::slice::print_function_module;
use irstep::text::print_module_in_pieces;
use irstep::trace::{FixpointEnd, ListingKind, Step, Unit};
use irstep::view::{render, step_document};
use serde::Serialize;

/// A link to a log that is longer than this holds only the step that it shows.
const MAX_LOG_LINK_BYTES: usize = 512 << 10;

pub fn opt(args: OptArgs) -> Result<Conclusion, Refused> {
    let scope = Scope::State(args.step.unwrap_or(usize::MAX));
    let loaded = load_for_output(&args.source, scope, args.output.as_deref())?;
    // Nothing was asked to change the module, so a pair is printed as it was given.
    let step = loaded.step(args.step.or(loaded.is_bare_pair().then_some(0)))?;
    let module = loaded.trace.module_at(step);
    let function = args.function.as_deref().map(|wanted| loaded.function(wanted)).transpose()?;
    if let Some((name, wanted)) = function.zip(args.function)
        && !module.functions.contains_key(&name)
    {
        return Err(refuse(format!("`{wanted}` does not exist after step {step}")));
    }
    loaded.warn_if_partial(step, function);
    let verdict = loaded.judge(step);
    let written = output_in_pieces(args.output.as_deref(), |write| match function {
        Some(name) => write(&print_function_module(&module, name)),
        None => print_module_in_pieces(&module, write),
    });
    loaded.abandon();
    written.map(|()| verdict)
}

/// A step in `trace --json`.
#[derive(Serialize)]
struct StepRow<'a> {
    pass: &'a str,
    changed: Vec<&'a str>,
    added: u32,
    removed: u32,
    /// For a step of a log, what its pass ran on.
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
}

fn unit(step: &Step) -> Option<&'static str> {
    step.dump.as_ref().map(|dump| match dump.unit {
        Unit::Module => "module",
        Unit::Component => "component",
        Unit::Function => "function",
        Unit::Loop => "loop",
        Unit::Machine => "machine",
    })
}

/// What sets a change apart from an ordinary one.
fn kind(step: &Step) -> Option<&'static str> {
    let is_metadata = !step.changes.is_empty() && step.metadata_only.len() == step.changes.len();
    match step.listings.values().next().map(|listing| &listing.kind) {
        Some(ListingKind::Fragment) => Some("partial"),
        Some(ListingKind::Machine) => Some("machine"),
        Some(ListingKind::Unreadable { .. }) => Some("unreadable"),
        None => is_metadata.then_some("metadata"),
    }
}

pub fn trace(args: TraceArgs) -> Result<Conclusion, Refused> {
    #[derive(Serialize)]
    struct Json<'a> {
        steps: Vec<StepRow<'a>>,
    }
    let loaded = load(&args.source)?;
    let (trace, summary) = (&loaded.trace, Summary::of(&loaded.trace));
    let row = |index: usize| {
        let (step, total) = (&trace.steps()[index], summary.total(index));
        let changed = summary.functions(index);
        let listed = step.listings.keys().filter(|&name| !changed.contains_key(name));
        let names = changed.keys().chain(listed).map(|&name| trace.pool().unquoted(name));
        let (pass, unit, kind) = (step.pass(), unit(step), kind(step));
        StepRow {
            pass,
            changed: names.collect(),
            added: total.added,
            removed: total.removed,
            unit,
            kind,
        }
    };
    let steps: Vec<_> = (0..=trace.last()).map(row).collect();
    let text = match args.json {
        true => serde_json::to_string(&Json { steps }).expect("rows are plain data") + "\n",
        false => table(&steps, trace.steps()),
    };
    let verdict = loaded.judge(trace.last());
    loaded.abandon();
    output(None, &text).map(|()| verdict)
}

fn table(rows: &[StepRow], steps: &[Step]) -> String {
    let cells = |(index, (row, step)): (usize, (&StepRow, &Step))| {
        let end = step.round.and_then(|round| round.end).map(|end| match end {
            FixpointEnd::Settled => " (fixed point)",
            FixpointEnd::Capped(_) => " (cap reached)",
        });
        let kind = row.kind.map(|kind| format!(" ({kind})")).unwrap_or_default();
        let changed = listed(&row.changed, 3) + &kind + end.unwrap_or_default();
        let round = step.round.map(|round| format!("round {}", round.number));
        [
            index.to_string(),
            row.pass.escape_debug().to_string(),
            format!("+{}", row.added),
            format!("-{}", row.removed),
            round.or(row.unit.map(str::to_owned)).unwrap_or_default(),
            changed.trim_start().to_owned(),
        ]
    };
    let cells: Vec<_> = rows.iter().zip(steps).enumerate().map(cells).collect();
    let [a, b, c, d, e] =
        std::array::from_fn(|column| cells.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let line = |[step, pass, added, removed, round, changed]: &[String; 6]| {
        let line =
            format!("{step:>a$}  {pass:b$}  {added:>c$} {removed:>d$}  {round:e$}  {changed}");
        line.trim_end().to_owned() + "\n"
    };
    cells.iter().map(line).collect()
}

pub fn cfg(args: CfgArgs) -> Result<Conclusion, Refused> {
    let loaded = load(&args.source)?;
    let (name, step) = (loaded.function(&args.function)?, loaded.step(args.step)?);
    let graph = render::graph(&loaded.trace, Cursor { function: Some(name), step, from: None });
    loaded.warn_if_partial(step, Some(name));
    let title = loaded.trace.pool().unquoted(name);
    let text = match args.format {
        Format::Svg => graph.to_svg(title),
        Format::Dot => graph.to_dot(title),
    };
    let verdict = loaded.judge(step);
    output(None, &text).map(|()| verdict)
}

pub fn link(args: LinkArgs) -> Result<Conclusion, Refused> {
    let is_one_step = args.function.is_some() && args.step.is_some();
    let loaded = load(&args.source)?;
    let mut cursor = Cursor::find(&loaded.document.place, &loaded.trace);
    if let Some(wanted) = &args.function {
        cursor.function = Some(loaded.function(wanted)?);
    }
    // A link that gets no new steps stays where it was.
    if args.step.is_some() || args.source.passes.is_some() || loaded.document.place.step.is_none() {
        (cursor.step, cursor.from) = (loaded.step(args.step)?, None);
    }
    let mut document = loaded.document;
    document.place = Place { branch: document.place.branch.take(), ..cursor.place(&loaded.trace) };
    document.shown = Some(cursor.hash(&loaded.trace));
    let is_log = loaded.trace.steps()[0].dump.is_some();
    let link = match document.to_link() {
        Ok(link) if link.len() <= MAX_LOG_LINK_BYTES => link,
        _ if is_log && is_one_step => {
            let step = step_document(&loaded.trace, cursor, &document, None).map_err(refuse)?;
            step.to_link().map_err(refuse)?
        }
        Err(error) if is_log => {
            return Err(refuse(format!(
                "{error}; with `--function` and `--step`, the link holds just that part of the log"
            )));
        }
        link => link.map_err(refuse)?,
    };
    let base = args.base.split('#').next().unwrap_or_default();
    output(None, &format!("{base}#{link}\n")).map(|()| Conclusion::Sound)
}

pub fn runtime() -> Result<Conclusion, Refused> {
    output(None, include_str!("runtime.ll")).map(|()| Conclusion::Sound)
}
