use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Cell, distance, mapping, subtree};

fn tree() -> impl Strategy<Value = Vec<Cell>> {
    let node = |label: u64, below: Vec<Cell>| {
        [vec![Cell { label, size: below.len() as u32 + 1, family: label as u8 % 2 }], below].concat()
    };
    (0..3u64).prop_map(move |label| node(label, Vec::new())).prop_recursive(4, 14, 3, move |inner| {
        (0..3u64, prop::collection::vec(inner, 1..4))
            .prop_map(move |(label, below)| node(label, below.concat()))
    })
}

type Memo = BTreeMap<[usize; 4], usize>;

/// The definition of the distance between two forests.
fn naive(a: &[Cell], b: &[Cell], memo: &mut Memo) -> usize {
    let (Some(x), Some(y)) = (a.first(), b.first()) else { return a.len() + b.len() };
    let key = [a.as_ptr() as usize, a.len(), b.as_ptr() as usize, b.len()];
    if let Some(known) = memo.get(&key) {
        return *known;
    }
    let ((tree_a, rest_a), (tree_b, rest_b)) = (a.split_at(x.size as usize), b.split_at(y.size as usize));
    let kept = naive(&tree_a[1..], &tree_b[1..], memo)
        + naive(rest_a, rest_b, memo)
        + usize::from(x.label != y.label);
    let best = kept.min(naive(&a[1..], b, memo) + 1).min(naive(a, &b[1..], memo) + 1);
    memo.insert(key, best);
    best
}

/// The forest that is left when the nodes without a label are deleted.
fn keeping(cells: &[Cell], label: impl Fn(usize) -> Option<u64>) -> Vec<(u64, usize)> {
    let size = |root| subtree(cells, root).filter_map(&label).count();
    (0..cells.len()).filter_map(|node| Some((label(node)?, size(node)))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_distance_is_the_naive_one(a in tree(), b in tree()) {
        prop_assert_eq!(distance(&a, &b), Some(naive(&a, &b, &mut Memo::new())));
    }

    #[test]
    fn the_script_is_shortest_and_turns_one_tree_into_the_other(a in tree(), b in tree()) {
        let map = mapping(&a, &b).unwrap();
        let edited = keeping(&a, |i| map[i].map(|j| b[j].label));
        let before_insertions = keeping(&b, |j| map.contains(&Some(j)).then_some(b[j].label));
        prop_assert_eq!(&edited, &before_insertions);

        let relabelled = map.iter().zip(&a).filter(|(j, x)| j.is_some_and(|j| b[j].label != x.label)).count();
        prop_assert_eq!(Some(a.len() + b.len() - 2 * edited.len() + relabelled), distance(&a, &b));
    }
}
