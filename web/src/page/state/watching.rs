#[derive(Clone, Default)]
pub struct Watching {}

impl Watching {
    /// Whether the watched run on the graph is out of date.
    pub fn is_pending(&self) -> bool {
        false
    }
}
