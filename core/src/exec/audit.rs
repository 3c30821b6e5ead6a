//! What the checker needs to know about a run beyond its outcome.
//!
//! Some promises, such as `noalias` or type-based aliasing, make a run undefined in ways that are
//! not modelled exactly. Where one may be broken the run gets a doubt, and shows no difference.

use super::code::{CallPlan, Plan};
use super::memory::Extent;
use super::{Cell, Kind, Machine, Origin, Step, undefined};
use crate::ir::{Attachments, AttrArg, Detail, Flags, Metadata, Module, Opcode, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many choices of one run are recorded, so that they can be tried in other ways.
const MAX_CHOICES: usize = 16;
/// How much of one access is watched for clashes.
const MAX_WATCHED_BYTES: u64 = 256;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Rights: u8 {
        const READ = 1;
        const WRITE = 2;
    }
}

/// What a function's attributes let it do to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects {
    pub arguments: Rights,
    /// State that the module cannot reach, such as output.
    pub hidden: Rights,
    pub other: Rights,
}

impl MemoryEffects {
    pub const ANY: MemoryEffects = MemoryEffects::each(Rights::all());

    const fn each(rights: Rights) -> MemoryEffects {
        MemoryEffects { arguments: rights, hidden: rights, other: rights }
    }

    pub fn of<'a>(
        module: &Module,
        attributes: impl Iterator<Item = (&'a str, AttrArg)>,
    ) -> MemoryEffects {
        let (none, all) = (Rights::empty(), Rights::all());
        attributes.fold(MemoryEffects::ANY, |effects, (word, arg)| {
            effects.and(match (word, arg) {
                ("readnone", _) => MemoryEffects::each(none),
                ("readonly", _) => MemoryEffects::each(Rights::READ),
                ("writeonly", _) => MemoryEffects::each(Rights::WRITE),
                ("argmemonly", _) => MemoryEffects { arguments: all, hidden: none, other: none },
                ("inaccessiblememonly", _) => {
                    MemoryEffects { arguments: none, hidden: all, other: none }
                }
                ("inaccessiblemem_or_argmemonly", _) => {
                    MemoryEffects { arguments: all, hidden: all, other: none }
                }
                ("memory", AttrArg::Parens(text)) => MemoryEffects::parse(&module[text]),
                _ => MemoryEffects::ANY,
            })
        })
    }

    fn parse(text: &str) -> MemoryEffects {
        let mut effects = MemoryEffects::each(Rights::empty());
        for part in text.split(',') {
            let (location, access) = part.split_once(':').unwrap_or(("", part));
            let rights = Rights::from_bits_truncate(
                u8::from(access.contains("read")) + 2 * u8::from(access.contains("write")),
            );
            match location.trim() {
                "" => effects = MemoryEffects::each(rights),
                "argmem" => effects.arguments = rights,
                "inaccessiblemem" => effects.hidden = rights,
                _ => effects.hidden |= rights,
            }
        }
        effects
    }

    /// What both allow.
    pub fn and(self, other: MemoryEffects) -> MemoryEffects {
        MemoryEffects {
            arguments: self.arguments & other.arguments,
            hidden: self.hidden & other.hidden,
            other: self.other & other.other,
        }
    }
}

