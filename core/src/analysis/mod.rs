//! Facts about a function that passes and views share. Each is computed afresh when it is needed.

mod address;
mod alias;
mod cfg;
mod dataflow;
mod dominators;
mod induction;
mod liveness;
mod loops;
mod nest;

pub use address::{Address, step_back};
pub use alias::{Aliasing, Location, Transfer, escape};
pub use cfg::{Adjacency, Cfg};
pub use dataflow::{Problem, solve};
pub use dominators::{DomTree, Dominance};
pub use induction::{Counter, Induction, constant, edge_test, element_size, no_wrap};
pub use liveness::Liveness;
pub use loops::{Loop, LoopData, Loops};
pub use nest::{LoopBody, Nest};
