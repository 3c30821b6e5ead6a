//! What the checker needs to know about a run beyond its outcome.
//!
//! Some promises, such as `noalias` or type-based aliasing, make a run undefined in ways that are
//! not modelled exactly. Where one may be broken the run gets a doubt, and shows no difference.

mod contracts;
mod tags;

use crate::exec::calls::Callee;
use crate::exec::code::{CallPlan, Plan};
use crate::exec::{Cell, Machine, ObjectExtent, ObjectKind, Origin};
use crate::ir::{Detail, Flags, Symbol};
use contracts::Contract;
use rustc_hash::{FxHashMap, FxHashSet};
use tags::TaggedAccess;

/// How many choices of one run are recorded, so that they can be tried in other ways.
const MAX_CHOICES: usize = 16;

#[derive(Clone, Default)]
pub struct Audit {
    /// The first reason why this run is no firm ground for a verdict.
    pub doubt: Option<&'static str>,
    /// The first thing that the run needs and the text lacks.
    pub(super) gap: Option<&'static str>,
    /// A call of an unknown function has a `#N` that the text does not define.
    pub(super) lacks_attributes: bool,
    /// The run has stopped at a definition that a slice has left out.
    pub(super) has_met_left_out: bool,
    /// Whether the run makes each free choice for good, from this seed on, as any one run of the
    /// code after a step may. The run before it keeps them open.
    pub commits: bool,
    pub seed: u64,
    /// The small choices: which option to take, and how many there are. Preset ones are followed.
    pub choices: Vec<(u64, u64)>,
    pub choices_made: usize,
    /// Places where a pointer was loaded from plain bytes.
    pub blank_pointers: Vec<(Origin, u64)>,
    /// The last range of offsets that was beyond an input.
    pub overrun: Option<(Origin, std::ops::Range<i64>)>,
    pub entered: FxHashSet<Symbol>,
    contracts: Vec<Contract>,
    /// The accesses to each byte that had aliasing metadata.
    tagged: FxHashMap<(Origin, u64), Vec<TaggedAccess>>,
    /// Objects that `!invariant.load` says never change.
    invariant: Vec<Origin>,
}

impl Audit {
    /// One of `count` options, or any number if there are too many to count. None leaves it open.
    pub(super) fn choose(&mut self, count: Option<u64>) -> Option<u64> {
        if self.commits {
            self.seed = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
            return Some(self.seed);
        }
        let count = count.filter(|_| self.choices_made < MAX_CHOICES)?;
        if self.choices_made == self.choices.len() {
            self.choices.push((0, count));
        }
        self.choices_made += 1;
        Some(self.choices[self.choices_made - 1].0)
    }
}

impl Machine {
    pub fn doubt(&mut self, reason: &'static str) {
        if let Some(audit) = &mut self.audit {
            audit.doubt.get_or_insert(reason);
        }
    }

    /// The doubt about the run so far, if there is one.
    pub fn doubts(&self) -> Option<&'static str> {
        let audit = self.audit.as_ref()?;
        let is_written =
            |&origin: &Origin| self.memory.object(origin).is_some_and(|object| object.is_written);
        audit.doubt.or(audit
            .invariant
            .iter()
            .any(is_written)
            .then_some("memory that is marked invariant is written"))
    }

    /// Whether a running function has promised to return.
    pub fn must_return(&self) -> bool {
        self.frames.iter().any(|frame| frame.code.must_return)
    }

    pub(super) fn audit_return(&mut self, result: &[Cell]) {
        if self.audit.is_none() {
            return;
        }
        self.audit_capture(result, None);
        let code = self.frame().code.clone();
        if code
            .params
            .iter()
            .any(|(param, promises)| promises.returned && self.cells(param) != result)
        {
            self.doubt("a function does not return its `returned` argument");
        }
        let is_old = |cell: &Cell| {
            self.memory.extent(cell.origin).is_some_and(|extent| extent.kind != ObjectKind::Heap)
        };
        if code.result.1.noalias && result.iter().any(is_old) {
            self.doubt("a `noalias` result is no new object");
        }
    }

    pub(super) fn audit_free(&mut self) {
        if self.frames.iter().any(|frame| frame.code.never_frees) {
            self.doubt("a function that is `nofree` frees memory");
        }
    }

    pub(super) fn audit_call(&mut self, plan: &Plan, call: &CallPlan) {
        if self.audit.is_none() {
            return;
        }
        self.audit_undefined(plan, Some(call));
        let module = &self.program.module;
        let is_intrinsic = matches!(call.callee, Some(Callee::Intrinsic(_)));
        let has_bundles = !is_intrinsic
            && matches!(plan.data.detail, Detail::Call(site) if !module[site].bundles.is_empty());
        // Scopes on a marker or on arithmetic say nothing.
        let is_marker = matches!(call.callee, Some(Callee::Intrinsic(name))
            if !["llvm.mem", "llvm.va_"].iter().any(|start| module[name].starts_with(start)));
        let has_claims = !is_marker
            && ["callees", "alias.scope", "noalias"]
                .iter()
                .any(|kind| module.attachment(plan.data.attachments, kind).is_some());
        // A `tail` call promises not to touch its caller's stack.
        let slots = &self.stack[self.frames.last().map_or(0, |frame| frame.stack_start)..];
        let args = plan.operands[1..]
            .iter()
            .zip(&call.args)
            .filter(|(_, promises)| promises.byval.is_none());
        let passes_stack = plan.data.flags.intersects(Flags::TAIL | Flags::MUSTTAIL)
            && args
                .flat_map(|(operand, _)| self.cells(operand))
                .any(|cell| slots.contains(&cell.origin));
        if has_bundles || has_claims || passes_stack {
            self.doubt(
                "a call has bundles, metadata or a `tail` mark whose meaning is not modelled",
            );
        }
    }

    pub(super) fn note_blank_pointer(&mut self, origin: Origin, offset: u64) {
        if let Some(audit) = self.audit.as_mut().filter(|audit| audit.blank_pointers.len() < 64) {
            audit.blank_pointers.push((origin, offset));
        }
    }

    pub(super) fn note_overrun(&mut self, extent: &ObjectExtent, offset: i64, size: u64) {
        if let Some(audit) = self.audit.as_mut().filter(|_| extent.kind == ObjectKind::Input) {
            audit.overrun = Some((extent.origin, offset..offset.saturating_add_unsigned(size)));
        }
    }
}
