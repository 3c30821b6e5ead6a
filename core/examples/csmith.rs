//! Holds the interpreter and the presets to `lli` on Csmith programs. `./x csmith COUNT` runs it.

#[path = "../tests/support/csmith.rs"]
mod csmith;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/tools.rs"]
mod tools;

use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(count) = std::env::args().nth(1).and_then(|count| count.parse().ok()) else {
        eprintln!("usage: csmith COUNT");
        return ExitCode::from(2);
    };
    let programs = (1..).filter_map(|seed| Some((seed, csmith::program(seed)?))).take(count);
    let failures = programs
        .filter_map(|(seed, ir)| {
            csmith::agrees_with_lli(&ir).err().map(|error| eprintln!("seed {seed}: {error}"))
        })
        .count();
    println!("{} of {count} programs keep their checksum", count - failures);
    ExitCode::from(u8::from(failures > 0))
}
