/// One line on an opcode, a flag or a predicate.
pub fn explain(_word: &str) -> Option<&'static str> {
    None
}
