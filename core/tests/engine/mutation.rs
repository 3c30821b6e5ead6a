//! Mutated text never panics, and what we accept of it stays valid through `basic` and a round trip.

use crate::{files, properties, seeded, test_dir};
use irstep::Document;
use irstep::text::tokens;
use proptest::prelude::*;
use proptest::sample::Index;
use std::sync::LazyLock;

static SEEDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let constructs = std::fs::read_to_string(test_dir("programs/constructs.ll")).unwrap();
    files::cases()
        .into_iter()
        .map(|case| case.input)
        .chain(std::iter::repeat_n(constructs, 8))
        .collect()
});

fn mutate(text: &mut String, kind: u8, [here, there]: [Index; 2]) {
    let all: Vec<_> = tokens(text).collect();
    let Some((token, span)) = all.get(here.index(all.len().max(1))).cloned() else { return };
    let alike: Vec<_> = all.iter().filter(|other| other.0 == token).collect();
    match kind {
        0 => text.replace_range(span, ""),
        1 => text.truncate(text.floor_char_boundary(span.start + there.index(span.len()))),
        2 => text.insert(span.start, *there.get(&['"', '\n', '}', '(', 'ß', '\0', '%', '9'])),
        3 => text.replace_range(span, &String::from(&text[there.get(&all).1.clone()])),
        _ => text.replace_range(span, &String::from(&text[there.get(&alike).1.clone()])),
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn mutated_text_never_panics(seed: Index, edits in prop::collection::vec((0..9u8, any::<[Index; 2]>()), 1..3)) {
        let mut text = seed.get(&SEEDS).clone();
        edits.into_iter().for_each(|(kind, places)| mutate(&mut text, kind, places));
        properties::ir(&text);
    }

    #[test]
    fn any_pipeline_text_is_read_or_refused_at_a_place(text in "(mem2reg|cse|basic|fixpoint|function|[<>(), ß0-9]){0,12}") {
        properties::pipeline(&text);
    }

    #[test]
    fn a_link_with_mutated_parts_is_read_or_refused(part in 0..3usize, kind in 0..9u8, places: [Index; 2]) {
        let link = std::fs::read_to_string(test_dir("views/fixtures/v1-frozen.link")).unwrap();
        let document = Document::from_link(&link).unwrap();
        let state = Document { input: String::new(), frozen: None, ..document.clone() };
        let steps = serde_json::to_string(&document.frozen).unwrap();
        let mut parts = [serde_json::to_string(&state).unwrap(), document.input, steps];
        mutate(&mut parts[part], kind, places);
        properties::link(&parts.join("\0"));
    }
}
