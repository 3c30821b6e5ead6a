//! Mutated text never panics, and what we accept of it stays valid through `basic` and a round trip.

use crate::{files, seeded, test_dir};
use irstep::pipeline::Pipeline;
use irstep::text::{parse, print_module, tokens};
use irstep::trace::Trace;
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
        let parsed = parse(&text);
        prop_assert!(parsed.diagnostics.iter().all(|found| text.get(found.span.clone()).is_some()));
        let Some(module) = parsed.module else { return Ok(()) };
        let mut trace = Trace::new(module);
        Pipeline::parse("basic").unwrap().run(&mut trace);
        let printed = print_module(&trace.module_at(trace.last()));
        if !trace.has_errors(0) {
            prop_assert!(!trace.has_errors(trace.last()), "{}", text);
            prop_assert_eq!(crate::optimize(&printed, "").replace(" ; a stand-in: the input does not define this type", ""),
                printed.replace(" ; a stand-in: the input does not define this type", ""));
        }
    }

    #[test]
    fn any_pipeline_text_is_read_or_refused_at_a_place(text in "(mem2reg|cse|basic|fixpoint|function|[<>(), ß0-9]){0,12}") {
        match Pipeline::parse(&text) {
            Ok(pipeline) => prop_assert_eq!(Pipeline::parse(&pipeline.to_string()).unwrap().to_string(), pipeline.to_string()),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
    }
}
