//! Step through compiler passes on LLVM IR and see what each one changes, and why.

pub mod document;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod view;
