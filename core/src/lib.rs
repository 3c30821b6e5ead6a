//! Step through compiler passes on LLVM IR and see what each one changes, and why.

#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod arith;
#[doc(hidden)]
pub mod diff;
pub mod document;
mod fold;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod passes;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod verify;
#[doc(hidden)]
pub mod view;

/// A map that keeps the order of insertion, so that nothing depends on hashes.
#[doc(hidden)]
pub type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
