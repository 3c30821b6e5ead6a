//! The `irstep` command. `docs/cli.md` is its manual.

mod args;
mod commands;
mod load;
mod report;

use args::{Cli, Command};
use clap::Parser;
use std::process::ExitCode;

/// The command could not do its job, and has said why.
struct Refused;

/// What a command that did its job found.
enum Verdict {
    Sound,
    /// A pass or the verifier reports an error.
    Faulty,
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Opt(args) => commands::opt(args),
        Command::Trace(args) => commands::trace(args),
        Command::Cfg(args) => commands::cfg(args),
        Command::Link(args) => commands::link(args),
    };
    ExitCode::from(match result {
        Ok(Verdict::Sound) => 0,
        Ok(Verdict::Faulty) => 1,
        Err(Refused) => 2,
    })
}
