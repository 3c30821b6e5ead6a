//! A lens's arrows. They are curved and join the sides of blocks, so none passes for an edge.

use super::places::{Place, places_in};
use irstep::view::{Arrow, Graph, Point, Rect};
use std::collections::HashMap;
use yew::prelude::*;

pub fn draw(arrows: &[Arrow], graph: &Graph, area: Rect) -> Html {
    if arrows.is_empty() {
        return Html::default();
    }
    let places = graph.blocks.iter().flat_map(places_in);
    let places: HashMap<_, _> = places.map(|place| (place.anchor(), place)).collect();
    let draw_arrow = |arrow: &Arrow| {
        let (from, to) = (*places.get(&arrow.from)?, *places.get(&arrow.to)?);
        let [(x, y), (x1, y1), (x2, y2), (x3, y3)] = curve(from.rect(), to.rect());
        // A curve always ends level, so its head points straight left or right.
        let back = if x2 < x3 { -7 } else { 7 };
        // One that only passes through the view would say nothing, and a large graph has many.
        [from, to].iter().any(|end| end.rect().overlaps(area)).then(|| html! {
            <g class="arrow" data-arrow={format!("{}->{}", name(from), name(to))} data-tone={arrow.tone.name()}>
                <path d={format!("M{x} {y}C{x1} {y1} {x2} {y2} {x3} {y3}m{back} -4L{x3} {y3}l{back} 4")} />
                <circle cx={x.to_string()} cy={y.to_string()} r="2.6" />
            </g>
        })
    };
    arrows.iter().filter_map(draw_arrow).collect()
}

/// "loop" for a block, and "loop:2" for its second line.
fn name(place: Place) -> String {
    let line = place.index.map(|index| format!(":{}", index + 1));
    place.block.name.clone() + &line.unwrap_or_default()
}

/// A cubic Bézier curve across the gap between two rows or, if there is none, round their left.
fn curve(from: Rect, to: Rect) -> [Point; 4] {
    // Arrows leave a little lower than they arrive, so that a chain of them can be followed.
    let (start, end) = (from.y + from.height / 2 + 3, to.y + to.height / 2 - 2);
    // Upward ones swing wider, so that the two halves of a cycle stay apart.
    let bulge = (18 + (end - start).abs() / 8).min(56) + if end < start { 14 } else { 0 };
    let (leave, out, back, arrive) = if from.right() < to.x {
        (from.right(), from.right() + bulge, to.x - bulge, to.x)
    } else if to.right() < from.x {
        (from.x, from.x - bulge, to.right() + bulge, to.right())
    } else {
        let side = from.x.min(to.x) - bulge;
        (from.x, side, side, to.x)
    };
    [(leave, start), (out, start), (back, end), (arrive, end)]
}
