//! Pass-dump logs.

/// Whether `text` is meant as a log, though perhaps one that cannot be read.
pub fn is_log(text: &str) -> bool {
    text.contains("*** IR Dump ")
}
