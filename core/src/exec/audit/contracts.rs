//! What the running functions have promised about memory, and whether they keep to it.

use crate::exec::code::CallPlan;
use crate::exec::{
    Cell, Machine, MemoryEffects, ObjectExtent, ObjectKind, Origin, Rights, Step, undefined,
};

/// What a running function has promised about memory that is older than it.
#[derive(Clone)]
pub(super) struct Contract {
    depth: usize,
    first_serial: u64,
    effects: MemoryEffects,
    pointers: Vec<RestrictedPointer>,
}

impl Contract {
    /// What it surely allows on an object, and what it perhaps does.
    fn rights(&self, extent: &ObjectExtent) -> (Rights, Rights) {
        let through: Vec<&RestrictedPointer> =
            self.pointers.iter().filter(|pointer| pointer.origin == extent.origin).collect();
        // Pointers do not remember which argument they stem from, so every way in counts.
        let is_shared = through.is_empty() || extent.kind != ObjectKind::Input || self.depth > 1;
        let ways = through
            .iter()
            .map(|pointer| self.effects.arguments - pointer.forbidden)
            .chain(is_shared.then_some(self.effects.other));
        let (surely, perhaps) = ways
            .fold((Rights::all(), Rights::empty()), |(surely, perhaps), way| {
                (surely & way, perhaps | way)
            });
        let is_contested = through.iter().any(|pointer| pointer.noalias)
            && (through.len() > 1 || extent.kind == ObjectKind::Global);
        let surely = if through.len() == 1 && extent.kind != ObjectKind::Global {
            self.effects.arguments - through[0].forbidden
        } else {
            surely
        };
        (if is_contested { surely - Rights::WRITE } else { surely }, perhaps)
    }
}

#[derive(Clone, Copy)]
struct RestrictedPointer {
    origin: Origin,
    forbidden: Rights,
    noalias: bool,
    nocapture: bool,
}

impl RestrictedPointer {
    /// Whether `cell` may stem from it. A pointer to no object is told from numbers by being 0.
    fn is(&self, cell: &Cell) -> bool {
        cell.origin == self.origin && (cell.origin != Origin::NONE || cell.bits == 0)
    }
}

impl Machine {
    fn contracts(&self) -> &[Contract] {
        self.audit.as_ref().map_or(&[], |audit| &audit.contracts)
    }

    /// What the running functions' promises let a callee do to an object.
    pub fn granted(&self, extent: &ObjectExtent) -> Rights {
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

    pub(in crate::exec) fn audit_entry(&mut self, first_serial: u64, call: Option<&CallPlan>) {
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
            pointers.extend(param.shape.leaves[0].is_pointer().then_some(RestrictedPointer {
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

    pub(in crate::exec) fn audit_exit(&mut self) {
        if let Some(audit) = &mut self.audit {
            audit.contracts.pop_if(|contract| contract.depth == self.frames.len());
            self.memory.guard = audit.contracts.last().map_or(0, |contract| contract.first_serial);
        }
    }

    /// Forgets what the frames that a generator has just put aside have promised.
    pub(in crate::exec) fn audit_suspension(&mut self) {
        let Some(audit) = &mut self.audit else { return };
        while audit.contracts.pop_if(|contract| contract.depth > self.frames.len()).is_some() {
            audit.doubt.get_or_insert("what a generator's attributes promise is not modelled");
        }
        self.memory.guard = audit.contracts.last().map_or(0, |contract| contract.first_serial);
    }

    pub(in crate::exec) fn audit_access(
        &mut self,
        extent: &ObjectExtent,
        rights: Rights,
    ) -> Step<()> {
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

    /// Notes that pointers leave the function, or are stored at `destination`.
    pub fn audit_capture(&mut self, cells: &[Cell], destination: Option<Cell>) {
        let is_local = destination
            .and_then(|to| self.memory.extent(to.origin))
            .is_some_and(|extent| extent.kind == ObjectKind::Stack);
        let mut pointers = self.contracts().iter().flat_map(|contract| &contract.pointers);
        if !is_local
            && pointers
                .any(|pointer| pointer.nocapture && cells.iter().any(|cell| pointer.is(cell)))
        {
            self.doubt("a pointer that is promised not to be captured may be");
        }
    }
}
