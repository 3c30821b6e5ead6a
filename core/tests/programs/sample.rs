//! Much of what Rust compiles to: unwinding, trait objects, checked arithmetic, wide integers.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::atomic::{AtomicU32, Ordering};

static CALLS: AtomicU32 = AtomicU32::new(0);

#[derive(Debug)]
pub enum Tree {
    Leaf(u128),
    Pair(Box<Tree>, Box<Tree>),
}

#[unsafe(no_mangle)]
pub fn total(tree: &Tree) -> Option<u128> {
    CALLS.fetch_add(1, Ordering::Relaxed);
    match tree {
        Tree::Leaf(value) => Some(*value),
        Tree::Pair(left, right) => total(left)?.checked_add(total(right)?),
    }
}

#[unsafe(no_mangle)]
pub fn describe(items: &[&dyn Debug], weights: &[f32]) -> String {
    let map: BTreeMap<usize, f32> = (0..items.len()).map(|i| (i, weights[i].sqrt())).collect();
    format!("größe {items:?} {}", map.values().sum::<f32>() as i64)
}
