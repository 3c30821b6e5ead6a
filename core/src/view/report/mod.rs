//! One step as something to send to others: a small log, a bug report, or a pair for Alive2.

mod cut;
mod excerpt;
mod pair;
mod reproducer;

pub use excerpt::{Excerpt, excerpt};
pub use pair::alive_pair;
pub use reproducer::reproducer;

use crate::document::Cursor;
use crate::ir::Symbol;
use crate::trace::Trace;

fn shown_function(trace: &Trace, cursor: Cursor) -> Result<Symbol, String> {
    let name = cursor.function.ok_or("There is no function to show.")?;
    if trace.is_unread(cursor.before(), name) || trace.is_unread(cursor.step, name) {
        return Err("This part of the log has not been read yet.".into());
    }
    Ok(name)
}
