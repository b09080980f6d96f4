//! Compares two collections whose order does not count.

use std::collections::VecDeque;

use super::Value;

/// Whether each item of `left` has its own partner in `right`, with none left over.
///
/// Sorting pairs nearly all of them. Near numbers can be the `same` as several others, so an item
/// that is left may take another's partner, if that one finds a new one.
pub(super) fn pair_up<T>(
    left: &[T],
    right: &[T],
    key: fn(&T) -> &Value,
    same: impl Fn(&T, &T) -> bool,
) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let (left, right) = (sorted(left, key), sorted(right, key));
    let fits = |one: usize, other: usize| same(left[one].1, right[other].1);
    let mut partners = vec![None; right.len()];
    let mut single = Vec::new();
    let mut other = 0;
    'items: for (one, (place, _)) in left.iter().enumerate() {
        while other < right.len() {
            if fits(one, other) {
                partners[other] = Some(one);
                other += 1;
                continue 'items;
            }
            if *place < right[other].0 {
                break;
            }
            other += 1;
        }
        single.push(one);
    }
    single.into_iter().all(|one| find_partner(one, &mut partners, fits))
}

/// Pairs `single`, by the shortest chain of items that each take the next one's partner.
/// `partners` holds the left item of each right one.
fn find_partner(single: usize, partners: &mut [Option<usize>], fits: impl Fn(usize, usize) -> bool) -> bool {
    let mut unclaimed: Vec<usize> = (0..partners.len()).collect();
    // For each claimed right item: who claims it, and the right item that they would give up.
    let mut claims = vec![(single, None); partners.len()];
    let mut seekers = VecDeque::from([(single, None)]);
    while let Some((seeker, held)) = seekers.pop_front() {
        for other in unclaimed.extract_if(.., |other| fits(seeker, *other)) {
            claims[other] = (seeker, held);
            if let Some(displaced) = partners[other] {
                seekers.push_back((displaced, Some(other)));
                continue;
            }
            let mut free = Some(other);
            while let Some(other) = free {
                (partners[other], free) = (Some(claims[other].0), claims[other].1);
            }
            return true;
        }
    }
    false
}

/// Puts values in an order in which equal ones stand together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey<'v> {
    Number(i64),
    Text(&'v [u8]),
    Items(Vec<SortKey<'v>>),
    Other,
}

fn sorted<T>(items: &[T], key: fn(&T) -> &Value) -> Vec<(SortKey<'_>, &T)> {
    let mut keyed: Vec<_> = items.iter().map(|item| (sort_key(key(item)), item)).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed
}

fn sort_key<'v>(value: &'v Value) -> SortKey<'v> {
    let unordered = |mut keys: Vec<SortKey<'v>>| {
        keys.sort();
        SortKey::Items(keys)
    };
    match value.data() {
        Value::Str(text) => SortKey::Text(text.as_bytes()),
        Value::Bytes(bytes) => SortKey::Text(bytes),
        Value::List(items) | Value::Tuple(items) => SortKey::Items(items.iter().map(sort_key).collect()),
        Value::Set(items) => unordered(items.iter().map(sort_key).collect()),
        Value::Dict(entries) => unordered(
            entries.iter().map(|(key, value)| SortKey::Items(vec![sort_key(key), sort_key(value)])).collect(),
        ),
        // The bits of a float grow with its size.
        other => other.as_float().map_or(SortKey::Other, |number| {
            let size = number.abs().to_bits() as i64;
            SortKey::Number(if number < 0.0 { -size } else { size })
        }),
    }
}
