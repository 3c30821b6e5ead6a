//! `irstep check`

use crate::args::CheckArgs;
use crate::load::{load, load_pair};
use crate::report::{output, refuse};
use crate::{Conclusion, Refused, bisect};
use irstep::check::{Checked, Checker, Divergence, Options, Verdict};
use irstep::trace::Trace;
use serde::Serialize;
use std::path::Path;

/// How many unchecked functions the text lists. The JSON has all.
const MAX_LISTED: usize = 10;

/// The result, as `--json` prints it.
#[derive(Default, Serialize)]
pub struct Report {
    verdict: &'static str,
    pub first_bad_step: Option<VerdictEntry>,
    /// How many functions at how many steps were compared, and in how many runs.
    pub checked: usize,
    pub runs: u64,
    unchecked: Vec<VerdictEntry>,
    /// Undefined behaviour of `@main` before any pass.
    undefined_input: Option<String>,
    #[serde(skip)]
    is_invalid: bool,
}

/// What is said of one function at one step.
#[derive(Default, Serialize)]
pub struct VerdictEntry {
    pub step: usize,
    pub pass: String,
    pub function: Option<String>,
    pub reason: String,
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
}

#[derive(Serialize)]
pub struct Evidence {
    entry: String,
    input: Vec<String>,
    before: String,
    after: String,
    /// The first step that may be at fault.
    first_suspect: usize,
    diverges: Option<DivergenceEntry>,
}

/// Where the runs part.
#[derive(Serialize)]
struct DivergenceEntry {
    function: String,
    line: String,
    before: String,
    after: String,
    #[serde(skip)]
    sentence: String,
}

pub fn check(args: CheckArgs) -> Result<Conclusion, Refused> {
    let loaded = match &args.after {
        Some(after) => load_pair(&args.source.file, after)?,
        None => load(&args.source)?,
    };
    let trace = &loaded.trace;
    loaded.judge(trace.last());
    let mut report = match &args.exec {
        Some(command) => bisect::report(trace, command)?,
        None => interpret(trace, options(&args)?),
    };
    let changes_nothing = trace.last() > 0
        && report.unchecked.is_empty()
        && !trace.steps()[1..].iter().any(|step| step.has_changes());
    let status;
    (report.verdict, status) = match report.first_bad_step {
        Some(_) => (if report.is_invalid { "invalid" } else { "differs" }, 1),
        None if report.checked > 0 || changes_nothing => ("no-difference", 0),
        None => ("unchecked", 3),
    };
    let text = if args.json {
        serde_json::to_string(&report).expect("a report is plain data") + "\n"
    } else {
        words(&report, trace)
    };
    output(None, &text).map(|()| Conclusion::Status(status))
}

fn options(args: &CheckArgs) -> Result<Options, Refused> {
    let read = |path: &Path| {
        std::fs::read(path)
            .map_err(|error| refuse(format!("cannot read `{}`: {error}", path.display())))
    };
    let [stdin, expected] =
        [&args.input, &args.expect].map(|path| path.as_deref().map(read).transpose());
    let expected = expected?.map(|bytes| irstep::text::decode(&bytes).into_owned());
    let limits = args.limits.get();
    let options = Options { stdin: stdin?.unwrap_or_default(), expected, limits };
    options.flaw().map_or(Ok(options.clone()), |flaw| Err(refuse(flaw)))
}

/// Checks the steps in order, up to the first bad one.
fn interpret(trace: &Trace, options: Options) -> Report {
    let (mut checker, mut report) = (Checker::new(trace, options), Report::default());
    while let Some(Checked { step, function, verdict }) = checker.advance(trace) {
        let pass = trace.steps()[step].pass().to_owned();
        let entry =
            |reason| VerdictEntry { step, pass, function: Some(function), reason, evidence: None };
        report.is_invalid = matches!(verdict, Verdict::Invalid { .. });
        match verdict {
            Verdict::NoDifference { runs } => {
                (report.checked, report.runs) = (report.checked + 1, report.runs + u64::from(runs))
            }
            Verdict::Unchecked { reason } => report.unchecked.push(entry(reason)),
            Verdict::UndefinedInput { message } => report.undefined_input = Some(message),
            Verdict::Invalid { message } | Verdict::WrongInput { message } => {
                return Report { first_bad_step: Some(entry(message)), ..report };
            }
            Verdict::Differs(found) => {
                let evidence = Some(Evidence {
                    entry: found.entry,
                    input: found.input,
                    before: found.before,
                    after: found.after,
                    first_suspect: found.first_suspect.unwrap_or(step),
                    diverges: found.diverges.map(
                        |Divergence { function, line, before, after, sentence, .. }| {
                            DivergenceEntry { function, line, before, after, sentence }
                        },
                    ),
                });
                return Report {
                    first_bad_step: Some(VerdictEntry { evidence, ..entry(found.reason) }),
                    ..report
                };
            }
        }
    }
    report
}

fn words(report: &Report, trace: &Trace) -> String {
    let place = |entry: &VerdictEntry| {
        let function = entry.function.as_ref().map_or(String::new(), |name| format!(" in @{name}"));
        format!("step {} ({}){function}: {}", entry.step, entry.pass.escape_debug(), entry.reason)
    };
    let mut lines = vec![match (&report.first_bad_step, report.verdict) {
        (Some(bad), "invalid") => format!("invalid IR at {}", place(bad)),
        (Some(bad), _) => format!("differs at {}", place(bad)),
        (None, "unchecked") if trace.last() == 0 => {
            "not checked: there is no step; give passes with -p, a second file, or --expect".into()
        }
        (None, "unchecked") => "not checked".into(),
        (None, _) if report.checked == 0 => "no difference found: no step changes anything".into(),
        (None, _) => format!(
            "no difference found in {} runs ({} checked, {} not checked)",
            report.runs,
            report.checked,
            report.unchecked.len()
        ),
    }];
    if let Some(Evidence { entry, input, before, after, diverges, .. }) =
        report.first_bad_step.as_ref().and_then(|bad| bad.evidence.as_ref())
    {
        lines.push(format!("  @{entry} is run{}", if input.is_empty() { "" } else { " with" }));
        lines.extend(input.iter().map(|line| format!("    {line}")));
        lines.extend([format!("  before: {before}"), format!("  after:  {after}")]);
        if let Some(DivergenceEntry { function, line, sentence, .. }) = diverges {
            lines.push(format!("  the runs part in @{function}, at `{line}`"));
            lines.push(format!("    {sentence}"));
        }
    }
    lines.extend(report.undefined_input.clone());
    if report.first_bad_step.is_none() {
        lines.extend(
            report
                .unchecked
                .iter()
                .take(MAX_LISTED)
                .map(|entry| format!("  not checked: {}", place(entry))),
        );
        lines.extend((report.unchecked.len() > MAX_LISTED).then(|| {
            format!("  and {} more; --json lists all", report.unchecked.len() - MAX_LISTED)
        }));
    }
    lines.join("\n") + "\n"
}
