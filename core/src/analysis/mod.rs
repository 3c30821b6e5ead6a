//! Facts about a function that passes and views share. Each is computed afresh when it is needed.

mod cfg;
mod dominators;
mod loops;

pub use cfg::{Adjacency, Cfg};
pub use dominators::{DomTree, Dominance};
pub use loops::{Loop, LoopData, Loops};
