//! Other arguments for the tests' calls, and other lines for them to type in.
//!
//! A task's preconditions are unknown, so an input keeps what all the tests' inputs have in common:
//! their range, their order, whether items repeat or a sequence is ever empty, and which arguments
//! never pass others.

use fastrand::Rng;
use indexmap::IndexMap;
use pedalier_sandbox::{Object, TestCase, Value};
use pedalier_source::{Field, Kind, Node, Tree};
use rustc_hash::FxHashSet;

use super::Question;
use super::values::{boundaries, neighbours, random};
use crate::limits::MAX_PROBES;
use crate::text::span;

/// How many tests of one form are varied.
const MOST_TESTS: usize = 24;

/// How many tests must keep one argument within another for that to be taken as a rule.
const MANY_TESTS: usize = 3;

/// How many of a call's first arguments may be bounds on each other.
const MOST_BOUNDS: usize = 4;

/// A test's literal arguments, or the lines that it types in.
struct Input<'c> {
    case: &'c TestCase,
    values: Vec<Value>,
}

/// The code of a call around its arguments. A test of a whole program has none.
type Frame = Option<Vec<String>>;

pub(super) fn questions<'c>(tests: &[&'c TestCase]) -> Vec<Question<'c>> {
    let mut families: IndexMap<(Frame, usize), Vec<Input<'_>>> = IndexMap::new();
    for case in tests {
        let read = match &case.call {
            Some(call) => read_call(call).map(|(frame, values)| (Some(frame), values)),
            None => Some((None, case.input.iter().map(|line| read_line(line)).collect())),
        };
        if let Some((frame, values)) = read {
            families.entry((frame, values.len())).or_default().push(Input { case, values });
        }
    }
    let mut questions = Vec::new();
    for ((frame, _), inputs) in &families {
        questions.extend(variations(inputs).iter().map(|input| write(frame, input)));
    }
    questions
}

/// The arguments anywhere in a call, as in `len(f([1], key=2))`, and the code around them.
fn read_call(call: &str) -> Option<(Vec<String>, Vec<Value>)> {
    let tree = Tree::parse(call).ok()?;
    let is_argument =
        |node: &Node<'_>| node.field() == Field::Args || node.parent().is_some_and(|up| up.is(Kind::Keyword));
    let (mut frame, mut values, mut done) = (Vec::new(), Vec::new(), 0);
    for argument in tree.root().descendants().filter(is_argument) {
        // A name, such as one from the prelude, is kept as its code.
        let name = argument.as_name().map(|name| Object {
            class: String::new(),
            repr: name.into(),
            equivalent: None,
        });
        let value = argument.text().parse().ok().or(name.map(|name| Value::Object(Box::new(name))));
        if let Some((before, value)) = tree.text().get(done..span(argument).start).zip(value) {
            frame.push(if before.trim() == "," { ", " } else { before }.to_owned());
            values.push(value);
            done = span(argument).end;
        }
    }
    frame.push(tree.text()[done..].to_owned());
    Some((frame, values))
}

fn read_line(line: &str) -> Value {
    let number = |word: &str| word.parse().ok().map(Value::Int);
    let numbers = || line.split(' ').map(number).collect::<Option<_>>().map(Value::List);
    number(line).or_else(numbers).unwrap_or_else(|| line.into())
}

fn write<'c>(frame: &Frame, input: &Input<'c>) -> Question<'c> {
    let line = |value: &Value| match value {
        Value::Str(text) => text.clone(),
        Value::List(numbers) => numbers.iter().map(Value::to_string).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    };
    let Some(frame) = frame else {
        return Question { like: input.case, call: None, typed: input.values.iter().map(line).collect() };
    };
    let arguments = input.values.iter().map(Value::to_string).chain([String::new()]);
    let call = frame.iter().zip(arguments).map(|(code, argument)| code.clone() + &argument).collect();
    Question { like: input.case, call: Some(call), typed: input.case.input.clone() }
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
