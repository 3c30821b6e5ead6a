//! What each matched value of one state is in the earlier state.

use crate::ir::{Block, Inst, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// Lines are looked up in their order, so tables by id stay in the cache where a hash table would not.
#[derive(Default)]
pub struct Identities {
    insts: SecondaryMap<Inst, Option<Value>>,
    blocks: SecondaryMap<Block, Option<Value>>,
    others: FxHashMap<Value, Value>,
}

impl Identities {
    pub fn get(&self, value: Value) -> Option<Value> {
        match value {
            Value::Inst(inst) => self.insts[inst],
            Value::Block(block) => self.blocks[block],
            _ => self.others.get(&value).copied(),
        }
    }

    pub fn insert(&mut self, value: Value, identity: Value) {
        match value {
            Value::Inst(inst) => self.insts[inst] = Some(identity),
            Value::Block(block) => self.blocks[block] = Some(identity),
            _ => _ = self.others.insert(value, identity),
        }
    }
}
