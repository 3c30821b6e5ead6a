//! Which instructions of a function have run.
//!
//! A run leaves marks in the function's [`Code`](super::code::Code): on each edge that it takes, and on
//! each instruction that needs the general step. That costs the fast paths one store a branch. All
//! that comes before a mark in its block has run too.

use super::Program;
use crate::ir::{Inst, Symbol};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// Without phis, which run when the first other instruction of their block does.
    pub insts: FxHashSet<Inst>,
    /// A terminator, and the position of a target among its targets.
    pub edges: FxHashSet<(Inst, usize)>,
}

impl Program {
    /// What all runs of this program have executed of `function` since the last call.
    pub fn take_coverage(&self, function: Symbol) -> Coverage {
        let mut coverage = Coverage::default();
        let body = self.origin_of(function).and_then(|origin| self.bodies[origin.slot()].get());
        let Some(Ok(code)) = body else { return coverage };
        let (mut has_run, mut edges_end) = (false, code.edges.len());
        for plan in code.plans.iter().rev() {
            if plan.data.opcode.is_terminator() {
                has_run = false;
                for (position, edge) in code.edges[plan.edge as usize..edges_end].iter().enumerate()
                {
                    if edge.is_taken.take() {
                        has_run = true;
                        coverage.edges.insert((plan.inst, position));
                    }
                }
                edges_end = plan.edge as usize;
            }
            has_run |= plan.is_reached.take();
            coverage.insts.extend(has_run.then_some(plan.inst));
        }
        coverage
    }
}
