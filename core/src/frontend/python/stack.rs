//! What the operand stack holds while it is simulated.

use super::facts::ValueKind;
use crate::ir::Value;

/// Only a `Value` exists when the program runs. The others are known from the listing.
#[derive(Clone, Debug, PartialEq)]
pub enum StackItem<'t> {
    Value(Value, ValueKind),
    /// The empty slot beside a callee.
    Null,
    /// A string, as Python writes it: in quotes.
    Text(&'t str),
    Builtin(&'t str),
    Code(&'t str),
    Function(usize),
    Tuple(Vec<StackItem<'t>>),
    Range(Range),
    /// The iterator of a range, whose `start` is the next number.
    Counter(Range),
    /// A generator that a `for` loop is running.
    Running(Value),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

impl StackItem<'_> {
    /// The part that may differ between the paths into a join, and so gets a phi.
    pub fn varying(&mut self) -> Option<&mut Value> {
        match self {
            StackItem::Value(value, _) | StackItem::Counter(Range { start: value, .. }) => {
                Some(value)
            }
            _ => None,
        }
    }

    pub fn kind(&self) -> ValueKind {
        match self {
            StackItem::Value(_, kind) => *kind,
            StackItem::Counter(_) => ValueKind::INT,
            _ => ValueKind::empty(),
        }
    }

    /// Whether a phi can make one item of the two.
    pub fn joins(&self, other: &Self) -> bool {
        match (self, other) {
            (StackItem::Value(..), StackItem::Value(..)) => true,
            (StackItem::Counter(a), StackItem::Counter(b)) => (a.stop, a.step) == (b.stop, b.step),
            _ => self == other,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            StackItem::Value(_, kind) if kind.contains(ValueKind::GENERATOR) => "a generator",
            StackItem::Value(_, ValueKind::NONE) => "`None`",
            StackItem::Value(_, kind) if kind.contains(ValueKind::NONE) => {
                "what may be `None`, as is the result of a function that ends without `return`"
            }
            StackItem::Value(_, kind) if kind.contains(ValueKind::BOOL) => "what may be a bool",
            StackItem::Value(..) => "an integer",
            StackItem::Null => "an empty slot",
            StackItem::Text(_) => "a string",
            StackItem::Builtin(name) => return format!("`{name}`"),
            StackItem::Code(_) | StackItem::Function(_) => "a function",
            StackItem::Tuple(_) => "a tuple",
            StackItem::Range(_) => "a range",
            StackItem::Counter(_) | StackItem::Running(_) => "an iterator",
        }
        .into()
    }
}
