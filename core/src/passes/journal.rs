//! How a pass tells its moves to someone who wants to step through them.

/// A list of events that is kept only when it is asked for.
pub struct Journal<Event>(Option<Vec<Event>>);

impl<Event> Journal<Event> {
    pub fn off() -> Journal<Event> {
        Journal(None)
    }

    /// The events that `work` notes.
    pub fn of(work: impl FnOnce(&mut Journal<Event>)) -> Vec<Event> {
        let mut journal = Journal(Some(Vec::new()));
        work(&mut journal);
        journal.0.unwrap_or_default()
    }

    /// The event is not even made if the journal is off.
    pub fn note(&mut self, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.0 {
            events.push(event());
        }
    }
}
