//! Measures how time and memory grow when a program has ten times as much of one thing.
//!
//! `cargo bench --bench scaling -- [--all] [--from=MS] [--keep=DIR] [NAME...]`
//!
//! A NAME selects a work (`read`, `diff`, `match`, `layout`, `trace` or a pass), a shape, a
//! dimension or a form. `--all` prints each case as it ends, `--from` sets the least time of the
//! smaller run, and `--keep` leaves the inputs in a folder. It needs Linux's `/proc`.

mod shapes;
mod work;
mod writer;

use shapes::{SHAPES, Shape};
use std::path::PathBuf;
use std::process::Command;
use work::Cost;
use writer::Form;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FORMS: [(&str, Form); 3] =
    [("O0", Form::Slots), ("ssa", Form::Ssa), ("runtime", Form::Runtime)];
/// A size at which each kind of statement and loop occurs.
const SAMPLE: usize = 64;
const TURNS: usize = 2;
const SMALL_RUNS_A_TURN: usize = 5;

#[derive(Clone, Copy)]
struct Case {
    work: &'static str,
    shape: &'static Shape,
    form: (&'static str, Form),
}

impl Case {
    /// A pass gets SSA form, and another form if it has work there. Runtime calls are for the
    /// passes that have no other.
    fn is_wanted(self) -> bool {
        let is_busy = |form| !work::is_idle(self.work, &self.shape.text(form, SAMPLE, false));
        match self.form.1 {
            Form::Ssa => true,
            Form::Slots => is_busy(Form::Slots),
            Form::Runtime => !is_busy(Form::Ssa) && !is_busy(Form::Slots) && is_busy(Form::Runtime),
        }
    }

    fn names(self) -> [&'static str; 4] {
        [self.work, self.shape.name, self.shape.dimension, self.form.0]
    }
}

struct Growth {
    case: Case,
    size: usize,
    small: Cost,
    /// Or why the run did not end.
    large: Result<Cost, String>,
}

impl Growth {
    /// Of time, memory and output.
    fn ratios(&self) -> [f64; 3] {
        let Ok(large) = self.large else { return [f64::INFINITY, 0.0, 0.0] };
        let output = large.output as f64 / self.small.output.max(1) as f64;
        [large.ms / self.small.ms, large.peak_mb / self.small.peak_mb, output]
    }

    /// The worse ratio, as a share of what the target allows.
    fn share(&self) -> f64 {
        let [time, memory, output] = self.ratios();
        time.max(memory) / f64::max(13.0, 1.3 * output)
    }

    fn row(&self) -> String {
        let ([work, shape, _, form], Cost { ms, own_ms, .. }) = (self.case.names(), self.small);
        let [time, memory, output] = self.ratios();
        let rest = match &self.large {
            Ok(large) => format!(
                "{ms:.0} → {:.0} | {own_ms:.1} → {:.0} | {time:.1} | {memory:.1} | {output:.1}",
                large.ms, large.own_ms
            ),
            Err(why) => format!("{ms:.0} → {why} | | | |"),
        };
        format!("| {work} | {shape}, {form} | {} | {rest} |", self.size)
    }
}

struct Bench {
    folder: PathBuf,
    least_ms: f64,
}

impl Bench {
    /// Searches from `size` for a run that is just long enough, and compares it with a larger one.
    fn measure(&self, case: Case, mut size: usize) -> Growth {
        let run_small =
            |size| self.run(case, size).unwrap_or_else(|why| panic!("{:?}: {why}", case.names()));
        let mut small = run_small(size);
        while small.ms > 2.5 * self.least_ms && size > 1 {
            size /= 2;
            small = run_small(size);
        }
        while small.ms < self.least_ms {
            size += size.div_ceil(if small.ms < self.least_ms / 2.0 { 1 } else { 4 });
            small = run_small(size);
        }
        let first = Growth { case, size, small, large: self.run(case, 10 * size) };
        if first.share() <= 1.0 || first.large.is_err() {
            return first;
        }
        // A short run can slip between two bursts of other load, and a long one cannot. So a miss is
        // measured again, with the two sizes taking turns.
        let (mut smalls, mut larges) = (Vec::new(), Vec::new());
        for _ in 0..TURNS {
            smalls.extend([(); SMALL_RUNS_A_TURN].map(|()| run_small(size)));
            larges.push(self.run(case, 10 * size));
        }
        let large = larges.into_iter().collect::<Result<Vec<_>, _>>().map(|runs| mean(&runs));
        Growth { case, size, small: mean(&smalls), large }
    }

