//! What the operand stack holds while it is simulated.

use super::facts::Kind;
use crate::ir::Value;

/// Only a `Value` exists when the program runs. The others are known from the listing.
#[derive(Clone, Debug, PartialEq)]
pub enum Item<'t> {
    Value(Value, Kind),
    /// The empty slot beside a callee.
    Null,
    /// A string, as Python writes it: in quotes.
    Text(&'t str),
    Builtin(&'t str),
    Code(&'t str),
    Function(usize),
    Tuple(Vec<Item<'t>>),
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

impl Item<'_> {
    /// The part that may differ between the paths into a join, and so gets a phi.
    pub fn varying(&mut self) -> Option<&mut Value> {
        match self {
            Item::Value(value, _) | Item::Counter(Range { start: value, .. }) => Some(value),
            _ => None,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Item::Value(_, kind) => *kind,
            Item::Counter(_) => Kind::INT,
            _ => Kind::empty(),
        }
    }

    /// Whether a phi can make one item of the two.
    pub fn joins(&self, other: &Self) -> bool {
        match (self, other) {
            (Item::Value(..), Item::Value(..)) => true,
            (Item::Counter(a), Item::Counter(b)) => (a.stop, a.step) == (b.stop, b.step),
            _ => self == other,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Item::Value(_, kind) if kind.contains(Kind::GENERATOR) => "a generator",
            Item::Value(_, Kind::NONE) => "`None`",
            Item::Value(_, kind) if kind.contains(Kind::NONE) => {
                "what may be `None`, as is the result of a function that ends without `return`"
            }
            Item::Value(_, kind) if kind.contains(Kind::BOOL) => "what may be a bool",
            Item::Value(..) => "an integer",
            Item::Null => "an empty slot",
            Item::Text(_) => "a string",
            Item::Builtin(name) => return format!("`{name}`"),
            Item::Code(_) | Item::Function(_) => "a function",
            Item::Tuple(_) => "a tuple",
            Item::Range(_) => "a range",
            Item::Counter(_) | Item::Running(_) => "an iterator",
        }
        .into()
    }
}
