//! Seeded mutation: whatever the text, the answer is a sound tree or a sound message.

use pedalier_source::{Kind, Tree};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{invalid_programs, valid_programs};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", " ", "\t", "\n", "\\", "\\\n", "\x0c", "\0", "#", "(", ")", "[", "]", "{", "}", "{{", "'", "\"", "'''", "f'", "f\"{",
    "rb'", "\\N{", ":", "=", "!", "!r", ":=", ",", ".", "*", "**", "0", "1e", "_", "é", "“", "😀", "lambda ", " for ",
    " if ", "yield ", "await ", "async ", "global ", "case ", "match ", "type ", "def ", "return ",
];

fn mutant() -> impl Strategy<Value = String> {
    let programs = valid_programs().map(str::to_owned);
    let originals = prop_oneof![
        select(programs.collect::<Vec<_>>()),
        select(invalid_programs().map(|(.., code)| code).collect::<Vec<_>>())
    ];
    let edits = prop::collection::vec((any::<Index>(), 0..4usize, select(PIECES)), 1..4);
    (originals, edits).prop_map(|(original, edits)| {
        let mut letters: Vec<char> = original.chars().collect();
        for (place, removed, piece) in edits {
            let start = place.index(letters.len() + 1);
            letters.splice(start..letters.len().min(start + removed), piece.chars());
        }
        letters.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_mutant_gets_a_sound_answer(code in mutant()) {
        match Tree::parse(&code) {
            Ok(tree) => for node in tree.root().descendants().skip(1) {
                let (span, outer) = (node.span(), node.parent().unwrap());
                prop_assert!(!node.text().is_empty(), "{node:?}");
                let is_decorator = node.field() == pedalier_source::Field::Decorators;
                prop_assert!(is_decorator || outer.span().start <= span.start && span.end <= outer.span().end, "{node:?}");
                if node.is(Kind::Name) && node.text().is_ascii() {
                    prop_assert_eq!(node.name(), Some(node.text()));
                    prop_assert!(node.variable().is_some());
                }
            },
            Err(error) => {
                let location = error.feedback().location.clone().unwrap();
                prop_assert!((1..=code.lines().count()).contains(&(location.line as usize)));
                prop_assert!(location.span.is_none_or(|span| code.get(span.start as usize..span.end as usize).is_some()));
                prop_assert!(!error.is_limit());
            }
        }
    }
}
