//! Inputs near the tests' own, with the solutions' answers, which a special case would get wrong.
//!
//! A task's preconditions are unknown, so an input keeps what all the tests' inputs have in common:
//! their range, their order, and whether items repeat or a sequence is ever empty.

use indexmap::IndexMap;
use pedalier_core::{Context, GraderError, Submission};
use pedalier_sandbox::{Run, Sandbox, TestCase, Value};
use pedalier_source::{Field, Kind, Tree};

use crate::limits::MAX_PROBES;

/// The share of the solutions that must agree on an answer, in quarters.
const QUORUM: usize = 3;

/// How many tests of one function are varied.
const MOST_TESTS: usize = 24;

/// A test's call with literal arguments, or the lines that it types in.
struct Input<'c> {
    case: &'c TestCase,
    values: Vec<Value>,
}

/// New cases, on which the first witness gives an answer and nearly all the others agree.
pub(crate) fn derive(
    context: &Context,
    tests: &[&TestCase],
    witnesses: &[&Tree],
    steps: u64,
) -> Result<Vec<TestCase>, GraderError> {
    let mut families: IndexMap<(Option<String>, usize), Vec<Input<'_>>> = IndexMap::new();
    for case in tests.iter().filter(|case| case.raises.is_none()) {
        if let Some((function, values)) = read(case) {
            families.entry((function, values.len())).or_default().push(Input { case, values });
        }
    }
    let open = |witness: &&Tree| {
        let mut sandbox = Sandbox::new(context, &Submission::from_code(witness.text()));
        sandbox.limit_steps(2 * steps + 100);
        sandbox
    };
    let mut probes = Vec::new();
    for ((function, _), inputs) in &families {
        let variations = variations(inputs);
        let written: Vec<_> = variations.iter().map(|input| write(function.as_deref(), input)).collect();
        let mut votes: Vec<Option<(TestCase, usize)>> = Vec::new();
        for (index, mut sandbox) in witnesses.iter().map(open).enumerate() {
            for (slot, (call, lines)) in written.iter().enumerate() {
                if index == 0 {
                    let run = ask(&mut sandbox, call.as_deref(), lines)?;
                    votes.push(
                        variations[slot].case.variant(call.as_deref(), lines, &run).map(|probe| (probe, 1)),
                    );
                } else if let Some((probe, agreed)) = &mut votes[slot] {
                    *agreed += usize::from(probe.passes(&ask(&mut sandbox, call.as_deref(), lines)?));
                }
            }
        }
        let agreed = votes.into_iter().flatten().filter(|(_, agreed)| 4 * agreed >= QUORUM * witnesses.len());
        probes.extend(agreed.map(|(probe, _)| probe));
    }
    Ok(probes)
}

fn ask(sandbox: &mut Sandbox, call: Option<&str>, lines: &[String]) -> Result<Run, GraderError> {
    match call {
        Some(call) if lines.is_empty() => sandbox.evaluate(call),
        Some(call) => sandbox.queue_input(lines).evaluate(call),
        None => sandbox.queue_input(lines).run(),
    }
}

/// The function that a case calls and its arguments. For a whole program, its lines of input.
fn read(case: &TestCase) -> Option<(Option<String>, Vec<Value>)> {
    let Some(call) = &case.call else {
        let number = |word: &str| word.parse().ok().map(Value::Int);
        let numbers = |line: &str| line.split(' ').map(number).collect::<Option<_>>().map(Value::List);
        let line =
            |line: &String| number(line).or_else(|| numbers(line)).unwrap_or_else(|| line.as_str().into());
        return Some((None, case.input.iter().map(line).collect()));
    };
    let tree = Tree::parse(call).ok()?;
    let statement =
        tree.root().child(Field::Body).filter(|only| only.is(Kind::Expr) && only.following().count() == 0)?;
    let call = statement
        .child(Field::Value)
        .filter(|call| call.is(Kind::Call) && call.child(Field::Keywords).is_none())?;
    // An argument that is no literal, such as a name from the prelude, is kept as its code.
    let code =
        |text: &str| pedalier_sandbox::Object { class: String::new(), repr: text.into(), equivalent: None };
    let argument = |text: &str| text.parse().unwrap_or_else(|_| Value::Object(Box::new(code(text))));
    let values = call.list(Field::Args).map(|node| argument(node.text())).collect();
    Some((Some(call.child(Field::Func)?.as_name()?.to_owned()), values))
}

fn write(function: Option<&str>, input: &Input<'_>) -> (Option<String>, Vec<String>) {
    let join = |values: &[Value], gap| values.iter().map(Value::to_string).collect::<Vec<_>>().join(gap);
    let line = |value: &Value| match value {
        Value::Str(text) => text.clone(),
        Value::List(numbers) => join(numbers, " "),
        other => other.to_string(),
    };
    match function {
        Some(function) => {
            (Some(format!("{function}({})", join(&input.values, ", "))), input.case.input.clone())
        }
        None => (None, input.values.iter().map(line).collect()),
    }
}

/// New inputs that each differ from a test's in one value, spread evenly over all that there are.
fn variations<'c>(inputs: &[Input<'c>]) -> Vec<Input<'c>> {
    let inputs = &inputs[..inputs.len().min(MOST_TESTS)];
    let key = |values: &[Value]| Value::List(values.to_vec()).to_string();
    let mut all: IndexMap<String, Input<'c>> = IndexMap::new();
    for input in inputs {
        for place in 0..input.values.len() {
            let seen: Vec<&Value> = inputs.iter().map(|other| &other.values[place]).collect();
            let near = neighbours(&input.values[place], &seen, input.case.call.is_some());
            for value in near.into_iter().chain(boundaries(&input.values, &seen)) {
                let mut values = input.values.clone();
                values[place] = value;
                all.entry(key(&values)).or_insert(Input { case: input.case, values });
            }
        }
    }
    inputs.iter().for_each(|input| drop(all.shift_remove(&key(&input.values))));
    let count = all.len();
    let is_picked = |index: usize| index * MAX_PROBES % count < MAX_PROBES;
    all.into_values().enumerate().filter(|(index, _)| is_picked(*index)).map(|(_, input)| input).collect()
}

/// The first and last items of the other arguments, where the tests have such values in this place.
fn boundaries(arguments: &[Value], seen: &[&Value]) -> Vec<Value> {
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
fn neighbours(value: &Value, seen: &[&Value], is_argument: bool) -> Vec<Value> {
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
