//! Other arguments for the tests' calls, and other lines for them to type in.
//!
//! A task's preconditions are unknown, so an input keeps what all the tests' inputs have in common:
//! their range, their order, whether items repeat or a sequence is ever empty, and which arguments
//! never pass others.

use fastrand::Rng;
use indexmap::IndexMap;
use pedalier_sandbox::{TestCase, Value};
use pedalier_source::{Field, Kind, Tree};
use rustc_hash::FxHashSet;

use super::Question;
use super::values::{boundaries, neighbours, random};
use crate::limits::MAX_PROBES;

/// How many tests of one function are varied.
const MOST_TESTS: usize = 24;

/// How many tests must keep one argument within another for that to be taken as a rule.
const MANY_TESTS: usize = 3;

/// How many of a call's first arguments may be bounds on each other.
const MOST_BOUNDS: usize = 4;

/// A test's call with literal arguments, or the lines that it types in.
struct Input<'c> {
    case: &'c TestCase,
    values: Vec<Value>,
}

pub(super) fn questions<'c>(tests: &[&'c TestCase]) -> Vec<Question<'c>> {
    let mut families: IndexMap<(Option<String>, usize), Vec<Input<'_>>> = IndexMap::new();
    for case in tests {
        if let Some((function, values)) = read(case) {
            families.entry((function, values.len())).or_default().push(Input { case, values });
        }
    }
    let varied = |((function, _), inputs): (&(Option<String>, _), &Vec<Input<'c>>)| {
        variations(inputs).iter().map(|input| write(function.as_deref(), input)).collect::<Vec<_>>()
    };
    families.iter().flat_map(varied).collect()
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

fn write<'c>(function: Option<&str>, input: &Input<'c>) -> Question<'c> {
    let join = |values: &[Value], gap| values.iter().map(Value::to_string).collect::<Vec<_>>().join(gap);
    let line = |value: &Value| match value {
        Value::Str(text) => text.clone(),
        Value::List(numbers) => join(numbers, " "),
        other => other.to_string(),
    };
    let call = function.map(|function| format!("{function}({})", join(&input.values, ", ")));
    let typed =
        if call.is_some() { input.case.input.clone() } else { input.values.iter().map(line).collect() };
    Question { like: input.case, call, typed }
}

/// New inputs. Half differ from a test's in one value, spread evenly over all that there are, and the
/// rest are random.
fn variations<'c>(inputs: &[Input<'c>]) -> Vec<Input<'c>> {
    let inputs = &inputs[..inputs.len().min(MOST_TESTS)];
    let places = 0..inputs[0].values.len();
    let seen: Vec<Vec<&Value>> =
        places.map(|place| inputs.iter().map(|one| &one.values[place]).collect()).collect();
    let mut known: FxHashSet<String> = inputs.iter().map(Input::key).collect();
    let mut is_new = |input: &Input<'c>| input.keeps_bounds(inputs) && known.insert(input.key());

    let mut near = Vec::new();
    for input in inputs {
        for (place, seen) in seen.iter().enumerate() {
            let neighbours = neighbours(&input.values[place], seen, input.case.call.is_some());
            for value in neighbours.into_iter().chain(boundaries(&input.values, seen)) {
                let mut values = input.values.clone();
                values[place] = value;
                near.extend(Some(Input { case: input.case, values }).filter(&mut is_new));
            }
        }
    }
    let (count, share) = (near.len(), MAX_PROBES / 2);
    let near = near.into_iter().enumerate().filter(|(index, _)| index * share % count < share);
    let mut rng = Rng::with_seed(0);
    let drawn = inputs.iter().cycle().take(4 * MAX_PROBES).map(|input| {
        let values = input.values.iter().zip(&seen).map(|(value, seen)| random(value, seen, &mut rng));
        Input { case: input.case, values: values.collect() }
    });
    near.map(|(_, input)| input).chain(drawn.filter(is_new)).take(MAX_PROBES).collect()
}

impl Input<'_> {
    fn key(&self) -> String {
        Value::List(self.values.clone()).to_string()
    }

    /// Whether a number that never passes another number or a length in the `tests` stays within it.
    fn keeps_bounds(&self, tests: &[Input<'_>]) -> bool {
        let is_within = |input: &Input<'_>, low: usize, high: usize| {
            let bound =
                input.values[high].as_int().or(input.values[high].length().map(|length| length as i64));
            input.values[low].as_int().zip(bound).is_some_and(|(number, bound)| number <= bound)
        };
        let places = || 0..self.values.len().min(MOST_BOUNDS);
        let mut pairs = places().flat_map(|low| places().map(move |high| (low, high)));
        tests.len() < MANY_TESTS
            || pairs.all(|(low, high)| {
                is_within(self, low, high) || !tests.iter().all(|test| is_within(test, low, high))
            })
    }
}