#[derive(Clone, Default)]
pub struct Audit {
    /// The first reason why this run is no firm ground for a verdict.
    pub doubt: Option<&'static str>,
    /// The first thing that the run needs and the text lacks.
    pub(super) gap: Option<&'static str>,
    /// A call of an unknown function has a `#N` that the text does not define.
    pub(super) lacks_attributes: bool,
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

/// Its metadata, whether it wrote, and its function.
type TaggedAccess = (Attachments, bool, Symbol);

/// What a running function has promised about memory that is older than it.
#[derive(Clone)]
struct Contract {
    depth: usize,
    first_serial: u64,
    effects: MemoryEffects,
    pointers: Vec<Pointer>,
}

#[derive(Clone, Copy)]
struct Pointer {
    origin: Origin,
    forbidden: Rights,
    noalias: bool,
    nocapture: bool,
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

impl Pointer {
    /// Whether `cell` may stem from it. A pointer to no object is told from numbers by being 0.
    fn is(&self, cell: &Cell) -> bool {
        cell.origin == self.origin && (cell.origin != Origin::NONE || cell.bits == 0)
    }
}

impl Contract {
    /// What it surely allows on an object, and what it perhaps does.
    fn rights(&self, extent: &Extent) -> (Rights, Rights) {
        let through: Vec<&Pointer> =
            self.pointers.iter().filter(|pointer| pointer.origin == extent.origin).collect();
        // Pointers do not remember which argument they stem from, so every way in counts.
        let is_shared = through.is_empty() || extent.kind != Kind::Input || self.depth > 1;
        let ways = through
            .iter()
            .map(|pointer| self.effects.arguments - pointer.forbidden)
            .chain(is_shared.then_some(self.effects.other));
        let (surely, perhaps) = ways
            .fold((Rights::all(), Rights::empty()), |(surely, perhaps), way| {
                (surely & way, perhaps | way)
            });
        let is_contested = through.iter().any(|pointer| pointer.noalias)
            && (through.len() > 1 || extent.kind == Kind::Global);
        let surely = if through.len() == 1 && extent.kind != Kind::Global {
            self.effects.arguments - through[0].forbidden
        } else {
            surely
        };
        (if is_contested { surely - Rights::WRITE } else { surely }, perhaps)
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

    fn contracts(&self) -> &[Contract] {
        self.audit.as_ref().map_or(&[], |audit| &audit.contracts)
    }

    /// What the running functions' promises let a callee do to an object.
    pub fn granted(&self, extent: &Extent) -> Rights {
        let binding =
            self.contracts().iter().filter(|contract| extent.serial < contract.first_serial);
        binding.fold(Rights::all(), |rights, contract| rights & contract.rights(extent).0)
    }

    /// Whether the object is reached only through a `noalias` argument of a running function.
    pub fn is_exclusive(&self, origin: Origin) -> bool {
        self.contracts()
            .iter()
            .flat_map(|contract| &contract.pointers)
            .any(|pointer| pointer.origin == origin && pointer.noalias)
    }

    /// Whether a running function has promised to return.
    pub fn must_return(&self) -> bool {
        self.frames.iter().any(|frame| frame.code.must_return)
    }

    pub(super) fn audit_entry(&mut self, first_serial: u64, call: Option<&CallPlan>) {
        let (Some(audit), Some(frame)) = (&mut self.audit, self.frames.last()) else { return };
        audit.entered.insert(frame.code.name);
        let gaps = self.program.gaps.as_ref();
        audit.gap = audit.gap.or_else(|| gaps?.of_function(frame.code.name));
        let mut pointers = Vec::new();
        for (index, (param, own)) in
            frame.code.params.iter().enumerate().filter(|(_, (param, _))| param.shape.cells == 1)
        {
            let cell = self.registers[frame.base + param.reg as usize];
            let site = call.map_or(own, |call| &call.args[index]);
            let is_bare = param.shape.leaves[0].is_pointer() && cell.origin == Origin::NONE;
            let found = is_bare.then(|| self.memory.find(cell.bits)).flatten();
            let origin = found.map_or(cell.origin, |extent| extent.origin);
            let (forbidden, noalias, nocapture) = (
                own.forbidden | site.forbidden,
                own.noalias || site.noalias,
                own.nocapture || site.nocapture,
            );
            pointers.extend(param.shape.leaves[0].is_pointer().then_some(Pointer {
                origin,
                forbidden,
                noalias,
                nocapture,
            }));
            if own.byval.is_some()
                && !frame.code.effects.arguments.difference(own.forbidden).is_all()
            {
                audit
                    .doubt
                    .get_or_insert("what attributes promise of a `byval` copy is not modelled");
            }
        }
        let effects = call.map_or(frame.code.effects, |call| call.effects.and(frame.code.effects));
        if effects != MemoryEffects::ANY
            || pointers.iter().any(|pointer| {
                pointer.noalias || pointer.nocapture || !pointer.forbidden.is_empty()
            })
        {
            audit.contracts.push(Contract {
                depth: self.frames.len(),
                first_serial,
                effects,
                pointers,
            });
            self.memory.guard = first_serial;
        }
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
            self.memory.extent(cell.origin).is_some_and(|extent| extent.kind != Kind::Heap)
        };
        if code.result.1.noalias && result.iter().any(is_old) {
            self.doubt("a `noalias` result is no new object");
        }
    }

