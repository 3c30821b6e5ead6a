//! Runs a module pass, and records all that it changed or deleted as one step.

use super::blame;
use crate::ir::{Describer, Module};
use crate::passes::ModuleContext;
use crate::trace::{Change, State, Step, Trace};
use std::sync::Arc;

pub(super) fn run(
    pass: fn(&mut ModuleContext),
    step: &mut Step,
    trace: &Trace,
    module: &mut Module,
) {
    let (functions, decls) = (module.functions.clone(), module.decls.clone());
    let is_invalid = |&name: &_| !trace.findings_at(trace.last(), name).is_empty();
    let invalid = functions.keys().copied().filter(is_invalid).collect();
    let mut cx =
        ModuleContext { module, invalid, remarks: Default::default(), lineage: Default::default() };
    pass(&mut cx);
    let ModuleContext { invalid, mut remarks, mut lineage, .. } = cx;
    for (&name, after) in &module.functions {
        if functions.get(&name).is_some_and(|before| Arc::ptr_eq(before, after)) {
            continue;
        }
        if functions.get(&name).is_some_and(|before| before.gists().is_some()) {
            after.describe(&mut Describer::new(module));
        }
        let lineage = lineage.remove(&name).unwrap_or_default();
        let change = Change { lineage, ..Change::verified(after.clone(), module) };
        for error in blame(step.pass(), &change).filter(|_| !invalid.contains(&name)) {
            remarks.entry(name).or_default().push(error);
        }
        step.changes.insert(name, change);
    }
    for &name in functions.keys().filter(|&name| !module.functions.contains_key(name)) {
        step.changes.insert(name, State::Deleted.into());
    }
    step.remarks.extend(remarks.into_iter().map(|(name, remarks)| (name, remarks.into())));
    step.decls = (!Arc::ptr_eq(&decls, &module.decls)).then(|| module.decls.clone());
    step.is_module_wide = step.has_changes();
}
