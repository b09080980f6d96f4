//! Edit distance between sequences: of a row's nodes, and of a program's rows.

use std::hash::{Hash, Hasher};

use pedalier_source::{Literal, Node};
use rustc_hash::FxHasher;

/// A number for each node that tells apart what the nodes themselves hold.
pub(crate) fn labels<'t>(nodes: impl Iterator<Item = Node<'t>>) -> Vec<u64> {
    let label = |node: Node<'_>| {
        let mut hasher = FxHasher::default();
        (node.kind(), node.op(), node.name()).hash(&mut hasher);
        match node.literal() {
            Some(Literal::Str(text)) => text.hash(&mut hasher),
            Some(_) => (0, node.text()).hash(&mut hasher),
            None => {}
        }
        hasher.finish()
    };
    nodes.map(label).collect()
}

/// How many labels must be added, dropped or changed: a quick stand-in for the distance of trees.
pub(crate) fn string_distance(a: &[u64], b: &[u64]) -> usize {
    strsim::generic_levenshtein(&a.iter().collect::<Vec<_>>(), &b.iter().collect::<Vec<_>>())
}

/// The cheapest pairing of two sequences that keeps their order. `pair` may refuse a pair.
pub(super) fn align(
    a: &[usize],
    b: &[usize],
    drop: impl Fn(usize) -> usize,
    add: impl Fn(usize) -> usize,
    pair: impl Fn(usize, usize) -> Option<usize>,
) -> Vec<(usize, usize)> {
    let width = b.len() + 1;
    // The cost of aligning each two tails, and how far its first move goes in each sequence.
    let mut table = vec![(0, 0u8, 0u8); (a.len() + 1) * width];
    for i in (0..=a.len()).rev() {
        for j in (0..=b.len()).rev() {
            let (x, y) = (a.get(i).copied(), b.get(j).copied());
            let moves =
                [(x.zip(y).and_then(|(x, y)| pair(x, y)), 1, 1), (x.map(&drop), 1, 0), (y.map(&add), 0, 1)];
            let totals = moves.into_iter().filter_map(|(cost, down, right): (_, u8, u8)| {
                Some((cost? + table[(i + down as usize) * width + j + right as usize].0, down, right))
            });
            table[i * width + j] = totals.min_by_key(|(total, ..)| *total).unwrap_or_default();
        }
    }
    let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
    while i < a.len() && j < b.len() {
        let (_, down, right) = table[i * width + j];
        if down == right {
            pairs.push((a[i], b[j]));
        }
        (i, j) = (i + down as usize, j + right as usize);
    }
    pairs
}