    fn run(&self, Case { work, shape, form }: Case, size: usize) -> Result<Cost, String> {
        let [input, twin] = [false, work == "match"].map(|is_twin| {
            let end = if is_twin { "-twin" } else { "" };
            let path = self.folder.join(format!("{}-{}-{size}{end}.ll", shape.name, form.0));
            if !path.exists() {
                std::fs::write(&path, shape.text(form.1, size, is_twin)).unwrap();
            }
            path
        });
        let seconds = (self.least_ms / 4.0).ceil();
        let mut command = Command::new("prlimit");
        command.args([format!("--cpu={seconds}"), "--core=0".into()]);
        command.arg(std::env::current_exe().unwrap()).args(["--run", work]).args([input, twin]);
        let result = command.output().expect("util-linux is installed");
        serde_json::from_slice(&result.stdout).map_err(|_| match &result.stderr[..] {
            [] => format!("over {seconds} s"),
            errors => String::from_utf8_lossy(errors).replace('\n', " "),
        })
    }
}

fn mean(runs: &[Cost]) -> Cost {
    let of = |part: fn(&Cost) -> f64| runs.iter().map(part).sum::<f64>() / runs.len() as f64;
    Cost { ms: of(|run| run.ms), own_ms: of(|run| run.own_ms), ..runs[0] }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let ["--run", work, input, twin] = args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        return println!("{}", serde_json::to_string(&work::run(work, input, twin)).unwrap());
    }
    let option = |name| args.iter().find_map(|arg| arg.strip_prefix(name));
    let (least_ms, is_verbose) =
        (option("--from=").map_or(20.0, |ms| ms.parse().unwrap()), option("--all").is_some());
    let cases = select(args.iter().filter(|arg| !arg.starts_with("--")));

    let mut results = Vec::new();
    for group in cases.chunk_by(|a, b| a.names()[1..] == b.names()[1..]) {
        let scratch = tempfile::tempdir().unwrap();
        let folder = option("--keep=").map_or(scratch.path().into(), PathBuf::from);
        std::fs::create_dir_all(&folder).unwrap();
        let bench = Bench { folder, least_ms };
        // All works start from one size, so that most share their inputs.
        let mut size = SAMPLE;
        let work = if group[0].shape.has_pipeline() { "trace" } else { "read" };
        while bench.run(Case { work, ..group[0] }, size).unwrap().ms < least_ms / 2.0 {
            size *= 2;
        }
        for &case in group.iter().filter(|case| case.is_wanted()) {
            let growth = bench.measure(case, 2 * size);
            if is_verbose {
                eprintln!("{}", growth.row());
            }
            results.push(growth);
        }
    }
    report(&results);
}

/// Names of one kind are alternatives, and names of several kinds must all fit.
fn select<'a>(names: impl Iterator<Item = &'a String>) -> Vec<Case> {
    let mut cases = Vec::new();
    for shape in SHAPES {
        for form in FORMS {
            cases.extend(work::names().map(|work| Case { work, shape, form }));
        }
    }
    // A shape that has its own pipeline is only traced, and only in SSA form.
    cases.retain(|case| match case.shape.has_pipeline() {
        true => case.work == "trace" && case.form.1 == Form::Ssa,
        false => case.work != "trace",
    });
    let mut wanted: [Vec<&str>; 4] = Default::default();
    for name in names {
        let kind = cases.iter().find_map(|case| case.names().iter().position(|it| it == name));
        wanted[kind.unwrap_or_else(|| panic!("nothing is called `{name}`"))].push(name);
    }
    cases.retain(|case| {
        wanted.iter().zip(case.names()).all(|(any, name)| any.is_empty() || any.contains(&name))
    });
    cases
}

fn report(results: &[Growth]) {
    println!("| Ten times the | Cases | Met | Most time | Most memory |\n|---|---|---|---|---|");
    for group in results.chunk_by(|a, b| a.case.shape.dimension == b.case.shape.dimension) {
        let [time, memory] = [0, 1].map(|quantity| {
            let ratio = |growth: &Growth| growth.ratios()[quantity];
            let worst = group.iter().max_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap();
            format!("{:.1} × (`{}`)", ratio(worst), worst.case.work)
        });
        let met = group.iter().filter(|growth| growth.share() <= 1.0).count();
        println!(
            "| {} | {} | {met} | {time} | {memory} |",
            group[0].case.shape.dimension,
            group.len()
        );
    }
    let listed: Vec<_> = results.iter().filter(|it| it.share() > 1.0).collect();
    if !listed.is_empty() {
        println!("\n| Work | Shape | Size | ms | ms after reading | Time | Memory | Output |");
        println!("|---|---|---|---|---|---|---|---|");
        listed.iter().for_each(|growth| println!("{}", growth.row()));
    }
}
