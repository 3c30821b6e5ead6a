//! The call graph: which defined functions call which by name. Indirect calls are no edges.

use crate::Map;
use crate::ir::{Detail, Function, Inst, Module, Symbol, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Functions of C's and SysY's libraries, and of our runtime, that call nothing of the program.
const LIBRARY_LEAVES: &str = "__fill_i32 __fill_rows_i32 _sysy_starttime _sysy_stoptime abort \
    calloc free getarray getch getchar getfarray getfloat getint malloc memcmp memcpy memmove \
    memset printf putarray putch putchar putf putfarray putfloat putint puts realloc scanf \
    starttime stoptime strcmp strcpy strlen";

pub struct CallGraph {
    callees: Map<Symbol, Vec<Symbol>>,
    bottom_up: Vec<Symbol>,
    recursive: FxHashSet<Symbol>,
}

impl CallGraph {
    pub fn new(module: &Module) -> CallGraph {
        let mut calling_out = Vec::new();
        let callees_of = |name| {
            let func = module.functions[&name].unpack();
            let calls_out = |inst| {
                may_call_back(&func, module, inst)
                    && !has_final_body(module, func.operands(inst)[0])
            };
            calling_out.extend(func.all_code().any(calls_out).then_some(name));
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
        // Code that the graph does not show may call any function, and so close a cycle.
        let mut seen = FxHashSet::default();
        while let Some(name) = calling_out.pop() {
            if seen.insert(name) {
                recursive.extend((&module[name] != "main").then_some(name));
                calling_out.extend(callers.get(&name).into_iter().flatten());
            }
        }
        CallGraph { callees, bottom_up, recursive }
    }

    /// The defined functions, each after those that it calls, but for recursion.
    pub fn bottom_up(&self) -> &[Symbol] {
        &self.bottom_up
    }

    /// The functions that a defined function calls by name.
    pub fn callees(&self, function: Symbol) -> &[Symbol] {
        &self.callees[&function]
    }

    /// Whether a chain of direct calls leads from the function back to it, or into unknown code
    /// that might. Unknown code does not call `main`.
    pub fn may_recur(&self, function: Symbol) -> bool {
        self.recursive.contains(&function)
    }
}

/// Whether `inst` is a call that may run a function of the program.
pub fn may_call_back(func: &Function, module: &Module, inst: Inst) -> bool {
    let Detail::Call(_) = func[inst].detail else { return false };
    let Some(header) = module.callee(func.operands(inst)[0]) else { return true };
    let name = &module[header.name];
    let is_leaf = name.starts_with("llvm.")
        || module.has_attribute(header.attrs, "nocallback")
        || LIBRARY_LEAVES.split(' ').any(|leaf| leaf == name);
    !(is_leaf && module.functions[&header.name].is_declaration())
}

/// Whether the module has the body that a call of `callee` runs.
fn has_final_body(module: &Module, callee: Value) -> bool {
    module.callee(callee).is_some_and(|header| {
        !module.functions[&header.name].is_declaration() && !module.is_replaceable(header.linkage)
    })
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
