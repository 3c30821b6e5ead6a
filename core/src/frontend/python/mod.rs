use super::Compiled;

pub(super) fn is_listing(_: &str) -> bool {
    false
}

pub(super) fn compile(_: &str) -> Compiled {
    Compiled::default()
}
