//! What the names of a listing stand for, as far as that shows without following its jumps.

use super::listing::{CodeObject, title_words};
use super::opcodes::BytecodeOp;
use crate::Map;
use crate::exec::is_known_to_llvm;
use crate::text::Diagnostic;
use rustc_hash::FxHashSet;

/// The index of the module's body among the code objects.
pub const MAIN: usize = 0;

pub struct PythonProgram<'t> {
    pub codes: Vec<CodeObject<'t>>,
    /// The code object of each `def` in the module's body.
    pub functions: Map<&'t str, usize>,
    /// The names of the module that are functions, or that one mentions. Others are `@main`'s own.
    pub globals: Map<&'t str, ()>,
    /// Whether each code object is a generator's.
    pub generators: Vec<bool>,
}

impl<'t> PythonProgram<'t> {
    pub fn new(codes: Vec<CodeObject<'t>>) -> Result<PythonProgram<'t>, Diagnostic> {
        let steps = &codes[MAIN].steps;
        if !steps.iter().any(|step| step.opcode == "RESUME") {
            return Err(steps[0].error("a listing of CPython 3.11 to 3.14 starts with `RESUME`: this one is older, or its start is missing"));
        }
        let key = |title| Vec::from_iter(title_words(title));
        let titles: Map<_, _> = codes.iter().map(|code| key(code.title)).zip(0..).skip(1).collect();
        let mut functions = Map::default();
        for (index, step) in steps.iter().enumerate() {
            if step.op != BytecodeOp::Constant || !step.detail.starts_with("<code") {
                continue;
            }
            let Some(&code) = titles.get(&key(step.detail)) else {
                return Err(step.error("the listing lacks the disassembly of this code object"));
            };
            let mut later = steps[index + 1..].iter();
            let user = later.find(|s| {
                !matches!(
                    s.op,
                    BytecodeOp::MakeFunction | BytecodeOp::SetAttribute | BytecodeOp::Nothing
                )
            });
            if let Some(store) = user.filter(|user| user.op == BytecodeOp::StoreGlobal)
                && functions.insert(store.detail, code).is_some_and(|earlier| earlier != code)
            {
                let name = store.detail;
                return Err(store.error(format!("`{name}` is defined twice: rename one of them")));
            }
        }
        let all = || codes.iter().flat_map(|code| &code.steps);
        // No jump leads to a handler, so following the jumps would overlook it.
        if let Some(handler) = all().find(|step| step.opcode == "PUSH_EXC_INFO") {
            return Err(handler.unsupported("`try` and `with`"));
        }
        let stores = all().filter(|step| step.op == BytecodeOp::StoreGlobal);
        let assigned: FxHashSet<_> = stores.map(|step| step.detail).collect();
        let mentioned = (codes[1..].iter().flat_map(|code| &code.steps))
            .filter(|step| {
                matches!(
                    step.op,
                    BytecodeOp::LoadGlobal | BytecodeOp::StoreGlobal | BytecodeOp::LoadName
                )
            })
            .map(|step| step.detail)
            .filter(|name| assigned.contains(name));
        let globals = functions.keys().copied().chain(mentioned).map(|name| (name, ())).collect();
        let is_generator =
            |code: &CodeObject| code.steps.iter().any(|s| s.op == BytecodeOp::StartGenerator);
        let generators: Vec<_> = codes.iter().map(is_generator).collect();
        if generators[MAIN] {
            return Err(steps[0].error(NO_MODULE));
        }
        Ok(PythonProgram { codes, functions, globals, generators })
    }

    /// The Python name of a function.
    pub fn name(&self, code: usize) -> &'t str {
        self.functions.iter().find(|(_, other)| **other == code).map_or("", |(name, _)| name)
    }

    /// The name of each local of `code` that is mentioned, by its index.
    pub fn locals(&self, code: usize) -> Map<usize, &'t str> {
        let steps = self.codes[code].steps.iter();
        let accesses =
            steps.filter(|step| matches!(step.op, BytecodeOp::LoadLocal | BytecodeOp::StoreLocal));
        accesses.map(|step| (step.arg, step.detail)).collect()
    }

    /// Whether another function than `code` itself names it.
    pub fn is_mentioned(&self, code: usize) -> bool {
        let name = self.name(code);
        let others = self.codes.iter().enumerate().filter(|(other, _)| *other != code);
        let mut steps = others.flat_map(|(_, other)| &other.steps);
        steps.any(|step| step.op == BytecodeOp::LoadGlobal && step.detail == name)
    }

    /// How many parameters `code` has at least: they are the first locals, and a local that some
    /// path reads before writing it is taken for one.
    pub fn least_arity(&self, code: usize) -> usize {
        let steps = &self.codes[code].steps;
        let is_read_first = |&local: &usize| {
            let (mut seen, mut work) = (vec![false; steps.len()], vec![0]);
            while let Some(at) = work.pop() {
                if seen.get_mut(at).is_none_or(|seen| std::mem::replace(seen, true)) {
                    continue;
                }
                let step = &steps[at];
                match step.op {
                    // From 3.12 on, this opcode tells that the local may be unbound.
                    BytecodeOp::LoadLocal if step.arg == local => {
                        return step.opcode != "LOAD_FAST_CHECK";
                    }
                    BytecodeOp::StoreLocal if step.arg == local => {}
                    BytecodeOp::Return | BytecodeOp::Raise => {}
                    BytecodeOp::Jump => work.push(step.target),
                    op if op.jumps() => work.extend([step.target, at + 1]),
                    _ => work.push(at + 1),
                }
            }
            false
        };
        let locals = self.locals(code).into_keys().filter(|&local| local < MAX_PARAMETERS);
        locals.filter(is_read_first).max().map_or(0, |last| last + 1)
    }
}

const MAX_PARAMETERS: usize = 256;

pub const NO_MODULE: &str = "this is the listing of one function, without its module: put the function in a file and run `python -m dis prog.py`";

/// The IR's name for a name of the module. It keeps clear of `@main` and of the C library.
pub fn link_name(name: &str) -> String {
    let is_taken = matches!(name, "main" | "printf" | "") || is_known_to_llvm(name);
    crate::ir::spell(format!("{}{name}", if is_taken { "py." } else { "" }).as_bytes())
}
