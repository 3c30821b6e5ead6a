//! What a pass says about its work. A remark is data until it is shown.

use crate::ir::{Block, Const, DenseIds, Function, Inst, LineId, Module, Symbol, Type, Value};
use crate::text::{Numbering, Printer};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RemarkKind {
    /// What the pass did, and why that is legal.
    Applied,
    /// What it left, and the one condition that failed.
    Missed,
    /// What it did that the user must know of, such as inventing a value.
    Warning,
    Error,
}

impl RemarkKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Missed => "missed",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What fills a `{}` in a remark.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arg {
    /// A value or a block, by name. The remark is anchored to it.
    Value(Value),
    /// A whole instruction. The remark is anchored to it.
    Code(Inst),
    /// An anchor that fills no `{}`.
    At(LineId),
    Global(Symbol),
    Type(Type),
    Count(u64),
    Words(&'static str),
}

macro_rules! arg_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Arg {
            fn from(source: $source) -> Arg {
                Arg::$variant(source.into())
            }
        }
    )*};
}

arg_from! {
    Value => Value,
    Inst => Value,
    Block => Value,
    Const => Value,
    Type => Type,
    u64 => Count,
    &'static str => Words,
}

/// One sentence about one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub kind: RemarkKind,
    template: Cow<'static, str>,
    args: Box<[Arg]>,
}

/// A longer name or instruction is cut short, so that a remark stays a sentence.
const MAX_CODE_BYTES: usize = 120;

impl Remark {
    /// A remark in which each `{}` of `template` stands for the next of `args`.
    pub fn new(kind: RemarkKind, template: &'static str, args: impl Into<Box<[Arg]>>) -> Remark {
        Remark { kind, template: template.into(), args: args.into() }
    }

    /// A remark whose words are final.
    pub fn from_text(
        kind: RemarkKind,
        text: String,
        places: impl IntoIterator<Item = LineId>,
    ) -> Remark {
        Remark { kind, template: text.into(), args: places.into_iter().map(Arg::At).collect() }
    }

    /// Translates a remark on a dense copy of the function.
    pub(crate) fn restore_ids(&mut self, ids: &DenseIds) {
        for arg in &mut self.args {
            match arg {
                Arg::Value(value) => *value = ids.original_value(*value),
                Arg::Code(inst) => *inst = ids.original_inst(*inst),
                Arg::At(place) => *place = ids.original_line(*place),
                Arg::Global(_) | Arg::Type(_) | Arg::Count(_) | Arg::Words(_) => {}
            }
        }
    }

    /// The instructions and blocks that it is about, the main one first.
    pub fn places(&self) -> impl Iterator<Item = LineId> + '_ {
        self.args.iter().filter_map(|arg| match *arg {
            Arg::Value(Value::Inst(inst)) | Arg::Code(inst) => Some(LineId::Inst(inst)),
            Arg::Value(Value::Block(block)) => Some(LineId::Block(block)),
            Arg::At(place) => Some(place),
            _ => None,
        })
    }

    /// The sentence, with code between backticks. It names things as they are `before` the step,
    /// or else `after` it.
    #[doc(hidden)]
    pub fn text(&self, module: &Module, before: &Function, after: &Function) -> String {
        let mut text = String::new();
        let mut rest = &*self.template;
        for arg in self.args.iter().filter(|arg| !matches!(arg, Arg::At(_))) {
            let Some((words, later)) = rest.split_once("{}") else { break };
            text = text + words + &show(arg, module, before, after);
            rest = later;
        }
        text + rest
    }
}

fn show(arg: &Arg, module: &Module, before: &Function, after: &Function) -> String {
    let printer = Printer::new(module);
    let holds = |func: &&Function| match *arg {
        Arg::Value(Value::Inst(inst)) | Arg::Code(inst) => func.has_inst(inst),
        Arg::Value(Value::Block(block)) => func.has_block(block),
        _ => true,
    };
    // What a step both made and removed is in neither state.
    let Some(func) = [before, after].into_iter().find(holds) else { return "a temporary".into() };
    let local = printer.function(func, Numbering::Kept);
    let code = match *arg {
        Arg::Count(count) => return count.to_string(),
        Arg::Words(words) => return words.into(),
        Arg::At(_) => return String::new(),
        Arg::Value(Value::Block(block)) => local.block_name(block),
        Arg::Value(Value::Inst(inst)) if func[inst].ty == Type::VOID => local.brief(inst),
        Arg::Value(value) => local.value_text(value),
        Arg::Code(inst) => local.brief(inst),
        Arg::Global(name) => format!("@{}", &module[name]),
        Arg::Type(ty) => printer.type_text(ty),
    };
    let end = code.floor_char_boundary(MAX_CODE_BYTES);
    format!("`{}{}`", code[..end].replace('`', "\\60"), if end < code.len() { "…" } else { "" })
}
