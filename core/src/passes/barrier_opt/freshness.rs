//! Which pointers are sure to point into a fresh object or the stack: a forward must-analysis.
//!
//! A safepoint empties the set, an allocation empties it and adds its result, joins intersect, and
//! phis are judged edge by edge. Asking only whether a safepoint lies between the allocation and
//! the write would be unsound: in a loop, one that follows the write precedes the next write.

use crate::analysis::{Cfg, PhiEntries, Problem, solve};
use crate::ir::{Block, Function, GcCall, Inst, Module, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// For each offset or cast of a pointer, the pointer that it goes back to.
fn roots(func: &Function) -> FxHashMap<Value, Value> {
    let is_derived =
        |opcode| matches!(opcode, Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast);
    let mut roots = FxHashMap::default();
    for inst in func.all_code() {
        let (mut root, mut chain) = (Value::from(inst), Vec::new());
        while !roots.contains_key(&root)
            && let Some((data, &[source, ..])) = func.definition(root)
            && is_derived(data.opcode)
        {
            // Unreachable code may derive a pointer from itself.
            roots.insert(root, root);
            chain.push(std::mem::replace(&mut root, source));
        }
        let root = roots.get(&root).copied().unwrap_or(root);
        roots.extend(chain.into_iter().map(|derived| (derived, root)));
    }
    roots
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
    entries: PhiEntries,
    roots: FxHashMap<Value, Value>,
    /// Stack slots, and choices among them. No safepoint changes these.
    on_stack: FxHashSet<Value>,
}

impl<'a> Freshness<'a> {
    pub fn new(func: &'a Function, module: &'a Module) -> Freshness<'a> {
        let (cfg, entries, roots) = (Cfg::new(func), PhiEntries::new(func), roots(func));
        let mut this =
            Freshness { func, module, cfg, entries, roots, on_stack: FxHashSet::default() };
        let mut choosers = FxHashMap::<Value, Vec<Value>>::default();
        for inst in func.all_code().filter(|&inst| module.address_space(func[inst].ty).is_some()) {
            if matches!(func[inst].opcode, Opcode::Alloca | Opcode::Phi | Opcode::Select) {
                this.on_stack.insert(inst.into());
                for choice in choices(func, inst) {
                    choosers.entry(this.root(choice)).or_default().push(inst.into());
                }
            }
        }
        // What may choose a pointer that is not on the stack is not on it either.
        let mut work: Vec<Value> =
            choosers.keys().copied().filter(|choice| !this.on_stack.contains(choice)).collect();
        while let Some(other) = work.pop() {
            this.on_stack.remove(&other);
            work.extend(choosers.remove(&other).unwrap_or_default());
        }
        this
    }

    /// The pointer that `value` is an offset or a cast of.
    pub fn root(&self, value: Value) -> Value {
        self.roots.get(&value).copied().unwrap_or(value)
    }

    pub fn is_on_stack(&self, pointer: Value) -> bool {
        self.on_stack.contains(&self.root(pointer))
    }

    fn is_safe(&self, fresh: &BTreeSet<Value>, pointer: Value) -> bool {
        self.is_on_stack(pointer) || fresh.contains(&self.root(pointer))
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
                _ = if is_safe { fresh.insert(inst.into()) } else { fresh.remove(&inst.into()) };
            }
            _ => {}
        }
    }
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
        let safe = self.entries.on(from, to).filter(|&(_, value)| self.is_safe(fresh, value));
        let safe: Vec<Value> = safe.map(|(phi, _)| phi.into()).collect();
        self.func.phis(to).for_each(|phi| _ = fresh.remove(&phi.into()));
        fresh.extend(safe);
    }

    fn join(&self, fresh: &mut Self::Fact, other: Self::Fact) {
        fresh.retain(|value| other.contains(value));
    }
}
