//! A trace: the input and what each step made of it.
//!
//! Readers ask for a function or the module at a step, and do not know where the steps came from.

mod dump;
mod remark;

pub use dump::{Dump, Listing, ListingKind, Unit};
pub use remark::{Arg, Remark, RemarkKind};

use crate::Map;
use crate::ir::{Declarations, Function, Lineage, Module, PackedFunction, Pool, Symbol};
use crate::verify::{Finding, verify};
use std::sync::Arc;

/// The steps of a program through a compiler. Step 0 is the input.
#[derive(Clone, Debug)]
pub struct Trace {
    pool: Arc<Pool>,
    steps: Vec<Step>,
    /// For each function, the steps that gave it a new state.
    history: Map<Symbol, Vec<usize>>,
}

/// One run of one pass over the module.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pass: String,
    /// Set inside a `fixpoint`.
    #[doc(hidden)]
    pub round: Option<Round>,
    /// A new state for each function that the step changed, declared or deleted.
    #[doc(hidden)]
    pub changes: Map<Symbol, Change>,
    /// The module's declarations, if the step changed them.
    #[doc(hidden)]
    pub decls: Option<Arc<Declarations>>,
    #[doc(hidden)]
    pub remarks: Map<Symbol, Arc<[Remark]>>,
    /// It may have changed what functions promise each other, so they cannot be judged one by one.
    #[doc(hidden)]
    pub is_module_wide: bool,
    /// Set if the step comes from a compiler's log.
    #[doc(hidden)]
    pub dump: Option<Dump>,
    /// What the log shows of a function without giving it a new state.
    #[doc(hidden)]
    pub listings: Map<Symbol, Listing>,
    /// The functions of `changes` in which nothing but metadata changed.
    #[doc(hidden)]
    pub metadata_only: Vec<Symbol>,
}

/// A step's place in the innermost `fixpoint` around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// Set on the last step of the last round.
    pub end: Option<FixpointEnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixpointEnd {
    /// A whole round changed nothing.
    Settled,
    /// The last round that was allowed, of this many, still changed something.
    Capped(u32),
}

/// What a step made of one function.
#[derive(Clone, Debug)]
pub struct Change {
    pub state: State,
    /// What the verifier finds wrong with the new state.
    pub findings: Vec<Finding>,
    pub lineage: Vec<Lineage>,
}

#[derive(Clone, Debug)]
pub enum State {
    Parsed(Arc<PackedFunction>),
    Deleted,
}

impl Change {
    /// The change to `function`, which is verified as a part of `module`.
    pub fn verified(function: Arc<PackedFunction>, module: &Module) -> Change {
        let findings = verify(&function.unpack(), module);
        Change { state: State::Parsed(function), findings, lineage: Vec::new() }
    }

    pub fn function(&self) -> Option<&Arc<PackedFunction>> {
        match &self.state {
            State::Parsed(function) => Some(function),
            State::Deleted => None,
        }
    }
}

impl Step {
    #[doc(hidden)]
    pub fn new(pass: impl Into<String>) -> Step {
        Step { pass: pass.into(), ..Step::default() }
    }

    /// The name of the pass; `input` for step 0.
    pub fn pass(&self) -> &str {
        &self.pass
    }

    /// Whether it changed anything.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty() || self.decls.is_some()
    }
}

