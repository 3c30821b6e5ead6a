//! Floating-point instructions, and what is free about their results.

use super::lane::{Lane, float_bits};
use super::{CellState, Leaf, Machine, Scalar, Step, unsupported};
use crate::arith::Fault;
use crate::arith::float::{self, Real};
use crate::ir::{Detail, Flags, InstData, Int, Opcode};

/// The flags under which an operation may give another result than the exact one.
pub(super) const INEXACT: Flags =
    Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

impl Machine {
    pub(super) fn float_lane(
        &mut self,
        data: &InstData,
        inputs: &[Lane],
        from: Scalar,
        to: &Leaf,
    ) -> Step<Lane> {
        let (opcode, flags, width) = (data.opcode, data.flags, to.width);
        let kind_of = |scalar| if let Scalar::Float(kind) = scalar { Some(kind) } else { None };
        let (source, target) = (kind_of(from), kind_of(to.scalar));
        let operation = |values: &[Int]| -> Option<Result<Int, Fault>> {
            let bits = |index: usize| float_bits(&values[index]);
            let real = |index: usize| Real::new(source?, bits(index));
            let result = match (opcode, data.detail) {
                (_, Detail::Predicate(predicate)) => {
                    return Some(
                        float::compare(predicate, flags, real(0)?, real(1)?).map(Int::from_bool),
                    );
                }
                (Opcode::FpToSi | Opcode::FpToUi, _) => {
                    return float::to_int(real(0)?, opcode == Opcode::FpToSi, width);
                }
                (Opcode::SiToFp | Opcode::UiToFp, _) => {
                    float::from_int(flags, &values[0], opcode == Opcode::SiToFp, target?)?
                }
                (Opcode::FpTrunc | Opcode::FpExt, _) => float::resize(flags, real(0)?, target?)?,
                (Opcode::FNeg, _) => float::negate(flags, source?, bits(0))?,
                _ => float::binary(opcode, flags, source?, bits(0), bits(1))?,
            };
            Some(result.map(|bits| Lane::of_float(width, bits).value))
        };
        if width.max(inputs[0].width()) > 128 {
            return unsupported(
                "conversions between floats and integers of over 128 bits are not supported",
            );
        }
        if opcode == Opcode::FNeg && flags.is_empty() && inputs[0].undef.is_all_ones() {
            return Ok(inputs[0].clone());
        }
        let is_risky = !flags.is_empty() || matches!(opcode, Opcode::FpToSi | Opcode::FpToUi);
        let lane = self.lift(width, is_risky).apply(&settled(inputs), |values| {
            operation(values).expect("every such format has arithmetic")
        })?;
        // `fneg` only flips a bit, so it makes no NaN of its own.
        let is_arithmetic = opcode != Opcode::FNeg || inputs[0].is(CellState::NAN);
        Ok(self.float_result(flags, (from, inputs), to.scalar, lane, is_arithmetic))
    }

    /// Marks what is free about the result of a floating-point operation.
    pub(super) fn float_result(
        &self,
        flags: Flags,
        (from, inputs): (Scalar, &[Lane]),
        to: Scalar,
        mut lane: Lane,
        is_arithmetic: bool,
    ) -> Lane {
        let has_zero = inputs.iter().any(|input| input.real(from).is_some_and(Real::is_zero));
        let flushes = self.frames.last().is_some_and(|frame| frame.code.flushes_denormals);
        let result = lane.real(to);
        if is_arithmetic && result.is_some_and(Real::is_nan) && !lane.is(CellState::UNDEF) {
            lane.state |= CellState::NAN;
        }
        let is_inexact = flags.intersects(INEXACT) || (flags.contains(Flags::NSZ) && has_zero);
        if flushes || (is_inexact && result.is_some()) {
            lane.state |= if flags.intersects(Flags::NNAN | Flags::NINF) {
                CellState::VAGUE | CellState::RISKY
            } else {
                CellState::VAGUE
            };
        }
        fast_math(flags, to, lane)
    }
}

/// Arithmetic does not look at a NaN's free bits.
pub(super) fn settled(inputs: &[Lane]) -> Vec<Lane> {
    inputs
        .iter()
        .map(|input| Lane { state: input.state - CellState::NAN, ..input.clone() })
        .collect()
}

/// Applies `nnan`, `ninf` and `nsz` to a result.
pub(super) fn fast_math(flags: Flags, scalar: Scalar, lane: Lane) -> Lane {
    let Some(real) = lane.real(scalar).filter(|_| !flags.is_empty()) else { return lane };
    let may_break =
        lane.is(CellState::UNDEF | CellState::VAGUE) && flags.intersects(Flags::NNAN | Flags::NINF);
    match float::check_flags(flags, &[real]) {
        Err(_) => Lane::poison(lane.width()),
        Ok(()) if may_break => lane.with(CellState::VAGUE | CellState::RISKY),
        Ok(()) if flags.contains(Flags::NSZ) && real.is_zero() => lane.with(CellState::VAGUE),
        Ok(()) => lane,
    }
}
