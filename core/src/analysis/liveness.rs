//! Liveness: a value is live where some path leads to a use of it without passing its definition.
//!
//! A phi uses each entry at the end of that entry's block, and its result is live from the start
//! of its own.

use super::Cfg;
use super::dataflow::{Problem, solve};
use crate::ir::{Block, Function, Opcode, Value};
use cranelift_entity::SecondaryMap;
use std::collections::BTreeSet;

pub type Values = BTreeSet<Value>;

pub struct Liveness<'a> {
    problem: Live<'a>,
    at_end: SecondaryMap<Block, Option<Values>>,
}

impl<'a> Liveness<'a> {
    pub fn new(func: &'a Function, cfg: &Cfg) -> Liveness<'a> {
        Liveness { at_end: solve(&Live(func), cfg), problem: Live(func) }
    }

    /// What [`Liveness::new`] solves.
    pub fn problem(func: &'a Function) -> impl Problem<Fact = Values> {
        Live(func)
    }

    pub fn live_out(&self, block: Block) -> Values {
        self.at_end[block].clone().unwrap_or_default()
    }

    pub fn live_in(&self, block: Block) -> Values {
        let mut live = self.live_out(block);
        self.problem.transfer(block, &mut live);
        live
    }
}

struct Live<'a>(&'a Function);

fn is_variable(value: &Value) -> bool {
    matches!(value, Value::Inst(_) | Value::Arg(_))
}

impl Problem for Live<'_> {
    type Fact = Values;
    const IS_FORWARD: bool = false;

    fn boundary(&self) -> Values {
        Values::new()
    }

    fn transfer(&self, block: Block, live: &mut Values) {
        let func = self.0;
        let backwards = std::iter::successors(func.last_inst(block), |&inst| func.prev_inst(inst));
        for inst in
            backwards.filter(|&inst| !matches!(func[inst].opcode, Opcode::Phi | Opcode::Debug))
        {
            live.remove(&inst.into());
            live.extend(func.operands(inst).iter().copied().filter(is_variable));
        }
    }

    fn cross(&self, from: Block, to: Block, live: &mut Values) {
        self.0.phis(to).for_each(|phi| _ = live.remove(&phi.into()));
        let entries = self.0.phis(to).flat_map(|phi| self.0.incoming(phi));
        live.extend(
            entries
                .filter(|&(_, source)| source == from)
                .map(|(value, _)| value)
                .filter(is_variable),
        );
    }

    fn join(&self, live: &mut Values, other: Values) {
        live.extend(other);
    }
}
