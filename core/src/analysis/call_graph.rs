//! The call graph: which defined functions call which by name. Indirect calls are no edges.

use crate::Map;
use crate::ir::{Detail, Function, Module, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct CallGraph {
    bottom_up: Vec<Symbol>,
    recursive: FxHashSet<Symbol>,
}

impl CallGraph {
    pub fn new(module: &Module) -> CallGraph {
        let callees_of = |name| {
            let func = module.functions[&name].unpack();
            (name, direct_callees(&func, module).collect::<Vec<_>>())
        };
        let callees: Map<Symbol, Vec<Symbol>> = module.definitions().map(callees_of).collect();
        let bottom_up = postorder(&callees);
        let mut callers = FxHashMap::<Symbol, Vec<Symbol>>::default();
        for (&caller, callees) in &callees {
            callees.iter().for_each(|&callee| callers.entry(callee).or_default().push(caller));
        }
        // Kosaraju's algorithm: in this order, a search against the edges stays in one component.
        let (mut component, mut recursive) = (FxHashMap::default(), FxHashSet::default());
        for &root in bottom_up.iter().rev() {
            let mut work = Vec::from_iter((!component.contains_key(&root)).then_some(root));
            component.entry(root).or_insert(root);
            while let Some(callee) = work.pop() {
                for &caller in callers.get(&callee).into_iter().flatten() {
                    work.extend((!component.contains_key(&caller)).then_some(caller));
                    if *component.entry(caller).or_insert(root) == root {
                        recursive.extend([caller, callee]);
                    }
                }
            }
        }
        CallGraph { bottom_up, recursive }
    }

    /// The defined functions, each after those that it calls, but for recursion.
    pub fn bottom_up(&self) -> &[Symbol] {
        &self.bottom_up
    }

    /// Whether a chain of direct calls leads from the function back to it.
    pub fn is_recursive(&self, function: Symbol) -> bool {
        self.recursive.contains(&function)
    }
}

/// The function that each direct call in `func` names.
pub fn direct_callees(func: &Function, module: &Module) -> impl Iterator<Item = Symbol> {
    let calls = func.all_code().filter(|&inst| matches!(func[inst].detail, Detail::Call(_)));
    calls.filter_map(|call| module.global_name(func.operands(call)[0]))
}

/// The keys, each after those that it leads to, but for cycles.
pub fn postorder(callees: &Map<Symbol, Vec<Symbol>>) -> Vec<Symbol> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack: Vec<_> = callees.keys().rev().map(|&name| (name, false)).collect();
    while let Some((name, is_done)) = stack.pop() {
        if is_done {
            order.push(name);
        } else if let Some(called) = callees.get(&name).filter(|_| seen.insert(name)) {
            stack.push((name, true));
            stack.extend(called.iter().rev().map(|&callee| (callee, false)));
        }
    }
    order
}