impl Trace {
    /// A trace whose only step is the input, which is verified.
    pub fn new(module: Module) -> Trace {
        let verified = |(&name, function): (&Symbol, &Arc<PackedFunction>)| {
            (name, Change::verified(function.clone(), &module))
        };
        let changes = module.functions.iter().map(verified).collect();
        let mut trace = Trace { pool: module.pool, steps: Vec::new(), history: Map::default() };
        trace.push(Step { changes, decls: Some(module.decls), ..Step::new("input") });
        trace
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The index of the last step.
    pub fn last(&self) -> usize {
        self.steps.len() - 1
    }

    /// The module after `step`, or after the last step if there are not that many.
    pub fn module_at(&self, step: usize) -> Module {
        let state = |name| Some((name, self.packed_at(step, name)?.clone()));
        Module {
            functions: self.function_names().filter_map(state).collect(),
            ..self.declarations_at(step)
        }
    }

    /// The function after `step`, if it exists then.
    pub fn function_at(&self, step: usize, name: Symbol) -> Option<Function> {
        self.packed_at(step, name).map(|function| function.unpack())
    }

    /// What the pass of `step` said about a function, as sentences with code between backticks.
    pub fn remarks_at(&self, step: usize, name: Symbol) -> Vec<(&Remark, String)> {
        let Some(remarks) = self.steps.get(step).and_then(|step| step.remarks.get(&name)) else {
            return Vec::new();
        };
        let states = [step.saturating_sub(1), step].map(|step| self.function_at(step, name));
        let mut states = states.iter().flatten();
        let Some(before) = states.next() else { return Vec::new() };
        let (after, module) = (states.next().unwrap_or(before), self.declarations_at(step));
        remarks.iter().map(|remark| (remark, remark.text(&module, before, after))).collect()
    }

    /// Whether a function is invalid after `step`, or a pass up to it reported an error. A fault of
    /// the input that `sanitize-phis` has repaired is none.
    pub fn has_errors(&self, step: usize) -> bool {
        let remarks =
            self.steps.iter().take(step.saturating_add(1)).flat_map(|step| step.remarks.values());
        self.function_names().any(|name| !self.findings_at(step, name).is_empty())
            || remarks
                .flat_map(|remarks| remarks.iter())
                .any(|remark| remark.kind == RemarkKind::Error)
    }
}

/// For the engine, the views and the readers of stored traces.
#[doc(hidden)]
impl Trace {
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Lends the pool to `module` while `work` runs. A pool that is shared is copied when it grows.
    pub fn with_pool<T>(
        &mut self,
        module: &mut Module,
        work: impl FnOnce(&mut Trace, &mut Module) -> T,
    ) -> T {
        module.pool = std::mem::take(&mut self.pool);
        let result = work(self, module);
        self.pool = std::mem::take(&mut module.pool);
        result
    }

    /// Takes a pool that has grown from a copy of this trace's.
    pub fn adopt_pool(&mut self, pool: Arc<Pool>) {
        self.pool = pool;
    }

    /// The module after `step` without its functions: enough to print one, and cheap.
    pub fn declarations_at(&self, step: usize) -> Module {
        let mut steps = self.steps.iter().take(step.saturating_add(1)).rev();
        let decls = steps.find_map(|step| step.decls.clone()).unwrap_or_default();
        Module { pool: self.pool.clone(), decls, functions: Map::default() }
    }

    pub fn push(&mut self, step: Step) {
        for &name in step.changes.keys() {
            self.history.entry(name).or_default().push(self.steps.len());
        }
        self.steps.push(step);
    }

    /// Drops the steps after `last`.
    pub fn truncate(&mut self, last: usize) {
        self.steps.truncate(last + 1);
        self.history.retain(|_, steps| {
            steps.retain(|&step| step <= last);
            !steps.is_empty()
        });
    }

    /// Marks the last step as the end of its `fixpoint`. A reached cap is never overwritten.
    pub fn end_fixpoint(&mut self, end: FixpointEnd) {
        let round = self.steps.last_mut().and_then(|step| step.round.as_mut());
        if let Some(round) =
            round.filter(|round| !matches!(round.end, Some(FixpointEnd::Capped(_))))
        {
            round.end = Some(end);
        }
    }

    /// Every function that exists at some step, in the order in which they appear.
    pub fn function_names(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.history.keys().copied()
    }

    /// The steps that gave the function a new state, in order.
    pub fn changing_steps(&self, name: Symbol) -> &[usize] {
        self.history.get(&name).map_or(&[], Vec::as_slice)
    }

    /// The latest change of the function, up to and including `step`.
    pub fn change_at(&self, step: usize, name: Symbol) -> Option<&Change> {
        let steps = self.changing_steps(name);
        let latest = steps[..steps.partition_point(|&changing| changing <= step)].last()?;
        self.steps[*latest].changes.get(&name)
    }

    pub fn packed_at(&self, step: usize, name: Symbol) -> Option<&Arc<PackedFunction>> {
        self.change_at(step, name)?.function()
    }

    /// What is wrong with the function as it is after `step`.
    pub fn findings_at(&self, step: usize, name: Symbol) -> &[Finding] {
        self.change_at(step, name).map_or(&[], |change| &change.findings)
    }
}
