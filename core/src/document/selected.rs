//! Names a selected line by its position, since ids differ between a trace and its frozen copy.

use super::{Cursor, StepName, is_default};
use crate::ir::{LineId, Symbol};
use crate::trace::Trace;
use serde::{Deserialize, Serialize};

/// A line of the shown function, at a step that has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selected {
    pub step: StepName,
    /// From 0, in the order of the text. Without it, the function's header.
    #[serde(default, skip_serializing_if = "is_default")]
    pub block: Option<usize>,
    /// From 0 within the block. Without it, the block's label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<usize>,
}

impl Selected {
    /// None if no step has `place`.
    pub(crate) fn of(trace: &Trace, cursor: Cursor, place: LineId) -> Option<Selected> {
        let function = cursor.function?;
        let changing = trace.changing_steps(function).iter().copied();
        // The earliest step is the least likely to change with the pipeline.
        changing.chain([cursor.step]).find_map(|step| {
            let (_, block, line) = lines(trace, step, function).find(|line| line.0 == place)?;
            Some(Selected { step: StepName::of(trace, step), block, line })
        })
    }

    pub(crate) fn find(&self, trace: &Trace, function: Symbol) -> Option<LineId> {
        let mut lines = lines(trace, self.step.find(trace)?, function);
        lines.find(|&(_, block, line)| (block, line) == (self.block, self.line)).map(|line| line.0)
    }
}

fn lines(
    trace: &Trace,
    step: usize,
    function: Symbol,
) -> impl Iterator<Item = (LineId, Option<usize>, Option<usize>)> {
    let blocks = trace.packed_at(step, function).map_or(&[][..], |function| function.blocks());
    let body = blocks.iter().enumerate().flat_map(|(index, block)| {
        let insts = block.insts().enumerate();
        [(LineId::Block(block.id), Some(index), None)].into_iter().chain(
            insts.map(move |(line, (inst, ..))| (LineId::Inst(inst), Some(index), Some(line))),
        )
    });
    [(LineId::Header, None, None)].into_iter().chain(body)
}
