//! Which pointers are sure to point into a fresh object or the stack: a forward must-analysis.
//!
//! A safepoint empties the set, an allocation empties it and adds its result, joins intersect, and
//! phis are judged edge by edge. Asking only whether a safepoint lies between the allocation and
//! the write would be unsound: in a loop, one that follows the write precedes the next write.

use crate::analysis::{Cfg, Problem, solve};
use crate::ir::{Block, Function, GcCall, Inst, Module, Opcode, Value};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The pointer that `value` is an offset or a cast of.
pub fn root(func: &Function, value: Value) -> Value {
    let is_derived =
        |opcode| matches!(opcode, Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast);
    let source = |&value: &Value| {
        func.definition(value)
            .filter(|(data, _)| is_derived(data.opcode))
            .map(|(_, operands)| operands[0])
    };
    // Unreachable code may derive a pointer from itself.
    std::iter::successors(Some(value), source).take(func.inst_bound() + 1).last().unwrap_or(value)
}

/// The values that a phi or a select chooses among; none for any other instruction.
pub fn choices(func: &Function, inst: Inst) -> Vec<Value> {
    match func[inst].opcode {
        Opcode::Phi => func.incoming(inst).map(|(value, _)| value).collect(),
        Opcode::Select => func.operands(inst)[1..].to_vec(),
        _ => Vec::new(),
    }
}

pub struct Freshness<'a> {
    pub func: &'a Function,
    pub module: &'a Module,
    pub cfg: Cfg,
    /// Stack slots, and choices among them. No safepoint changes these.
    on_stack: FxHashSet<Value>,
}

impl<'a> Freshness<'a> {
    pub fn new(func: &'a Function, module: &'a Module) -> Freshness<'a> {
        let candidates = func.all_code().filter(|&inst| {
            matches!(func[inst].opcode, Opcode::Alloca | Opcode::Phi | Opcode::Select)
        });
        let mut pending: Vec<Inst> =
            candidates.filter(|&inst| module.address_space(func[inst].ty).is_some()).collect();
        let mut on_stack: FxHashSet<Value> = pending.iter().map(|&inst| inst.into()).collect();
        loop {
            let count = pending.len();
            pending.retain(|&inst| {
                choices(func, inst).iter().all(|&choice| on_stack.contains(&root(func, choice)))
                    || !on_stack.remove(&inst.into())
            });
            if pending.len() == count {
                return Freshness { func, module, cfg: Cfg::new(func), on_stack };
            }
        }
    }

    pub fn is_on_stack(&self, pointer: Value) -> bool {
        self.on_stack.contains(&root(self.func, pointer))
    }

    fn is_safe(&self, fresh: &BTreeSet<Value>, pointer: Value) -> bool {
        self.is_on_stack(pointer) || fresh.contains(&root(self.func, pointer))
    }

    /// Calls `visit` on each reachable instruction, with a test for what is safe just before it.
    pub fn each_instruction(&self, mut visit: impl FnMut(Inst, &dyn Fn(Value) -> bool)) {
        let at_start = solve(self, &self.cfg);
        for (block, mut fresh) in
            self.func.blocks().filter_map(|block| Some((block, at_start[block].clone()?)))
        {
            for inst in self.func.code(block) {
                visit(inst, &|pointer| self.is_safe(&fresh, pointer));
                self.step(inst, &mut fresh);
            }
        }
    }

    fn step(&self, inst: Inst, fresh: &mut BTreeSet<Value>) {
        match self.module.gc_call(self.func, inst) {
            Some(GcCall::Allocation) => *fresh = [inst.into()].into(),
            Some(GcCall::Safepoint) => fresh.clear(),
            None if self.func[inst].opcode == Opcode::Select => {
                let is_safe =
                    choices(self.func, inst).iter().all(|&choice| self.is_safe(fresh, choice));
                set(fresh, inst, is_safe);
            }
            _ => {}
        }
    }
}

fn set(fresh: &mut BTreeSet<Value>, inst: Inst, is_member: bool) {
    _ = if is_member { fresh.insert(inst.into()) } else { fresh.remove(&inst.into()) };
}

impl Problem for Freshness<'_> {
    type Fact = BTreeSet<Value>;
    const IS_FORWARD: bool = true;

    fn boundary(&self) -> Self::Fact {
        BTreeSet::new()
    }

    fn transfer(&self, block: Block, fresh: &mut Self::Fact) {
        self.func.code(block).for_each(|inst| self.step(inst, fresh));
    }

    fn cross(&self, from: Block, to: Block, fresh: &mut Self::Fact) {
        // All phis read what held before any of them is set.
        let is_safe = |phi| {
            self.func
                .incoming(phi)
                .any(|(value, source)| source == from && self.is_safe(fresh, value))
        };
        let judged: Vec<_> = self.func.phis(to).map(|phi| (phi, is_safe(phi))).collect();
        judged.into_iter().for_each(|(phi, is_safe)| set(fresh, phi, is_safe));
    }

    fn join(&self, fresh: &mut Self::Fact, other: Self::Fact) {
        fresh.retain(|value| other.contains(value));
    }
}
