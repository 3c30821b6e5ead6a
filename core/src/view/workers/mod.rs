//! The state of the page's two workers.

mod engine;
mod replica;
mod session;
mod tester;

pub use session::Session;
pub use tester::Tester;
