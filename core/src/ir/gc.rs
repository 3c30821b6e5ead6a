//! The collector of functions marked `gc "cangjie"`: its heap, its barriers and its safepoints.

use super::{Detail, Function, Header, Inst, Module, Type, TypeData};
use rustc_hash::FxHashSet;

/// The address space of the collected heap.
pub const HEAP_SPACE: u32 = 1;

/// What a call is to the collector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GcCall {
    /// A safepoint that gives a fresh object.
    Allocation,
    /// `(value, base, field)`: a store with a write barrier.
    BarrierStore,
    /// `(base, destination, source, size)`: a copy with a write barrier.
    BarrierCopy,
    /// `(destination, source, size, ...)`: a copy without one.
    PlainCopy,
    /// Any other call during which the collector cannot run.
    Leaf,
    Safepoint,
}

impl GcCall {
    pub fn is_safepoint(self) -> bool {
        matches!(self, GcCall::Allocation | GcCall::Safepoint)
    }
}

impl Module {
    pub fn is_collected(&self, header: &Header) -> bool {
        self.attribute_text(header.attrs, "gc") == Some("\"cangjie\"")
    }

    /// None if `inst` is no call.
    pub fn gc_call(&self, func: &Function, inst: Inst) -> Option<GcCall> {
        let Detail::Call(site) = func[inst].detail else { return None };
        let (site, callee) = (&self[site], func.operands(inst)[0]);
        let Some(name) = self.global_name(callee).map(|name| &self[name]) else {
            return Some(GcCall::Safepoint);
        };
        let is = |family: &str| {
            name.trim_start_matches("llvm.").strip_prefix(family).is_some_and(|rest| {
                rest.is_empty() || (rest.starts_with('.') && name.starts_with("llvm."))
            })
        };
        let is_leaf = self
            .call_attributes(site, callee)
            .any(|(key, _)| matches!(key, "\"gc-leaf-function\"" | "\"cj_fast_call\""));
        Some(match site.arg_attrs.len() {
            _ if name.starts_with("CJ_MCC_New") => GcCall::Allocation,
            3 if is("cj.gcwrite.ref") => GcCall::BarrierStore,
            4 if is("cj.gcwrite.struct") => GcCall::BarrierCopy,
            3.. if is("memcpy") || is("memmove") => GcCall::PlainCopy,
            _ if is("memset") || is_leaf => GcCall::Leaf,
            _ => GcCall::Safepoint,
        })
    }

    /// Whether a value of the type has a pointer into the collected heap in it.
    pub fn holds_reference(&self, ty: Type) -> bool {
        let (mut work, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = work.pop() {
            match &self[self.decls.resolve(self, ty)] {
                TypeData::Ptr(HEAP_SPACE) => return true,
                TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                    work.push(*element)
                }
                TypeData::Struct { fields, .. } => {
                    work.extend(fields.iter().filter(|&&field| seen.insert(field)))
                }
                _ => {}
            }
        }
        false
    }
}
