//! What attributes and metadata promise about a value, and what follows when that is broken.

use super::lane::{Lane, bitwise, float_bits};
use super::program::alignment;
use super::{Cell, CellState, Machine, Rights, Scalar, Shape, Step, undefined};
use crate::arith::{float, narrow};
use crate::ir::{Attachments, AttrArg, AttrSet, Int, Metadata, Module, Opcode};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

#[derive(Clone, Debug, Default)]
pub struct Promises {
    pub noundef: bool,
    pub nonnull: bool,
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    /// The value is in one half-open range of each list.
    pub ranges: Vec<Vec<(BigInt, BigInt)>>,
    /// The classes that a float is not in.
    pub excluded_classes: u32,
    /// The size and alignment of the copy that the callee gets.
    pub byval: Option<(u64, u64)>,
    pub noalias: bool,
    pub nocapture: bool,
    pub returned: bool,
    /// What the callee does not do through the pointer.
    pub forbidden: Rights,
    /// The caller does not look at the memory once the callee has returned.
    pub is_dead_after: bool,
    /// The offsets that the callee writes before it reads them.
    pub initializes: Vec<std::ops::Range<i64>>,
    /// The callee may write the memory even where its code did not.
    pub is_writable: bool,
    /// The pointer is where the callee puts its result.
    pub is_result_slot: bool,
}

const CLASSES: [(&str, u32); 16] = [
    ("all", 1023),
    ("nan", 3),
    ("snan", 1),
    ("qnan", 2),
    ("inf", 516),
    ("ninf", 4),
    ("pinf", 512),
    ("norm", 264),
    ("nnorm", 8),
    ("pnorm", 256),
    ("sub", 144),
    ("nsub", 16),
    ("psub", 128),
    ("zero", 96),
    ("nzero", 32),
    ("pzero", 64),
];

impl Promises {
    pub fn of(module: &Module, sets: &[AttrSet]) -> Promises {
        let mut promises = Promises::default();
        for &set in sets {
            promises.align = promises.align.max(alignment(module, set).unwrap_or(0));
            module.attributes(set).for_each(|(word, arg)| promises.add(module, word, arg));
        }
        // With `byval`, the alignment is that of both the original and the copy.
        if let Some((size, align)) = &mut promises.byval {
            *align = promises.align.max(*align);
            promises.dereferenceable = promises.dereferenceable.max(*size);
        }
        promises
    }

    fn add(&mut self, module: &Module, word: &str, arg: AttrArg) {
        let text = if let AttrArg::Parens(text) = arg { &module[text] } else { "" };
        match (word, arg) {
            ("noundef", _) => self.noundef = true,
            ("nonnull", _) => self.nonnull = true,
            ("noalias", _) => self.noalias = true,
            ("returned", _) => self.returned = true,
            ("nocapture", _) => self.nocapture = true,
            ("captures", _) => {
                // What follows `ret:` leaves through the result alone.
                let kept = text.split("ret:").next().unwrap_or_default();
                self.nocapture |= !kept.split([',', ':', ' ']).any(|part| part == "provenance")
            }
            ("readnone", _) => self.forbidden = Rights::all(),
            ("readonly", _) => self.forbidden |= Rights::WRITE,
            ("writeonly", _) => self.forbidden |= Rights::READ,
            ("dead_on_return", _) => self.is_dead_after = true,
            ("initializes", _) => {
                let parts = text.split(['(', ')', ',', ' ']);
                let bounds: Vec<i64> = parts.filter_map(|part| part.parse().ok()).collect();
                self.initializes.extend(bounds.chunks_exact(2).map(|pair| pair[0]..pair[1]));
            }
            ("writable", _) => self.is_writable = true,
            ("sret" | "byref", AttrArg::Type(ty)) => {
                let size = module.layout(ty).map_or(0, |layout| layout.size);
                self.dereferenceable = self.dereferenceable.max(size);
                self.is_result_slot |= word == "sret";
            }
            ("dereferenceable", _) => {
                self.dereferenceable = self.dereferenceable.max(text.parse().unwrap_or(0))
            }
            ("dereferenceable_or_null", _) => {
                self.dereferenceable_or_null =
                    self.dereferenceable_or_null.max(text.parse().unwrap_or(0))
            }
            ("byval", AttrArg::Type(ty)) => {
                self.byval = module.layout(ty).map(|layout| (layout.size, layout.align))
            }
            ("nofpclass", _) => {
                let class = |part: &str| {
                    CLASSES
                        .iter()
                        .find(|(name, _)| *name == part)
                        .map(|&(_, bits)| bits)
                        .or(part.parse().ok())
                };
                self.excluded_classes |=
                    text.split(' ').filter_map(class).fold(0, |all, bits| all | bits);
            }
            ("range", _) => {
                let numbers: Vec<BigInt> =
                    text.split([' ', ',']).filter_map(|part| part.parse().ok()).collect();
                self.ranges
                    .extend(<[_; 2]>::try_from(numbers).map(|[low, high]| vec![(low, high)]));
            }
            _ => {}
        }
    }

