//! One function a subcommand.

use crate::args::{CfgArgs, Format, LinkArgs, OptArgs, TraceArgs};
use crate::load::{listed, load};
use crate::report::{output, refuse};
use crate::{Refused, Verdict};
use irstep::diff::Summary;
use irstep::document::Cursor;
use irstep::text::{print_function_module, print_module};
use irstep::trace::FixpointEnd;
use irstep::view::show;
use serde::Serialize;

pub fn opt(args: OptArgs) -> Result<Verdict, Refused> {
    let loaded = load(&args.source)?;
    // Nothing was asked to change the module, so a pair is printed as it was given.
    let step = loaded.step(args.step.or(loaded.is_bare_pair().then_some(0)))?;
    let module = loaded.trace.module_at(step);
    let text = match args.function {
        None => print_module(&module),
        Some(wanted) => match loaded.function(&wanted)? {
            name if module.functions.contains_key(&name) => print_function_module(&module, name),
            _ => return Err(refuse(format!("`{wanted}` does not exist after step {step}"))),
        },
    };
    let verdict = loaded.judge(step);
    output(args.output.as_deref(), &text).map(|()| verdict)
}

/// A step in `trace --json`.
#[derive(Serialize)]
struct Row<'a> {
    pass: &'a str,
    changed: Vec<&'a str>,
    added: u32,
    removed: u32,
}

pub fn trace(args: TraceArgs) -> Result<Verdict, Refused> {
    #[derive(Serialize)]
    struct Json<'a> {
        steps: Vec<Row<'a>>,
    }
    let loaded = load(&args.source)?;
    let (trace, summary) = (&loaded.trace, Summary::of(&loaded.trace));
    let row = |index: usize| {
        let names = summary.functions(index).keys().map(|&name| trace.pool().unquoted(name));
        let (pass, total) = (trace.steps()[index].pass(), summary.total(index));
        Row { pass, changed: names.collect(), added: total.added, removed: total.removed }
    };
    let steps: Vec<_> = (0..=trace.last()).map(row).collect();
    let text = match args.json {
        true => serde_json::to_string(&Json { steps }).expect("rows are plain data") + "\n",
        false => table(&steps, trace.steps()),
    };
    let verdict = loaded.judge(trace.last());
    // Freeing a large trace piece by piece takes a noticeable part of the command's time.
    std::mem::forget(loaded);
    output(None, &text).map(|()| verdict)
}

fn table(rows: &[Row], steps: &[irstep::trace::Step]) -> String {
    let cells = |(index, (row, step)): (usize, (&Row, &irstep::trace::Step))| {
        let end = step.round.and_then(|round| round.end).map(|end| match end {
            FixpointEnd::Settled => " (fixed point)",
            FixpointEnd::Capped(_) => " (cap reached)",
        });
        let changed = listed(&row.changed, 3) + end.unwrap_or_default();
        [
            index.to_string(),
            row.pass.escape_debug().to_string(),
            format!("+{}", row.added),
            format!("-{}", row.removed),
            step.round.map(|round| format!("round {}", round.number)).unwrap_or_default(),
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

pub fn cfg(args: CfgArgs) -> Result<Verdict, Refused> {
    let loaded = load(&args.source)?;
    let (name, step) = (loaded.function(&args.function)?, loaded.step(args.step)?);
    let graph = show::step(&loaded.trace, Cursor { function: Some(name), step, from: None }).graph;
    let title = loaded.trace.pool().unquoted(name);
    let text = match args.format {
        Format::Svg => graph.to_svg(title),
        Format::Dot => graph.to_dot(title),
    };
    let verdict = loaded.judge(step);
    output(None, &text).map(|()| verdict)
}

pub fn link(args: LinkArgs) -> Result<Verdict, Refused> {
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
    document.place = cursor.place(&loaded.trace);
    document.shown = Some(cursor.hash(&loaded.trace));
    let base = args.base.split('#').next().unwrap_or_default();
    output(None, &format!("{base}#{}\n", document.to_link().map_err(refuse)?))
        .map(|()| Verdict::Sound)
}

pub fn runtime() -> Result<Verdict, Refused> {
    output(None, include_str!("runtime.ll")).map(|()| Verdict::Sound)
}
