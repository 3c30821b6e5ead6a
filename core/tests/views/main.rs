//! Diffs, links and the session, as the page sees them.

mod diffs;
mod edits;
mod imports;
mod links;
mod page;
mod programs;
mod session;
mod testing;

const SUM: &str = include_str!("fixtures/sum.ll");
