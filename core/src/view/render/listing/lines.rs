//! A diff of lines of text in which a number that has merely moved is no change.

use crate::document::Hidden;
use crate::view::render::marks::{are_alike, diff, kept, mark, without_number, words};
use crate::view::render::mask::{is_debug_line, masked};
use crate::view::{Anchor, ChangeKind, Row, Side};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// The rows' anchors start here, beyond every instruction, so that a row selects only itself.
const FIRST_ANCHOR: u32 = 1 << 30;

/// Stands in for the number of an entry block, which LLVM does not print.
pub const ENTRY: u32 = u32::MAX;

#[derive(Clone)]
pub struct TextLine {
    pub text: String,
    /// A hash of its words without their numbers.
    pub shape: u64,
    /// Lines of one dump share their numbering.
    dump: u32,
}

/// Some lines as they were and as they are.
pub type Part = (Vec<TextLine>, Vec<TextLine>);

/// What `%N` is. `!N` and `#N` never count, since a listing does not define them.
#[derive(Clone, Copy, PartialEq)]
pub enum ListingNumbers {
    /// A register, which keeps its number.
    Fixed,
    /// A value or a block, which is numbered anew in each dump.
    Shifting,
}

/// The lines of `text` in the form that our printer gives them.
pub fn read(text: &str, dump: u32, hidden: Hidden) -> Vec<TextLine> {
    let mut lines = Vec::<String>::new();
    for line in text.lines().map(without_slot).filter(|line| !line.trim().is_empty()) {
        let line = line.split("; preds = ").next().unwrap_or_default().trim_end();
        match lines.last_mut() {
            // LLVM wraps an `invoke` and a `landingpad`.
            Some(last) if line.starts_with("          ") => last.extend([" ", line.trim_start()]),
            // It indents a debug record further than an instruction.
            _ if line.starts_with("    #dbg_") => lines.push(line[2..].to_owned()),
            _ => lines.push(line.to_owned()),
        }
    }
    lines.retain(|line| !(hidden.debug_info && is_debug_line(line)));
    lines.into_iter().map(|line| TextLine::new(masked(line, hidden), dump)).collect()
}

/// Some machine passes print a position, such as `16B`, and a tab before each line.
fn without_slot(line: &str) -> &str {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix("B\t").or(line.strip_prefix('\t')).unwrap_or(line)
}

impl TextLine {
    fn new(text: String, dump: u32) -> TextLine {
        let mut line = TextLine { text, shape: 0, dump };
        let mut hasher = FxHasher::default();
        if line.text.starts_with(' ') || line.defined().is_none() {
            line.words().for_each(|word| without_number(word).hash(&mut hasher));
        }
        line.shape = hasher.finish();
        line
    }

    /// A label for the block that starts with `first`. It is not shown.
    pub fn entry_label(first: &TextLine) -> Vec<TextLine> {
        vec![TextLine::new(format!("{ENTRY}:"), first.dump)]
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        words(&self.text).map(|word| &self.text[word])
    }

    /// The number of the value or block that it defines.
    pub fn defined(&self) -> Option<u32> {
        let value = || self.text.trim_start().strip_prefix('%')?.split_once(" = ");
        value().map(|(name, _)| name).or(self.text.strip_suffix(':'))?.parse().ok()
    }

    /// The opcode, and the name of the result if it has more than a number.
    fn kind(&self) -> Vec<&str> {
        let count = if self.text.contains(" = ") { 3 } else { 1 };
        self.words().take(count).map(without_number).collect()
    }
}

pub struct ListingDiff<'a> {
    /// In the order of the rows.
    pairs: Vec<(Option<&'a TextLine>, Option<&'a TextLine>)>,
    numbers: ListingNumbers,
    /// The new number of an old one of some dump; none if its line is gone.
    renumbered: FxHashMap<(u32, u32), Option<u32>>,
    /// The new numbers that are accounted for: of added lines, and of those from each dump.
    defined: FxHashSet<(Option<u32>, u32)>,
}