    pub(super) fn audit_exit(&mut self) {
        if let Some(audit) = &mut self.audit {
            audit.contracts.pop_if(|contract| contract.depth == self.frames.len());
            self.memory.guard = audit.contracts.last().map_or(0, |contract| contract.first_serial);
        }
    }

    /// Forgets what the frames that a generator has just put aside have promised.
    pub(super) fn audit_suspension(&mut self) {
        let Some(audit) = &mut self.audit else { return };
        while audit.contracts.pop_if(|contract| contract.depth > self.frames.len()).is_some() {
            audit.doubt.get_or_insert("what a generator's attributes promise is not modelled");
        }
        self.memory.guard = audit.contracts.last().map_or(0, |contract| contract.first_serial);
    }

    pub(super) fn audit_access(&mut self, extent: &Extent, rights: Rights) -> Step<()> {
        if extent.is_constant
            || extent.serial >= self.memory.guard
            || self.granted(extent).contains(rights)
        {
            return Ok(());
        }
        let forbids = |contract: &Contract| {
            extent.serial < contract.first_serial
                && !contract.rights(extent).1.contains(Rights::WRITE)
        };
        if rights.contains(Rights::WRITE) && self.contracts().iter().any(forbids) {
            return undefined(
                "it writes memory that its function's attributes, such as `memory(read)` or `readonly`, say it does not",
            );
        }
        self.doubt("an access may break a promise such as `memory(...)` or `noalias`");
        Ok(())
    }

    /// Notes an effect on the world outside, such as output.
    pub fn audit_effect(&mut self) {
        if self.contracts().iter().any(|contract| !contract.effects.hidden.contains(Rights::WRITE))
        {
            self.doubt("a function that promises to have no effects calls one that may");
        }
    }

    pub(super) fn audit_free(&mut self) {
        if self.frames.iter().any(|frame| frame.code.never_frees) {
            self.doubt("a function that is `nofree` frees memory");
        }
    }

    /// Notes that pointers leave the function, or are stored at `destination`.
    pub fn audit_capture(&mut self, cells: &[Cell], destination: Option<Cell>) {
        let is_local = destination
            .and_then(|to| self.memory.extent(to.origin))
            .is_some_and(|extent| extent.kind == Kind::Stack);
        let mut pointers = self.contracts().iter().flat_map(|contract| &contract.pointers);
        if !is_local
            && pointers
                .any(|pointer| pointer.nocapture && cells.iter().any(|cell| pointer.is(cell)))
        {
            self.doubt("a pointer that is promised not to be captured may be");
        }
    }

    pub(super) fn audit_call(&mut self, plan: &Plan, call: &CallPlan) {
        if self.audit.is_none() {
            return;
        }
        self.audit_undefined(plan, Some(call));
        let module = &self.program.module;
        let is_intrinsic = matches!(call.callee, Some(super::calls::Callee::Intrinsic(_)));
        let has_bundles = !is_intrinsic
            && matches!(plan.data.detail, Detail::Call(site) if !module[site].bundles.is_empty());
        // Scopes on a marker or on arithmetic say nothing.
        let is_marker = matches!(call.callee, Some(super::calls::Callee::Intrinsic(name))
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

    /// Watches an access for a clash with earlier ones that its metadata rules out.
    pub(super) fn audit_metadata(&mut self, plan: &Plan, pointer: Cell, size: u64) {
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
                let is_apart = place != function && matches!(extent.kind, Kind::Stack | Kind::Heap);
                if !is_apart
                    && super::gaps::may_hide_clash(module, [tags, other], place == function)
                {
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

    pub(super) fn note_blank_pointer(&mut self, origin: Origin, offset: u64) {
        if let Some(audit) = self.audit.as_mut().filter(|audit| audit.blank_pointers.len() < 64) {
            audit.blank_pointers.push((origin, offset));
        }
    }

    pub(super) fn note_overrun(&mut self, extent: &Extent, offset: i64, size: u64) {
        if let Some(audit) = self.audit.as_mut().filter(|_| extent.kind == Kind::Input) {
            audit.overrun = Some((extent.origin, offset..offset.saturating_add_unsigned(size)));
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