    /// Adds what the metadata of a load or a call promises.
    pub fn and_metadata(mut self, module: &Module, attachments: Attachments) -> Promises {
        for &(kind, node) in &module[attachments] {
            let fields = module.node(node).map_or(&[][..], |node| &node.fields);
            let numbers: Vec<&Int> = fields
                .iter()
                .filter_map(|field| {
                    if let Metadata::Value(value) = field.value {
                        module.as_int(value)
                    } else {
                        None
                    }
                })
                .collect();
            let first = numbers.first().and_then(|number| number.to_u64()).unwrap_or(0);
            match &module[kind] {
                "noundef" => self.noundef = true,
                "nonnull" => self.nonnull = true,
                "align" => self.align = self.align.max(first),
                "dereferenceable" => self.dereferenceable = self.dereferenceable.max(first),
                "dereferenceable_or_null" => {
                    self.dereferenceable_or_null = self.dereferenceable_or_null.max(first)
                }
                "nofpclass" => self.excluded_classes |= first as u32,
                "range" if numbers.len() >= 2 => self.ranges.push(
                    numbers
                        .chunks_exact(2)
                        .map(|pair| (pair[0].signed(), pair[1].signed()))
                        .collect(),
                ),
                _ => {}
            }
        }
        self
    }

    /// Whether they say no more than that the value is defined.
    pub fn hold_for_plain_values(&self) -> bool {
        !self.nonnull
            && self.ranges.is_empty()
            && self.align.max(self.dereferenceable).max(self.dereferenceable_or_null) == 0
            && self.excluded_classes == 0
    }

    pub fn forbid_undefined(&self) -> bool {
        self.noundef || self.dereferenceable.max(self.dereferenceable_or_null) > 0
    }

    /// Whether a value keeps the promises whose breach makes poison.
    pub fn allow(&self, scalar: Scalar, value: &Int) -> bool {
        let is_within = |(low, high): &(BigInt, BigInt)| {
            if let (..=64, Some(bits), Some(low), Some(high)) =
                (value.width(), value.to_u64(), low.to_i64(), high.to_i64())
            {
                let above_low =
                    |number: u64| number.wrapping_sub(low as u64) & narrow::mask(value.width());
                return above_low(bits) < above_low(high as u64);
            }
            let above_low =
                |number: &BigInt| Int::from_big(value.width(), &(number - low)).unsigned();
            above_low(&value.unsigned()) < above_low(high)
        };
        match scalar {
            Scalar::Int => self.ranges.iter().all(|list| list.iter().any(is_within)),
            Scalar::Float(kind) => {
                float::class(kind, float_bits(value)).unwrap_or(0) & self.excluded_classes == 0
            }
            Scalar::Pointer(_) => {
                !(self.nonnull && value.is_zero())
                    && value.to_u64().unwrap_or(0).is_multiple_of(self.align.max(1))
            }
        }
    }
}

impl Promises {
    /// Says which promise `value` breaks, given that [`Promises::allow`] refuses it.
    fn broken_by(&self, scalar: Scalar, value: &Int) -> String {
        match scalar {
            Scalar::Int => format!("is {}, outside its `range`", value.signed()),
            Scalar::Float(_) => "is in a class that its `nofpclass` rules out".into(),
            Scalar::Pointer(_) if value.is_zero() => "is null, against `nonnull`".into(),
            Scalar::Pointer(_) => {
                let given = 1u64 << value.to_u64().unwrap_or(1).trailing_zeros();
                format!("has an alignment of only {given}, against `align {}`", self.align)
            }
        }
    }
}

impl Machine {
    /// Holds a value to its promises. `what` names it in a message.
    pub(super) fn enforce(
        &mut self,
        promises: &Promises,
        shape: &Shape,
        cells: &mut [Cell],
        what: &str,
    ) -> Step<()> {
        if promises.hold_for_plain_values()
            && (!promises.noundef || cells.iter().all(|cell| cell.state.is_empty()))
        {
            return Ok(());
        }
        for leaf in &shape.leaves {
            let lane = Lane::read(cells, leaf);
            let extremes = [lane.value.clone(), bitwise(Opcode::Or, &lane.value, &lane.undef)];
            let offender = extremes.iter().find(|value| !promises.allow(leaf.scalar, value));
            let is_kept = offender.is_none();
            let cause = offender
                .filter(|_| !lane.is(CellState::POISON))
                .map(|value| format!("{what} {}", promises.broken_by(leaf.scalar, value)));
            let is_unsure =
                !promises.hold_for_plain_values() && lane.is(CellState::UNDEF | CellState::FREE);
            let excludes_one_nan =
                lane.is(CellState::NAN) && matches!(promises.excluded_classes & 3, 1 | 2);
            for cell in &mut cells[leaf.cells()] {
                if !is_kept && !excludes_one_nan {
                    *cell = Cell::POISON;
                } else if is_unsure {
                    cell.state |= CellState::VAGUE | CellState::RISKY;
                }
            }
            let flaw = cells[leaf.cells()].iter().find_map(|cell| cell.flaw());
            match flaw.filter(|_| promises.forbid_undefined()) {
                Some(_) if lane.is(CellState::POISON | CellState::UNDEF) => {
                    let flaw = if lane.is(CellState::POISON) { "poison" } else { "undef" };
                    return undefined(format!("{what} is {flaw}, against `noundef`"));
                }
                Some(_) => {
                    return undefined(format!("{}, and is `noundef`", cause.unwrap_or_default()));
                }
                None if promises.forbid_undefined()
                    && cells[leaf.cell].state.contains(CellState::VAGUE) =>
                {
                    self.doubt("a value that must be defined depends on a free choice");
                }
                None if cause.is_some() => self.note_poison(cause),
                None => {}
            }
            let size = promises.dereferenceable.max(if lane.value.is_zero() {
                0
            } else {
                promises.dereferenceable_or_null
            });
            if size > 0 && leaf.is_pointer() {
                self.locate(
                    lane.cell(),
                    size,
                    &format!("promises that {what} is `dereferenceable`, which reaches"),
                )?;
            }
        }
        Ok(())
    }
}
