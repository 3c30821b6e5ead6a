//! What each name in a function stands for.

use crate::ir::{Name, Value};
use rustc_hash::FxHashMap;

/// How many numbers the text may skip and still have the next one looked up by index.
const MAX_GAP: usize = 16;

#[derive(Default)]
pub(super) struct Locals {
    /// Most values are numbered in order, and need no hashing.
    numbered: Vec<Option<Value>>,
    others: FxHashMap<Name, Value>,
}

impl Locals {
    #[inline]
    pub fn get(&self, name: Name) -> Option<Value> {
        if let Name::Number(number) = name
            && let Some(&Some(value)) = self.numbered.get(number as usize)
        {
            return Some(value);
        }
        self.others.get(&name).copied()
    }

    /// Gives whether the name is new.
    #[inline]
    pub fn insert(&mut self, name: Name, value: Value) -> bool {
        let is_new = self.get(name).is_none();
        match name {
            Name::Number(number) if number as usize <= self.numbered.len() + MAX_GAP => {
                while self.numbered.len() <= number as usize {
                    self.numbered.push(None);
                }
                self.numbered[number as usize] = Some(value);
            }
            _ => _ = self.others.insert(name, value),
        }
        is_new
    }
}
