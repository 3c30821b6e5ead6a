//! One state of a function, and the words and marks that every lens makes of it.

use super::{LensItem, LensView};
use crate::analysis::Cfg;
use crate::ir::{Block, Function, Inst, LineId, Module, Symbol, Type, Value};
use crate::trace::{Arg, Remark, RemarkKind, Trace};
use crate::view::render::anchor;
use crate::view::{BlockMark, EdgeMark, LineMark, Tone};

/// How many names a sentence lists before it counts the rest.
const MAX_NAMES: usize = 8;

pub struct Shown {
    pub func: Function,
    pub module: Module,
    pub is_valid: bool,
}

impl Shown {
    pub fn at(trace: &Trace, step: usize, name: Symbol) -> Option<Shown> {
        Some(Shown {
            func: trace.function_at(step, name)?,
            module: trace.declarations_at(step),
            is_valid: trace.findings_at(step, name).is_empty(),
        })
    }

    /// Without the edges by which invalid IR leads to a block that is gone.
    pub fn cfg(&self) -> Cfg {
        let func = &self.func;
        let edges = func.blocks().flat_map(|from| func.successors(from).map(move |to| (from, to)));
        let edges: Vec<_> = edges.filter(|&(_, to)| func.has_block(to)).collect();
        Cfg::from_edges(func.block_bound(), func.entry(), &edges)
    }

    /// The block that is selected, or that holds the selected instruction.
    pub fn block(&self, selected: Option<LineId>) -> Option<Block> {
        match selected? {
            LineId::Header => None,
            LineId::Block(block) => self.func.has_block(block).then_some(block),
            LineId::Inst(inst) => self.func.block_of(inst),
        }
    }

    /// What a line defines. The header defines the parameters.
    pub fn values(&self, place: LineId) -> Vec<Value> {
        match place {
            LineId::Header => (0..self.func.header().params.len() as u32).map(Value::Arg).collect(),
            LineId::Inst(inst) if self.func.has_inst(inst) && self.func[inst].ty != Type::VOID => {
                vec![inst.into()]
            }
            _ => Vec::new(),
        }
    }

    /// The line that defines `value`.
    pub fn home(&self, value: Value) -> Option<LineId> {
        match value {
            Value::Arg(_) => Some(LineId::Header),
            Value::Inst(inst) => self.func.has_inst(inst).then_some(LineId::Inst(inst)),
            Value::Block(block) => self.func.has_block(block).then_some(LineId::Block(block)),
            Value::Const(_) => None,
        }
    }

    /// The instructions that use `value`, in the order of the text.
    pub fn users(&self, value: Value) -> Vec<Inst> {
        self.func.all_code().filter(|&user| self.func.operands(user).contains(&value)).collect()
    }

    /// A value or a block between backticks, as a remark would name it.
    pub fn name(&self, value: impl Into<Value>) -> String {
        self.words(Arg::Value(value.into()))
    }

    /// A name for the overlay, whose texts are plain.
    pub fn plain(&self, value: impl Into<Value>) -> String {
        self.name(value).replace('`', "")
    }

    /// An instruction between backticks.
    pub fn code(&self, inst: Inst) -> String {
        self.words(Arg::Code(inst))
    }

    /// "`a`, `b` and `c`", with a count for the end of a long list.
    pub fn names<T: Into<Value> + Copy>(&self, values: &[T]) -> String {
        let mut names: Vec<_> =
            values.iter().take(MAX_NAMES).map(|&value| self.name(value)).collect();
        if values.len() > MAX_NAMES {
            names.push(format!("{} more", values.len() - MAX_NAMES));
        }
        match names.split_last() {
            Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }

    fn words(&self, arg: Arg) -> String {
        Remark::new(RemarkKind::Applied, "{}", [arg]).text(&self.module, &self.func, &self.func)
    }
}

/// "1 block", "2 blocks"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What a lens says of a selection that the shown step lacks.
pub const GONE: &str = "What is selected is not in the function after this step.";

impl LensView {
    pub(super) fn list(&mut self, depth: u32, text: String, place: Option<LineId>) {
        self.items.push(LensItem { text, depth, anchor: place.map(anchor), step: None });
    }

    pub(super) fn tone_block(&mut self, block: Block, tone: Tone) -> &mut BlockMark {
        let mark = BlockMark { block: block.as_u32(), tone, ..BlockMark::default() };
        self.overlay.blocks.push_mut(mark)
    }

    pub(super) fn tone_line(&mut self, inst: Inst, tone: Tone) -> &mut LineMark {
        self.overlay.lines.push_mut(LineMark { inst: inst.as_u32(), tone, note: None })
    }

    pub(super) fn tone_edge(&mut self, from: Block, to: Block, tone: Tone) {
        self.overlay.edges.push(EdgeMark { from: from.as_u32(), to: to.as_u32(), tone });
    }

    /// Sets the legend to the meanings of those tones that the overlay uses.
    pub(super) fn with_legend(mut self, meanings: &[(Tone, &str)]) -> LensView {
        let overlay = &self.overlay;
        let is_used = |tone| {
            overlay.blocks.iter().any(|mark| mark.tone == tone)
                || overlay.lines.iter().any(|mark| mark.tone == tone)
                || overlay.edges.iter().any(|mark| mark.tone == tone)
                || overlay.arrows.iter().any(|mark| mark.tone == tone)
        };
        let used = meanings.iter().filter(|(tone, _)| is_used(*tone));
        self.legend = used.map(|&(tone, meaning)| (tone, meaning.to_owned())).collect();
        self
    }
}
