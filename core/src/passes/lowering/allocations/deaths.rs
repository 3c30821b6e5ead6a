//! Where buffers die and where they escape. A holder is live wherever one of its pointers is.

use super::holders::Holders;
use crate::analysis::{Cfg, Liveness};
use crate::ir::{Block, Function, Inst, Opcode, Use, Value};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub enum Point {
    /// The buffers escape through this instruction.
    Escape(Inst),
    After(Inst),
    /// The edge that this operand of a terminator stands for.
    Edge(Use),
}

/// Some holders lose their buffers.
pub struct Event {
    pub point: Point,
    pub holders: BTreeSet<Inst>,
    /// The others that are live there, which may hold the same buffers.
    pub others: BTreeSet<Inst>,
}

pub fn find(func: &Function, cfg: &Cfg, holders: &Holders) -> Vec<Event> {
    let (liveness, mut events) = (Liveness::new(func, cfg), Vec::new());
    let held = |values: &BTreeSet<Value>| -> BTreeSet<Inst> {
        values.iter().filter_map(|&value| holders.of(value)).collect()
    };
    let is_held = |&value: &Value| holders.of(value).is_some();
    for block in func.blocks().filter(|&block| holders.tree.is_reachable(block)) {
        let mut live: BTreeSet<Value> =
            liveness.live_out(block).into_iter().filter(is_held).collect();
        let code: Vec<Inst> =
            func.code(block).filter(|&at| func[at].opcode != Opcode::Phi).collect();
        let mut found = Vec::new();
        for &inst in code.iter().rev() {
            let operands = func.operands(inst);
            if !func[inst].opcode.is_terminator() && !operands.iter().any(is_held) {
                live.remove(&inst.into());
                continue;
            }
            let after = held(&live);
            live.remove(&inst.into());
            live.extend(operands.iter().copied().filter(is_held));
            let before = held(&live);
            let escaping =
                (0..operands.len()).filter(|&index| holders.escapes_by(Use { user: inst, index }));
            let escaping: BTreeSet<Inst> =
                escaping.filter_map(|at| holders.of(operands[at])).collect();
            let mut owed = &before - &escaping;
            owed.extend(holders.of(inst.into()));
            for (index, &operand) in operands.iter().enumerate().rev() {
                let Value::Block(to) = operand else { continue };
                let others = held(&crossing(func, &liveness, block, to));
                let point = Point::Edge(Use { user: inst, index });
                found.push(Event { point, holders: &owed - &others, others });
            }
            if !func[inst].opcode.is_terminator() {
                found.push(Event {
                    point: Point::After(inst),
                    holders: &owed - &after,
                    others: after,
                });
            }
            found.push(Event {
                point: Point::Escape(inst),
                others: &before - &escaping,
                holders: escaping,
            });
        }
        events.extend(found.into_iter().rev().filter(|event| !event.holders.is_empty()));
    }
    events
}

/// The values that are still needed behind an edge. A phi needs its entry only if it is live.
fn crossing(func: &Function, liveness: &Liveness, from: Block, to: Block) -> BTreeSet<Value> {
    let mut live = liveness.live_in(to);
    let phis: Vec<Inst> = func.phis(to).filter(|&phi| live.remove(&phi.into())).collect();
    let entries = phis.into_iter().flat_map(|phi| func.incoming(phi));
    live.extend(entries.filter(|&(_, source)| source == from).map(|(value, _)| value));
    live
}
