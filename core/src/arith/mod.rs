//! LLVM's arithmetic on plain numbers, exact in wrapping, poison and NaN.

pub mod float;
pub mod int;
pub mod narrow;

/// Why an operation has no ordinary result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The result is poison, for this reason.
    Poison(&'static str),
    /// Running it is undefined behaviour, for this reason.
    Undefined(&'static str),
}

fn poison_if(condition: bool, reason: &'static str) -> Result<(), Fault> {
    if condition { Err(Fault::Poison(reason)) } else { Ok(()) }
}
