//! Runs a module pass, and records all that it changed or deleted as one step.

use super::blame;
use crate::ir::{DenseIds, Describer, Module};
use crate::passes::ModuleContext;
use crate::trace::{Change, State, Step, Trace};
use rustc_hash::FxHashMap;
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
    let mut dense = FxHashMap::default();
    for (&name, state) in &mut module.functions {
        if let Some(ids) = DenseIds::of(&[state]) {
            *state = Arc::new(ids.compact(state));
            dense.insert(name, (ids, state.clone()));
        }
    }
    let mut cx =
        ModuleContext { module, invalid, remarks: Default::default(), lineage: Default::default() };
    pass(&mut cx);
    let ModuleContext { invalid, mut remarks, mut lineage, .. } = cx;
    for (name, (ids, _)) in &dense {
        remarks.get_mut(name).into_iter().flatten().for_each(|remark| remark.restore_ids(ids));
    }
    for index in 0..module.functions.len() {
        let (&name, after) = module.functions.get_index(index).expect("the index is in range");
        let (before, copy) = (functions.get(&name), dense.get(&name));
        let given = copy.map(|(_, state)| state).or(before);
        if let Some(before) = before.filter(|_| given.is_some_and(|it| Arc::ptr_eq(it, after))) {
            module.functions[index] = before.clone();
            continue;
        }
        let lineage = lineage.remove(&name).unwrap_or_default();
        let mut change = Change { lineage, ..Change::verified(after.clone(), module) };
        if let Some(((ids, _), before)) = copy.zip(before) {
            change.restore_ids(ids, before);
            module.functions.extend(change.function().map(|state| (name, state.clone())));
        }
        if before.is_some_and(|before| before.gists().is_some()) {
            module.functions[index].describe(&mut Describer::new(module));
        }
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
