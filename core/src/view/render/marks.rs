//! The words in which two forms of a line differ.

use crate::view::Row;
use crate::view::protocol::highlight::tokens;
use imara_diff::{Algorithm, Diff, InternedInput};
use std::hash::Hash;
use std::ops::Range;

/// Whether an old and a new word with the same sigil and a number, like `!7`, mean the same.
pub(super) type SameNumber<'a> = &'a dyn Fn(&str, &str) -> bool;

pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let ranges = tokens(text).map(|(range, _)| range);
    ranges.filter(|range| !text[range.clone()].starts_with([' ', '\t']))
}

/// Of `%7`, `!7` or `#7`, only the sigil.
pub(super) fn without_number(word: &str) -> &str {
    match word.strip_prefix(['%', '!', '#']) {
        Some(number) if number.bytes().all(|byte| byte.is_ascii_digit()) => &word[..1],
        _ => word,
    }
}

pub(super) fn diff<T: Hash + Eq>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Diff {
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: imara_diff::Interner::new(16),
    };
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    diff
}

/// The indices that `diff` aligns, given the lengths of its two sides.
pub(super) fn kept(diff: &Diff, old: usize, new: usize) -> impl Iterator<Item = (usize, usize)> {
    let kept_old = (0..old).filter(|&index| !diff.is_removed(index as u32));
    kept_old.zip((0..new).filter(|&index| !diff.is_added(index as u32)))
}

/// The stretches of each text that differ from the other.
pub(super) fn differences(texts: [&str; 2], same: SameNumber) -> [Vec<(u32, u32)>; 2] {
    let words = texts.map(|text| words(text).collect::<Vec<_>>());
    let word = |side: usize, index: usize| &texts[side][words[side][index].clone()];
    let keys = |side: usize| (0..words[side].len()).map(move |at| without_number(word(side, at)));
    let mut differs = words.each_ref().map(|words| vec![true; words.len()]);
    for (old, new) in kept(&diff(keys(0), keys(1)), words[0].len(), words[1].len()) {
        let (was, is) = (word(0, old), word(1, new));
        if without_number(was) == was || same(was, is) {
            (differs[0][old], differs[1][new]) = (false, false);
        }
    }
    [0, 1].map(|side| {
        let mut marks = Vec::<(u32, u32)>::new();
        for (index, word) in words[side].iter().enumerate().filter(|(at, _)| differs[side][*at]) {
            match marks.last_mut() {
                Some(mark) if differs[side][index - 1] => mark.1 = word.end as u32,
                _ => marks.push((word.start as u32, word.end as u32)),
            }
        }
        marks
    })
}

pub(super) fn are_alike(texts: [&str; 2], same: SameNumber) -> bool {
    differences(texts, same).iter().all(Vec::is_empty)
}

pub(super) fn mark(before: &mut Row, after: &mut Row, same: SameNumber) {
    [before.marks, after.marks] = differences([&before.text, &after.text], same);
}
