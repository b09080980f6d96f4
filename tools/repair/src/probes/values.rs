//! Values that are as plausible as those which the tests have in the same place.

use fastrand::Rng;
use pedalier_sandbox::Value;

/// The first and last items of the other arguments, where the tests have such values in this place.
pub(super) fn boundaries(arguments: &[Value], seen: &[&Value]) -> Vec<Value> {
    let ends = arguments
        .iter()
        .filter_map(Value::items)
        .flat_map(|items| items.first().into_iter().chain(items.last()));
    ends.filter(|end| end.as_int().is_some_and(|number| is_in_range(number, seen))).cloned().collect()
}

fn is_in_range(number: i64, seen: &[&Value]) -> bool {
    let known = || seen.iter().filter_map(|other| other.as_int());
    known().any(|low| low < number) && known().any(|high| high > number)
}

/// Values near `value` that are as plausible as those `seen` in its place.
pub(super) fn neighbours(value: &Value, seen: &[&Value], is_argument: bool) -> Vec<Value> {
    let mut near: Vec<Value> = seen.iter().map(|other| (*other).clone()).collect();
    if let Value::Int(number) = value {
        near.extend(
            [number.saturating_sub(1), number.saturating_add(1), number / 2]
                .into_iter()
                .filter(|new| is_in_range(*new, seen))
                .map(Value::Int),
        );
    }
    // Typed text is often a command or has a format, which a part of it would break.
    let Some(items) =
        items_of(value).filter(|items| items.len() > 1 && (is_argument || value.as_str().is_none()))
    else {
        return near;
    };
    let sequences: Vec<Vec<Value>> = seen.iter().filter_map(|other| items_of(other)).collect();
    let (last, middle) = (items.len() - 1, items.len() / 2);
    let mut orders: Vec<Vec<usize>> = Vec::new();
    let lengths_vary = sequences.iter().any(|other| other.len() != items.len());
    if lengths_vary && sequences.iter().any(|other| other.len() < items.len()) {
        orders
            .extend([0, middle, last].map(|dropped| (0..=last).filter(|index| *index != dropped).collect()));
    }
    if sequences.iter().any(|other| other.len() <= 1) {
        orders.push(vec![middle]);
    }
    if !sequences.iter().all(|other| is_ascending(other))
        && !sequences.iter().all(|other| is_descending(other))
    {
        orders.extend([(0..=last).rev().collect(), (middle..=last).chain(0..middle).collect()]);
        if lengths_vary && sequences.iter().any(|other| has_repeats(other)) {
            orders.extend([
                (0..=last).chain([middle, 0]).collect(),
                [last, last].into_iter().chain(0..=last).collect(),
            ]);
        }
    }
    let reordered = |order: Vec<usize>| order.into_iter().map(|index| items[index].clone());
    near.extend(orders.into_iter().map(reordered).map(|items| match value {
        Value::Str(_) => Value::Str(items.filter_map(|letter| letter.as_str().map(str::to_owned)).collect()),
        Value::Tuple(_) => Value::Tuple(items.collect()),
        _ => Value::List(items.collect()),
    }));
    near
}

/// A random value like those `seen`. Where a new one could break an unknown rule, it is `value`.
pub(super) fn random(value: &Value, seen: &[&Value], rng: &mut Rng) -> Value {
    match value {
        Value::Int(_) => random_int(seen.iter().copied(), rng).unwrap_or_else(|| value.clone()),
        Value::List(_) => random_items(value, seen, rng).map_or_else(|| value.clone(), Value::List),
        Value::Tuple(_) => random_items(value, seen, rng).map_or_else(|| value.clone(), Value::Tuple),
        Value::Dict(entries) if seen.iter().any(|other| other.length() < value.length()) => {
            let mut entries = entries.clone();
            rng.shuffle(&mut entries);
            entries.truncate(
                rng.usize(seen.iter().filter_map(|other| other.length()).min().unwrap_or(0)..=entries.len()),
            );
            Value::Dict(entries)
        }
        _ => value.clone(),
    }
}

/// One of the numbers, one beside it, or any in their range.
fn random_int<'v>(seen: impl Iterator<Item = &'v Value>, rng: &mut Rng) -> Option<Value> {
    let numbers: Vec<i64> = seen.filter_map(Value::as_int).collect();
    let (low, high) = (*numbers.iter().min()?, *numbers.iter().max()?);
    let near = rng.choice(&numbers)?.saturating_add(rng.i64(-1..=1)).clamp(low, high);
    Some(Value::Int(if rng.u8(..4) == 0 { rng.i64(low..=high) } else { near }))
}

/// New whole numbers, or else some of the items of `value`, with a length and order like the tests'.
fn random_items(value: &Value, seen: &[&Value], rng: &mut Rng) -> Option<Vec<Value>> {
    let sequences: Vec<Vec<Value>> = seen.iter().map(|other| items_of(other)).collect::<Option<_>>()?;
    let (shortest, longest) = (sequences.iter().map(Vec::len).min()?, sequences.iter().map(Vec::len).max()?);
    // With one length in all tests, it may be a record.
    let length =
        (shortest < longest).then(|| rng.usize(shortest..=longest).max(rng.usize(shortest..=longest)))?;
    let (mut items, may_repeat) = (items_of(value)?, sequences.iter().any(|other| has_repeats(other)));
    if sequences.iter().flatten().all(|item| matches!(item, Value::Int(_))) {
        items.clear();
        for _ in 0..length {
            let repeat = rng.choice(&items).filter(|_| may_repeat && rng.u8(..3) == 0).cloned();
            let item = repeat.or_else(|| random_int(sequences.iter().flatten(), rng))?;
            items.extend((may_repeat || !items.contains(&item)).then_some(item));
        }
    }
    rng.shuffle(&mut items);
    items.truncate(length);
    let is_number = |item: &Value| matches!(item, Value::Int(_));
    match (
        sequences.iter().all(|other| is_ascending(other)),
        sequences.iter().all(|other| is_descending(other)),
    ) {
        (false, false) => {}
        _ if !items.iter().all(is_number) => return None,
        (true, _) => items.sort_by_key(Value::as_int),
        (_, true) => items.sort_by_key(|item| std::cmp::Reverse(item.as_int())),
    }
    (items.len() >= shortest).then_some(items)
}

/// The items of a sequence whose items are all of one type. Any other is a record.
fn items_of(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::Str(text) => Some(text.chars().map(|letter| Value::Str(letter.into())).collect()),
        Value::List(items) | Value::Tuple(items) => {
            items.windows(2).all(|pair| pair[0].type_name() == pair[1].type_name()).then(|| items.clone())
        }
        _ => None,
    }
}

fn is_in_order(a: &Value, b: &Value) -> bool {
    match (a.items(), b.items()) {
        (Some([a, ..]), Some([b, ..])) => is_in_order(a, b),
        _ => (a.as_float(), a.as_str()) <= (b.as_float(), b.as_str()),
    }
}

fn is_ascending(items: &[Value]) -> bool {
    items.is_sorted_by(is_in_order)
}

fn is_descending(items: &[Value]) -> bool {
    items.is_sorted_by(|a, b| is_in_order(b, a))
}

fn has_repeats(items: &[Value]) -> bool {
    items.iter().map(Value::to_string).collect::<rustc_hash::FxHashSet<_>>().len() < items.len()
}
