//! Selecting blocks and lines by keyboard, and saying what is selected.

use super::places::{Place, places_in};
use crate::components::widgets::plural;
use irstep::view::{Anchor, ChangeKind, Graph, Rect};

pub const KEYS: &str = "j k: lines, J K: blocks";

/// Where `key` leads from the selected place, in the order of the text. With nothing selected, it
/// leads to the first block in view.
pub fn walk<'a>(
    key: &str,
    selected: Option<Anchor>,
    graph: &'a Graph,
    seen: Rect,
) -> Option<Place<'a>> {
    let (forwards, by_block) = match key {
        "j" => (true, false),
        "k" => (false, false),
        "J" => (true, true),
        "K" => (false, true),
        _ => return None,
    };
    let places: Vec<_> = graph.blocks.iter().flat_map(places_in).collect();
    let Some(at) = places.iter().position(|place| Some(place.anchor()) == selected) else {
        return places
            .iter()
            .find(|place| place.block.rect.overlaps(seen))
            .or(places.first())
            .copied();
    };
    let is_stop = |place: &&Place| !by_block || place.index.is_none();
    let next = match forwards {
        true => places[at + 1..].iter().find(is_stop),
        false => places[..at].iter().rfind(is_stop),
    };
    Some(*next.unwrap_or(&places[at]))
}

/// For a screen reader, which cannot see the colours or the edges.
pub fn describe(place: Place, graph: &Graph) -> String {
    let block = place.block;
    if let Some(line) = place.line() {
        let change = (line.change != ChangeKind::Same).then(|| format!(", {}", line.change.name()));
        return format!("{}{}, in {}", line.text, change.unwrap_or_default(), block.name);
    }
    let mut parts = vec![format!("Block {}", block.name)];
    parts.extend(block.badge.clone());
    parts.push(plural(block.lines.len(), "line"));
    let leaving = graph.edges.iter().filter(|edge| graph.blocks[edge.from as usize].id == block.id);
    parts.extend(leaving.map(|edge| {
        let verb = if edge.change == ChangeKind::Removed { "went" } else { "goes" };
        format!("{verb} to {}", graph.blocks[edge.to as usize].name)
    }));
    parts.join(", ")
}
