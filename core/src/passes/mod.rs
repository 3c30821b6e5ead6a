//! The passes, one a file, and the table that lists them.

mod context;
mod dce;

pub use context::{Pass, PassContext};

/// Every pass that irstep comes with.
pub const PASSES: &[Pass] = &[Pass::new(
    "dce",
    "Removes instructions whose result is unused and which have no effect",
    dce::run,
)
.also_called(&[])];

/// The arguments of a remark, each turned into an [`Arg`](crate::trace::Arg).
macro_rules! args {
    ($($arg:expr),* $(,)?) => { [$($crate::trace::Arg::from($arg)),*] };
}
use args;
