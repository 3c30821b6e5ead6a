//! The command line, and its help.

use clap::{Args, Parser, Subcommand, ValueEnum};
use irstep::passes::PASSES;
use irstep::pipeline::PRESETS;
use std::path::PathBuf;

/// Step through compiler passes on LLVM IR and see what each one changes, and why
#[derive(Parser)]
#[command(name = "irstep", version, after_help = pass_table())]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the IR after a step
    #[command(after_help = pass_table())]
    Opt(OptArgs),
    /// List the steps, with the lines that each adds and removes
    #[command(after_help = pass_table())]
    Trace(TraceArgs),
    /// Draw what a step did to a function's control-flow graph
    #[command(after_help = pass_table())]
    Cfg(CfgArgs),
    /// Print a permalink that opens in the playground
    #[command(after_help = pass_table())]
    Link(LinkArgs),
}

#[derive(Args)]
pub struct Source {
    /// A file of LLVM IR, a permalink, or - for standard input
    pub file: PathBuf,
    /// Passes and presets to run, as in 'mem2reg,fixpoint<10>(constfold,dce)'
    #[arg(short, long, value_name = "PIPELINE")]
    pub passes: Option<String>,
}

#[derive(Args)]
pub struct OptArgs {
    #[command(flatten)]
    pub source: Source,
    /// The step to print; 0 is the input [default: the last]
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// Print only this function and what it refers to
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// Write to this file instead of standard output
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct TraceArgs {
    #[command(flatten)]
    pub source: Source,
    /// Print JSON instead of a table
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct CfgArgs {
    #[command(flatten)]
    pub source: Source,
    /// The function to draw
    #[arg(long, value_name = "F")]
    pub function: String,
    /// The step to draw; 0 is the input [default: the last]
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Svg)]
    pub format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Svg,
    Dot,
}

#[derive(Args)]
pub struct LinkArgs {
    #[command(flatten)]
    pub source: Source,
    /// The function to open at [default: the first]
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// The step to open at; 0 is the input [default: the last]
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// The playground's address
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    pub base: String,
}

fn pass_table() -> String {
    let names =
        PASSES.iter().map(|pass| pass.name()).chain(PRESETS.iter().map(|preset| preset.name));
    let width = names.map(str::len).max().unwrap_or(0);
    let mut table = String::from("Passes:\n");
    for pass in PASSES {
        let aliases = pass.aliases().join(", ");
        let aliases = if aliases.is_empty() { aliases } else { format!(" (also {aliases})") };
        table += &format!("  {:width$}  {}{aliases}\n", pass.name(), pass.summary());
    }
    table += "\nPresets:";
    for preset in PRESETS {
        table += &format!("\n  {:width$}  {}", preset.name, preset.summary);
        table += &format!("\n  {:width$}  {}", "", preset.pipeline);
    }
    table
}