impl<'a> ListingDiff<'a> {
    pub fn new(parts: &'a [Part], numbers: ListingNumbers) -> ListingDiff<'a> {
        let pairs: Vec<_> = parts.iter().flat_map(|(old, new)| align(old, new, numbers)).collect();
        let mut added = FxHashMap::<u64, Vec<&TextLine>>::default();
        for line in pairs.iter().rev().filter_map(|(old, new)| new.filter(|_| old.is_none())) {
            added.entry(line.shape).or_default().push(line);
        }
        let (mut renumbered, mut defined) = (FxHashMap::default(), FxHashSet::default());
        for &(old, new) in &pairs {
            let Some((old, number)) = old.and_then(|old| Some((old, old.defined()?))) else {
                continue;
            };
            // A line that was hoisted or sunk is still the same value.
            let now = new.or_else(|| added.get_mut(&old.shape)?.pop()).and_then(TextLine::defined);
            if now != Some(ENTRY) {
                renumbered.insert((old.dump, number), now);
                defined.extend(now.map(|now| (Some(old.dump), now)));
            }
        }
        defined.extend(added.values().flatten().filter_map(|line| Some((None, line.defined()?))));
        ListingDiff { pairs, numbers, renumbered, defined }
    }

    fn same_number(&self, dump: u32, old: &str, new: &str) -> bool {
        let (Ok(was), Ok(is)) = (old[1..].parse(), new[1..].parse()) else { return old == new };
        if !old.starts_with('%') {
            return true;
        } else if self.numbers == ListingNumbers::Fixed {
            return was == is;
        }
        match self.renumbered.get(&(dump, was)) {
            Some(&now) => now == Some(is),
            // Of what is defined outside the fragment, nothing can be told.
            None => ![None, Some(dump)].iter().any(|&from| self.defined.contains(&(from, is))),
        }
    }

    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (&pair, anchor) in self.pairs.iter().zip(FIRST_ANCHOR..) {
            let row = |line: &TextLine, side, change| Row {
                text: line.text.clone(),
                anchor: Anchor::Inst(anchor),
                side,
                change,
                ..Row::default()
            };
            match pair {
                (Some(old), Some(new)) => {
                    let same = |was: &str, is: &str| self.same_number(old.dump, was, is);
                    let is_same = old.shape == new.shape
                        && (!old.text.starts_with(' ')
                            || (self.numbers == ListingNumbers::Fixed && old.text == new.text)
                            || are_alike([&old.text, &new.text], &same));
                    if is_same {
                        rows.push(row(new, Side::Both, ChangeKind::Same));
                    } else {
                        let mut before = row(old, Side::Before, ChangeKind::Changed);
                        let mut after = row(new, Side::After, ChangeKind::Changed);
                        mark(&mut before, &mut after, &same);
                        rows.extend([before, after]);
                    }
                }
                (Some(old), None) => rows.push(row(old, Side::Before, ChangeKind::Removed)),
                (None, new) => rows.extend(new.map(|new| row(new, Side::After, ChangeKind::Added))),
            }
        }
        let entry = format!("{ENTRY}:");
        rows.retain(|row| row.text != entry);
        rows
    }
}

/// Pairs equal lines, and between those, lines of one kind.
fn align<'a>(
    old: &'a [TextLine],
    new: &'a [TextLine],
    numbers: ListingNumbers,
) -> Vec<(Option<&'a TextLine>, Option<&'a TextLine>)> {
    let key =
        |line: &TextLine| (line.shape, line.defined().filter(|_| numbers == ListingNumbers::Fixed));
    let lines = diff(old.iter().map(key), new.iter().map(key));
    let mut matches: Vec<_> = kept(&lines, old.len(), new.len()).collect();
    for hunk in lines.hunks() {
        let (from, to) = (hunk.before.start as usize, hunk.after.start as usize);
        let (was, is) = (&old[from..hunk.before.end as usize], &new[to..hunk.after.end as usize]);
        let kinds = diff(was.iter().map(TextLine::kind), is.iter().map(TextLine::kind));
        matches.extend(kept(&kinds, was.len(), is.len()).map(|(was, is)| (from + was, to + is)));
    }
    matches.sort_unstable();
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    for (was, is) in matches.into_iter().chain([(old.len(), new.len())]) {
        pairs.extend(old[next.0..was].iter().map(|line| (Some(line), None)));
        pairs.extend(new[next.1..is].iter().map(|line| (None, Some(line))));
        pairs.extend(old.get(was).map(|line| (Some(line), new.get(is))));
        next = (was + 1, is + 1);
    }
    pairs
}
