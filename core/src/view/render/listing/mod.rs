//! Diffs of what a log shows only as text: loop fragments, machine IR and dumps that do not parse.

mod known;
mod lines;

use super::TextDiff;
use super::caveat::ALL_HIDDEN;
use crate::diff::LineCounts;
use crate::document::Hidden;
use crate::ir::Symbol;
use crate::trace::{Listing, ListingKind, Presence, Trace, Unit};
use crate::view::Row;
use known::KnownBlocks;
use lines::{ListingDiff, ListingNumbers, TextLine};

/// Goes through the listings of one function in order, and compares each with what came before.
pub(super) struct ListingReader<'a> {
    trace: &'a Trace,
    name: Symbol,
    hidden: Hidden,
    /// With the step of the whole state that it started from.
    known: Option<(Option<usize>, KnownBlocks)>,
    /// The latest one, with the same step.
    fragment: Option<(Option<usize>, &'a str)>,
    machine: Option<&'a str>,
}

impl<'a> ListingReader<'a> {
    pub fn new(trace: &'a Trace, name: Symbol, hidden: Hidden) -> ListingReader<'a> {
        ListingReader { trace, name, hidden, known: None, fragment: None, machine: None }
    }

    /// One that knows all that the log says up to `step`.
    fn after(trace: &'a Trace, name: Symbol, hidden: Hidden, step: usize) -> ListingReader<'a> {
        let mut reader = ListingReader::new(trace, name, hidden);
        let whole = last_change(trace, name, step).unwrap_or(0);
        for (index, listing) in listings(trace, name, 0, step) {
            match listing.kind {
                ListingKind::Machine => reader.machine = Some(&listing.text),
                ListingKind::Fragment if index >= whole => _ = reader.counts(index, listing),
                _ => {}
            }
        }
        reader
    }

    pub fn has_machine_ir(&self) -> bool {
        self.machine.is_some()
    }

    /// The counts of [`ListingReader::rows`]. Most passes leave the text as it was.
    pub fn counts(&mut self, step: usize, listing: &'a Listing) -> LineCounts {
        let is_repeat = match listing.kind {
            ListingKind::Machine => self.machine == Some(&listing.text),
            ListingKind::Fragment => {
                self.fragment == Some((last_change(self.trace, self.name, step), &listing.text))
            }
            ListingKind::Unreadable { .. } => true,
        };
        if is_repeat { LineCounts::default() } else { counts(&self.rows(step, listing)) }
    }

    /// The diff of `listing` with what is known at `step`, which it then is a part of.
    fn rows(&mut self, step: usize, listing: &'a Listing) -> Vec<Row> {
        let read = |text: &str| lines::read(text, 0, self.hidden);
        let unchanged = |lines: Vec<TextLine>| vec![(lines.clone(), lines)];
        let (parts, numbers) = match listing.kind {
            ListingKind::Unreadable { .. } => {
                (unchanged(read(&listing.text)), ListingNumbers::Fixed)
            }
            ListingKind::Machine => {
                let earlier = self.machine.replace(&listing.text).unwrap_or(&listing.text);
                (vec![(read(earlier), read(&listing.text))], ListingNumbers::Fixed)
            }
            ListingKind::Fragment => {
                let whole = last_change(self.trace, self.name, step);
                self.fragment = Some((whole, &listing.text));
                self.known.take_if(|(start, _)| *start != whole);
                let start = || (whole, KnownBlocks::of(self.trace, step, self.name, self.hidden));
                let (_, known) = self.known.get_or_insert_with(start);
                (known.learn(&listing.text, self.hidden), ListingNumbers::Shifting)
            }
        };
        ListingDiff::new(&parts, numbers).rows()
    }
}

/// The step that gave the function the whole state that it has at `step`.
pub fn last_change(trace: &Trace, name: Symbol, step: usize) -> Option<usize> {
    let steps = trace.changing_steps(name);
    steps[..steps.partition_point(|&changing| changing <= step)].last().copied()
}

/// The function's listings from one step up to and including another.
pub fn listings(
    trace: &Trace,
    name: Symbol,
    first: usize,
    last: usize,
) -> impl DoubleEndedIterator<Item = (usize, &Listing)> {
    let steps = first..(last + 1).min(trace.steps().len());
    steps.filter_map(move |step| Some((step, trace.steps()[step].listings.get(&name)?)))
}

/// The listing that is shown at `step`: its own, or machine IR that it left alone.
pub fn listing_at(trace: &Trace, name: Symbol, step: usize) -> Option<(usize, &Listing)> {
    let index = match trace.presence(step, name) {
        Presence::OtherIr { since } => since,
        _ => step,
    };
    Some((index, trace.steps().get(index)?.listings.get(&name)?))
}

/// `listing` against what was known at the step `from`.
pub(super) fn show(
    trace: &Trace,
    name: Symbol,
    from: usize,
    listing: &Listing,
    hidden: Hidden,
) -> TextDiff {
    let rows_without = |hidden| ListingReader::after(trace, name, hidden, from).rows(from, listing);
    let is_first = !listings(trace, name, 0, from).any(|(_, it)| it.kind == ListingKind::Machine);
    let rows = rows_without(hidden);
    let mut caveat = match &listing.kind {
        ListingKind::Machine if is_first => {
            "This is machine IR, shown as text. There is none before it to compare it with.".into()
        }
        ListingKind::Machine => "This is machine IR, compared as text and not checked.".into(),
        ListingKind::Fragment if listing.text.trim().is_empty() => {
            "The log has no text for this loop pass, as when it deletes its loop. Its effect shows \
             in the next whole dump; the graph is the last whole one."
                .into()
        }
        ListingKind::Fragment => {
            "This step is partial: the log has only the blocks in and around one loop, compared \
             with how it last showed them. The graph is that of the last whole dump. \
             `-print-module-scope` gives whole steps."
                .into()
        }
        ListingKind::Unreadable { message, .. } => format!(
            "This dump cannot be read, so it is shown as it is, with the graph of the last whole \
             dump: {}.",
            message.trim_end_matches('.')
        ),
    };
    let has_changes = |rows: &[Row]| counts(rows) != LineCounts::default();
    if hidden != Hidden::default()
        && !has_changes(&rows)
        && has_changes(&rows_without(Hidden::default()))
    {
        caveat.extend([" ", ALL_HIDDEN]);
    }
    TextDiff { counts: counts(&rows), rows, caveat: Some(caveat) }
}

fn counts(rows: &[Row]) -> LineCounts {
    let count = |sign| rows.iter().filter(|row| row.sign() == sign).count() as u32;
    LineCounts { added: count('+'), removed: count('-') }
}

/// The first earlier step whose effect shows only in the whole dump of `step`.
pub fn first_unseen(trace: &Trace, name: Symbol, step: usize) -> Option<usize> {
    let before = step.checked_sub(1)?;
    trace.steps()[step].dump.as_ref()?;
    trace.steps()[step].changes.get(&name)?;
    let since = last_change(trace, name, before).map_or(0, |change| change + 1);
    let mut reader = ListingReader::new(trace, name, Hidden::default());
    let mut first = None;
    for index in since..step {
        let earlier = &trace.steps()[index];
        match earlier.listings.get(&name) {
            Some(listing) if listing.kind != ListingKind::Machine => {
                let is_silent = listing.kind == ListingKind::Fragment
                    && !listing.text.trim().is_empty()
                    && reader.counts(index, listing) == LineCounts::default();
                if !is_silent {
                    return first.or(Some(index));
                }
                first = first.or(Some(index));
            }
            // A function pass came after fragments that showed nothing new, and nothing was.
            _ if earlier
                .dump
                .as_ref()
                .is_some_and(|dump| dump.unit != Unit::Loop && dump.functions.contains(&name)) =>
            {
                first = None
            }
            _ => {}
        }
    }
    first
}
