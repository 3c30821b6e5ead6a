//! Accesses that overlap, though their aliasing metadata may say that they do not.

use crate::exec::code::Plan;
use crate::exec::{Cell, Machine, ObjectKind, gaps};
use crate::ir::{Attachments, Metadata, Module, Opcode, Symbol};

/// How much of one access is watched for clashes.
const MAX_WATCHED_BYTES: u64 = 256;

/// Its metadata, whether it wrote, and its function.
pub(super) type TaggedAccess = (Attachments, bool, Symbol);

impl Machine {
    /// Watches an access for a clash with earlier ones that its metadata rules out.
    pub(in crate::exec) fn audit_metadata(&mut self, plan: &Plan, pointer: Cell, size: u64) {
        if self.audit.is_none() || plan.data.attachments == Attachments::EMPTY {
            return;
        }
        self.audit_undefined(plan, None);
        let function = self.frame().code.name;
        let (Some(extent), Some(audit)) = (self.extent_of(pointer), &mut self.audit) else {
            return;
        };
        let (module, tags, writes) =
            (&self.program.module, plan.data.attachments, plan.data.opcode != Opcode::Load);
        let has = |kind| module.attachment(tags, kind).is_some();
        if has("invariant.load") || has("invariant.group") {
            audit.invariant.push(extent.origin);
        }
        let is_tagged = has("tbaa") || has("alias.scope") || has("noalias");
        for byte in 0..if is_tagged { size.min(MAX_WATCHED_BYTES) } else { 0 } {
            let earlier =
                audit.tagged.entry((extent.origin, pointer.bits.wrapping_add(byte))).or_default();
            // All that it could clash with has been compared with it.
            if earlier.contains(&(tags, writes, function)) {
                continue;
            }
            earlier.push((tags, writes, function));
            for &(other, _, place) in earlier.iter().filter(|&&(_, wrote, _)| writes || wrote) {
                // No pass compares the tags of two functions, unless it has joined them. The
                // program's own objects are not made to overlap by the checker either.
                let is_apart = place != function
                    && matches!(extent.kind, ObjectKind::Stack | ObjectKind::Heap);
                if !is_apart && gaps::may_hide_clash(module, [tags, other], place == function) {
                    audit.gap.get_or_insert(
                        "two accesses overlap whose metadata the text does not define",
                    );
                } else if may_be_called_apart(module, tags, other) {
                    audit
                        .doubt
                        .get_or_insert("two accesses overlap that their metadata may say do not");
                }
            }
        }
    }
}

/// Whether alias analysis might take accesses with these attachments to be apart.
fn may_be_called_apart(module: &Module, a: Attachments, b: Attachments) -> bool {
    let fields = |metadata: Option<Metadata>| -> Vec<Metadata> {
        metadata
            .and_then(|node| module.node(node))
            .map_or(Vec::new(), |node| node.fields.iter().map(|field| field.value).collect())
    };
    let list = |tags, kind| fields(module.attachment(tags, kind));
    let excludes = |one, other| {
        list(one, "noalias").iter().any(|scope| list(other, "alias.scope").contains(scope))
    };
    // A tag is a base type, an access type and an offset. `char` may alias anything.
    let is_char = |ty: Metadata| matches!(fields(Some(ty)).first(), Some(&Metadata::Word(name)) if module[name].contains("omnipotent char"));
    let types_clash = match (&list(a, "tbaa")[..], &list(b, "tbaa")[..]) {
        (one, other) if one == other || one.is_empty() || other.is_empty() => false,
        (&[base, ty, ..], &[other_base, other_ty, ..]) => {
            let is_any = |base, ty| base == ty && is_char(ty);
            !(is_any(base, ty)
                || is_any(other_base, other_ty)
                || (ty == other_ty && (base == ty || other_base == ty)))
        }
        _ => true,
    };
    types_clash || excludes(a, b) || excludes(b, a)
}
