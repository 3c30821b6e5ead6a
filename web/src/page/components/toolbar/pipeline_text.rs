//! The pipeline field's text as a list of items, and the edits that the Passes menu makes to it.
//!
//! The text need not parse: a preset or a misspelt name is an item like any other. An edit keeps
//! all that it does not touch as it was typed, spaces included.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Item<'t> {
    /// A name, or a group's head such as `fixpoint<10>`.
    pub label: &'t str,
    /// How many groups it is in.
    pub depth: usize,
    pub is_group: bool,
    pub can_move_up: bool,
    pub can_move_down: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Up,
    Down,
}

/// The items in order, each group followed by its members. The edits take indices of this list.
pub fn items(text: &str) -> Vec<Item<'_>> {
    let pieces = pieces(text);
    let starts = pieces.iter().enumerate().filter(|(_, piece)| piece.role != Role::Close);
    let item = |(at, piece): (usize, &Piece)| Item {
        label: text[piece.span.clone()].trim_end_matches('(').trim_end(),
        depth: piece.depth,
        is_group: piece.role == Role::Open,
        can_move_up: extent(&pieces, at).is_some_and(|extent| extent.start > 0),
        can_move_down: extent(&pieces, at).is_some_and(|extent| extent.end < pieces.len()),
    };
    starts.map(item).collect()
}

/// Appends a pass.
pub fn with_added(text: &str, name: &str) -> String {
    let kept = text.trim_end();
    match kept.is_empty() || kept.ends_with([',', '(']) {
        true => format!("{text}{name}"),
        false => format!("{kept}{}{name}", separator(text, &pieces(text))),
    }
}

/// Removes a name, or a group with its members.
pub fn without(text: &str, index: usize) -> String {
    let pieces = pieces(text);
    let Some(at) = position(&pieces, index) else { return text.into() };
    let removed = extent(&pieces, at).unwrap_or(at..pieces.len());
    let order: Vec<_> = (0..pieces.len()).filter(|at| !removed.contains(at)).collect();
    join(text, &pieces, &order)
}

/// Writes `replacement` in the place of a name.
pub fn with_replaced(text: &str, index: usize, replacement: &str) -> String {
    let (pieces, mut text) = (pieces(text), text.to_owned());
    if let Some(at) = position(&pieces, index) {
        text.replace_range(pieces[at].span.clone(), replacement);
    }
    text
}

/// Moves an item by one place, and gives its new index too. At the edge of a group it leaves or
/// enters the group.
pub fn with_moved(text: &str, index: usize, direction: Direction) -> Option<(String, usize)> {
    let pieces = pieces(text);
    let Range { start, end } = extent(&pieces, position(&pieces, index)?)?;
    let mut order: Vec<_> = (0..pieces.len()).collect();
    match direction {
        Direction::Up => order[start.checked_sub(1)?..end].rotate_left(1),
        Direction::Down => order.get_mut(start..=end)?.rotate_right(1),
    }
    let index =
        order.iter().filter(|&&at| pieces[at].role != Role::Close).position(|&at| at == start)?;
    Some((join(text, &pieces, &order), index))
}

/// A stretch of the text. Between two pieces there are only commas and spaces.
struct Piece {
    role: Role,
    span: Range<usize>,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Name,
    /// A group's head, with its `(`.
    Open,
    Close,
}

fn pieces(text: &str) -> Vec<Piece> {
    let (mut pieces, mut depth, mut start) = (Vec::new(), 0, 0);
    let mut options_end = 0;
    for (at, mark) in text.char_indices().chain([(text.len(), ',')]) {
        if mark == '<' {
            let close = text[at + 1..].find(['<', '>']).map(|length| at + 1 + length);
            options_end = close.filter(|&close| text[close..].starts_with('>')).unwrap_or(0);
        }
        // A `)` that closes nothing stays a part of its name.
        if at < options_end || !(matches!(mark, ',' | '(') || (mark == ')' && depth > 0)) {
            continue;
        }
        let word = text[start..at].trim_start();
        let first = at - word.len();
        if mark == '(' {
            pieces.push(Piece { role: Role::Open, span: first..at + 1, depth });
            depth += 1;
        } else if !word.is_empty() {
            let span = first..first + word.trim_end().len();
            pieces.push(Piece { role: Role::Name, span, depth });
        }
        if mark == ')' {
            depth -= 1;
            pieces.push(Piece { role: Role::Close, span: at..at + 1, depth });
        }
        start = at + 1;
    }
    pieces
}

