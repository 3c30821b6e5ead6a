use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn plain(count: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> (Vec<Size>, Vec<Edge>) {
    let edge = |(from, to)| Edge { from, to, label_width: 0, style: 0 };
    (vec![Size { width: 200, height: 60 }; count], pairs.into_iter().map(edge).collect())
}

/// Any graph: irreducible loops, self loops, parallel edges and unreachable nodes all come up.
fn graphs() -> impl Strategy<Value = (Vec<Size>, Vec<Edge>)> {
    (1..28usize).prop_flat_map(|count| {
        let size = (20..300, 20..120).prop_map(|(width, height)| Size { width, height });
        let source = prop_oneof![4 => 0..count, 1 => Just(count / 3)];
        let label = prop_oneof![Just(0), 7..90];
        let edge = (source, 0..count, any::<bool>(), label, 0..3u8).prop_map(
            move |(from, far, is_near, label_width, style)| {
                let to = if is_near { (from + 1 + far % 3) % count } else { far };
                Edge { from, to, label_width, style }
            },
        );
        (prop::collection::vec(size, count), prop::collection::vec(edge, 0..3 * count))
    })
}

/// The lines of a route, as rectangles without width or without height.
fn segments(route: &Route) -> impl Iterator<Item = Rect> + '_ {
    route.points.windows(2).map(|pair| {
        let ((x1, y1), (x2, y2)) = (pair[0], pair[1]);
        Rect { x: x1.min(x2), y: y1.min(y2), width: (x1 - x2).abs(), height: (y1 - y2).abs() }
    })
}

fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.right() <= outer.right()
        && inner.bottom() <= outer.bottom()
}

fn touches(rect: Rect, (x, y): Point) -> bool {
    let point = Rect { x, y, width: 0, height: 0 };
    contains(rect, point) && !rect.overlaps(point)
}

fn check(sizes: &[Size], edges: &[Edge]) -> Layout {
    let result = layout(sizes, edges);
    let picture = Rect { x: 0, y: 0, width: result.width, height: result.height };
    let labels = result.edges.iter().filter_map(|route| route.label);
    let corners = result.loops.iter().map(|shade| shade.label);
    let solids: Vec<_> = result.nodes.iter().copied().chain(labels).chain(corners).collect();
    for (index, &solid) in solids.iter().enumerate() {
        assert!(contains(picture, solid));
        assert!(!solids[..index].iter().any(|other| other.overlaps(solid)), "{solid:?} overlaps");
    }
    for (node, size) in result.nodes.iter().zip(sizes) {
        assert!(node.width >= size.width && node.height >= size.height);
    }
    for (route, edge) in result.edges.iter().zip(edges) {
        assert!(touches(result.nodes[edge.from], route.points[0]));
        assert!(touches(result.nodes[edge.to], route.points[route.points.len() - 1]));
        assert_eq!(route.label.map_or(0, |label| label.width), edge.label_width);
        for segment in segments(route) {
            assert!((segment.width == 0) != (segment.height == 0), "{route:?} is not square");
            assert!(contains(picture, segment));
            assert!(!solids.iter().any(|solid| solid.overlaps(segment)), "{edge:?} crosses");
        }
    }
    result
}

/// The nodes that `start` reaches by one edge or more, through those in `within`.
fn reached(edges: &[Edge], start: usize, within: &[usize]) -> Vec<usize> {
    let (mut reached, mut pending) = (Vec::new(), vec![start]);
    while let Some(node) = pending.pop() {
        for edge in edges.iter().filter(|edge| edge.from == node && within.contains(&edge.to)) {
            if !reached.contains(&edge.to) {
                reached.push(edge.to);
                pending.push(edge.to);
            }
        }
    }
    reached
}

proptest! {
    #![proptest_config(Config {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn nothing_overlaps_and_no_edge_crosses_a_node_or_a_label((sizes, edges) in graphs()) {
        check(&sizes, &edges);
    }

    #[test]
    fn a_loop_box_holds_one_cycle_and_its_exits_are_below((sizes, edges) in graphs()) {
        let result = layout(&sizes, &edges);
        let mut is_shaded = vec![false; sizes.len()];
        let all: Vec<_> = (0..sizes.len()).collect();
        for shade in &result.loops {
            let mut inside = all.clone();
            inside.retain(|&node| shade.rect.overlaps(result.nodes[node]));
            for &node in &inside {
                is_shaded[node] = true;
                prop_assert!(contains(shade.rect, result.nodes[node]));
                prop_assert_eq!(reached(&edges, node, &inside).len(), inside.len());
            }
            for edge in edges.iter().filter(|e| inside.contains(&e.from) && !inside.contains(&e.to)) {
                let continues_outer = result.loops.iter().any(|outer| {
                    outer.header == edge.to && contains(outer.rect, shade.rect)
                });
                prop_assert!(continues_outer || result.nodes[edge.to].y > shade.rect.bottom());
            }
        }
        for (node, is_shaded) in is_shaded.into_iter().enumerate() {
            prop_assert_eq!(is_shaded, reached(&edges, node, &all).contains(&node));
        }
    }
}

#[test]
fn the_arms_of_a_branch_keep_their_order_and_join_under_it() {
    let (sizes, edges) = plain(4, [(0, 2), (0, 1), (1, 3), (2, 3)]);
    let nodes = check(&sizes, &edges).nodes;
    assert!(nodes[2].x < nodes[1].x && nodes[2].y == nodes[1].y);
    assert_eq!(nodes[3].x, nodes[0].x);
}

#[test]
fn a_while_loop_is_left_by_a_straight_line() {
    let (sizes, edges) = plain(4, [(0, 1), (1, 2), (1, 3), (2, 1)]);
    let result = check(&sizes, &edges);
    assert_eq!(result.edges.iter().map(|r| r.points.len()).collect::<Vec<_>>(), [2, 2, 2, 4]);
}

#[test]
fn a_switch_of_500_cases_is_wrapped() {
    let (sizes, mut edges) = plain(502, (1..=500).flat_map(|case| [(0, case), (case, 501)]));
    edges.iter_mut().filter(|edge| edge.from == 0).for_each(|edge| edge.label_width = 30);
    let result = check(&sizes, &edges);
    assert!(result.width < 3 * result.height, "{} by {}", result.width, result.height);
}

#[test]
fn a_chain_of_else_ifs_is_no_staircase() {
    let test = |index: usize| [(index, index + 1), (index, index + 2), (index + 1, 200)];
    let (sizes, edges) = plain(201, (0..200).step_by(2).flat_map(test));
    assert!(check(&sizes, &edges).width < 4 * sizes[0].width);
}

#[test]
fn long_chains_and_deep_nests_need_no_stack() {
    let count = 100_000;
    let chain = (1..count).map(|node| (node - 1, node));
    let (sizes, edges) = plain(count, chain.clone().chain((0..count - 2).map(|n| (n, count - 1))));
    assert!(layout(&sizes, &edges).width < 2 * sizes[0].width);
    let (sizes, edges) = plain(count, chain.chain((0..count / 2).map(|n| (count - 1 - n, n))));
    assert_eq!(layout(&sizes, &edges).loops.last().map(|shade| shade.depth), Some(50_000));
}
