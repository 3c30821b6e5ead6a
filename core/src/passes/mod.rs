//! The passes, one a file, and the table that lists them.

mod barrier_opt;
mod constfold;
mod constprop;
mod context;
mod cse;
mod dce;
mod mem2reg;
mod sanitize_phis;
mod simplifycfg;

pub use context::{Pass, PassContext};

/// Every pass that irstep comes with.
pub const PASSES: &[Pass] = &[
    Pass::new(
        "mem2reg",
        "Turns stack slots that are only loaded and stored into SSA values",
        mem2reg::run,
    ),
    Pass::new(
        "constfold",
        "Computes operations on constants, and applies identities such as x + 0 = x",
        constfold::run,
    )
    .also_called(&["instsimplify"]),
    Pass::new(
        "constprop",
        "Follows constants through phis, along the branches that can be taken",
        constprop::run,
    )
    .also_called(&["sccp"]),
    Pass::new(
        "cse",
        "Reuses a value or a load that a dominating instruction already has",
        cse::run,
    )
    .also_called(&["early-cse"]),
    Pass::new(
        "dce",
        "Removes instructions whose result is unused and which have no effect",
        dce::run,
    ),
    Pass::new(
        "simplifycfg",
        "Folds constant branches, and removes, merges and bypasses blocks",
        simplifycfg::run,
    ),
    Pass::new(
        "barrier-opt",
        "Removes write barriers on fresh objects and the stack, and reports missing ones",
        barrier_opt::run,
    )
    .also_called(&["cj-barrier-opt"]),
    Pass {
        repairs_phis: true,
        ..Pass::new(
            "sanitize-phis",
            "Repairs hand-made phis whose entries do not match their block's edges",
            sanitize_phis::run,
        )
    },
];

/// The arguments of a remark, each turned into an [`Arg`](crate::trace::Arg).
macro_rules! args {
    ($($arg:expr),* $(,)?) => { [$($crate::trace::Arg::from($arg)),*] };
}
use args;
