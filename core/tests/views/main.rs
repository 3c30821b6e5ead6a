//! Diffs, links and the session, as the page sees them.

mod compare;
mod diffs;
mod edits;
mod imports;
mod inside;
mod lenses;
mod lessons;
mod links;
mod page;
mod programs;
mod session;
mod testing;
mod watch;

const SUM: &str = include_str!("fixtures/sum.ll");