/// The piece at which an item starts.
fn position(pieces: &[Piece], index: usize) -> Option<usize> {
    (0..pieces.len()).filter(|&at| pieces[at].role != Role::Close).nth(index)
}

/// The pieces of the item that starts at `start`; none for a group that is never closed.
fn extent(pieces: &[Piece], start: usize) -> Option<Range<usize>> {
    let is_last = |piece: &Piece| piece.role != Role::Open && piece.depth == pieces[start].depth;
    Some(start..start + pieces[start..].iter().position(is_last)? + 1)
}

/// How this text separates its items.
fn separator(text: &str, pieces: &[Piece]) -> &'static str {
    let first = pieces.iter().find(|piece| text[piece.span.end..].starts_with(','));
    if first.is_some_and(|piece| text[piece.span.end..].starts_with(", ")) { ", " } else { "," }
}

/// The pieces in a new order. Those that stay neighbours keep what was typed between them.
fn join(text: &str, pieces: &[Piece], order: &[usize]) -> String {
    let (Some(&first), [head, ..], [.., tail]) = (order.first(), pieces, pieces) else {
        return String::new();
    };
    let separator = separator(text, pieces);
    let mut joined = [&text[..head.span.start], &text[pieces[first].span.clone()]].concat();
    for pair in order.windows(2) {
        let (left, right) = (&pieces[pair[0]], &pieces[pair[1]]);
        if pair[0] + 1 == pair[1] {
            joined += &text[left.span.end..right.span.start];
        } else if left.role != Role::Open && right.role != Role::Close {
            joined += separator;
        }
        joined += &text[right.span.clone()];
    }
    joined + &text[tail.span.end..]
}

#[cfg(test)]
mod tests {
    use super::Direction::{Down, Up};
    use super::*;

    fn moved(text: &str, index: usize, direction: Direction) -> (String, usize) {
        with_moved(text, index, direction).expect("it can move")
    }

    #[test]
    fn items_move_across_groups_and_go_with_their_members() {
        let text = "mem2reg,fixpoint<3>(cse,dce)";
        assert_eq!(with_added(text, "sccp"), "mem2reg,fixpoint<3>(cse,dce),sccp");
        assert_eq!(without(text, 1), "mem2reg");
        assert_eq!(without(text, 2), "mem2reg,fixpoint<3>(dce)");
        assert_eq!(without(text, 9), text);
        assert_eq!(moved(text, 0, Down), ("fixpoint<3>(mem2reg,cse,dce)".into(), 1));
        assert_eq!(moved(text, 1, Up), ("fixpoint<3>(cse,dce),mem2reg".into(), 0));
        assert_eq!(moved(text, 3, Up), ("mem2reg,fixpoint<3>(dce,cse)".into(), 2));
        assert_eq!(moved(text, 3, Down), ("mem2reg,fixpoint<3>(cse),dce".into(), 3));
        assert_eq!((with_moved(text, 0, Up), with_moved(text, 1, Down)), (None, None));
    }

    #[test]
    fn all_else_stays_as_it_was_typed() {
        assert_eq!(with_added("mem2reg,licmm,dse", "dce"), "mem2reg,licmm,dse,dce");
        assert_eq!(with_added("basic,", "dce"), "basic,dce");
        assert_eq!(with_added("", "dce"), "dce");
        assert_eq!(without("mem2reg,licmm,dse", 2), "mem2reg,licmm");
        assert_eq!(without("basic", 0), "");
        assert_eq!(
            moved("sccp, basic, function( a ,b )", 1, Up).0,
            "basic, sccp, function( a ,b )"
        );
        assert_eq!(with_replaced("a, basic ,b", 1, "x,y"), "a, x,y ,b");
    }

    #[test]
    fn a_text_that_does_not_parse_has_items_too() {
        let labels = |text| Vec::from_iter(items(text).iter().map(|item| item.label));
        assert_eq!(
            labels("é),x<a,b>,,fixpoint<2 (cse, y<"),
            ["é)", "x<a,b>", "fixpoint<2", "cse", "y<"]
        );
        assert_eq!(without("dce,fixpoint(cse,dse", 1), "dce");
        // It would take in the pass that it moved past.
        assert_eq!(with_moved("dce,fixpoint(cse", 1, Up), None);
    }
}
