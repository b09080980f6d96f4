//! Values keep their meaning on the way in and out, and compare as in Python.

use pedalier_core::Pipeline;
use pedalier_sandbox::{Run, Value, args};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};

use crate::sandbox;

#[test]
fn results_equal_literals_as_in_python() {
    let imports =
        "from collections import *\nfrom decimal import *\nfrom fractions import *\nimport array, enum";
    let mut sandbox = sandbox(&Pipeline::default(), imports);
    for (code, literal, is_equal) in [
        ("1", "1.0", true),
        ("True", "1", true),
        ("None", "False", false),
        ("0.1 * 3", "0.3", true),
        ("0.1 * 3 - 0.3", "0", true),
        ("0.333", "0.3333", false),
        ("1e-15", "2e-15", false),
        ("12.5", "-12.5", false),
        ("10 ** 12 + 0.5", "1000000000000", false),
        ("10 ** 30 + 1", "1000000000000000000000000000000", false),
        ("float(3 ** 40)", "12157665459056928801", false),
        ("-2 ** 64", "-18446744073709551616", true),
        ("1e999", "float('inf')", true),
        ("1e999", "1e308", false),
        ("[1e999 - 1e999]", "[float('nan')]", true),
        ("float('nan')", "0", false),
        ("(1 + 2j) * 1j", "-2 + 1j", true),
        ("(1, 2)", "[1, 2]", false),
        ("range(2)", "[0, 1]", false),
        ("frozenset([2, 1])", "{1, 2, 2}", true),
        ("set()", "{}", false),
        ("{'a': 1}.keys()", "{'a'}", true),
        ("{'a': 1}.keys()", "['a']", false),
        ("OrderedDict(b=1, a=[0.1 * 3])", "{'a': [0.3], 'b': 1}", true),
        ("{'a': 1}", "{'a': 1, 'b': 2}", false),
        ("namedtuple('P', 'x y')(1, 2)", "(1, 2)", true),
        ("deque([1])", "[1]", false),
        ("UserList([1])", "[1]", true),
        ("enum.IntEnum('E', 'A').A", "1", true),
        ("[Fraction(1, 2), Decimal(3)]", "[0.5, 3]", true),
        ("bytearray(b'a')", "b'a'", true),
        ("array.array('b', [97])", "b'a'", false),
        ("'a'", "'a '", false),
        ("x = []; x += [x, x]; x", "[[], []]", false),
        ("(..., 'int', '1', 1)", "1", false),
    ] {
        let run = sandbox.evaluate(code).unwrap();
        assert!(run.succeeded(), "{run:?}");
        assert_eq!(run.value == literal.parse().unwrap(), is_equal, "{code} == {literal}");
    }
}

#[test]
fn only_literals_parse() {
    for text in ["", "x", "1 + 1", "f(1)", "[*a]", "{**a}", "1; 2", "-'a'", "f'{1}'", "..."] {
        assert!(text.parse::<Value>().is_err(), "{text}");
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::None),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        (prop::num::f64::NORMAL | prop::num::f64::ZERO).prop_map(Value::from),
        "[ -~\n\t\0é😀\u{a0}]{0,6}".prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::Tuple),
            prop::collection::btree_map(any::<i32>(), inner, 0..4).prop_map(Value::from),
        ]
    })
}

fn runner() -> TestRunner {
    let config = Config { cases: 100, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRunner::deterministic().new_rng())
}

#[test]
fn values_survive_the_trip_and_are_written_as_python_writes_them() {
    let sandbox = std::cell::RefCell::new(sandbox(&Pipeline::default(), "def echo(x): return x, repr(x)"));
    let result = runner().run(&any_value(), |value| {
        let run = sandbox.borrow_mut().call("echo", args![&value]).unwrap();
        prop_assert_eq!(run.value, (&value, value.to_string()).into());
        prop_assert_eq!(value.to_string().parse::<Value>().unwrap(), value);
        Ok(())
    });
    result.unwrap();
}

/// Tries every way of pairing points that are at most 1 apart.
fn can_pair(left: &[(i64, i64)], right: &[(i64, i64)]) -> bool {
    let Some(((x, y), rest)) = left.split_first() else { return true };
    let near = |index: &usize| x.abs_diff(right[*index].0).max(y.abs_diff(right[*index].1)) <= 1;
    (0..right.len())
        .filter(near)
        .any(|taken| can_pair(rest, &[&right[..taken], &right[taken + 1..]].concat()))
}

fn are_near(left: &[(i64, i64)], right: &[(i64, i64)]) -> bool {
    let set = |points: &[(i64, i64)]| Value::Set(points.iter().map(|point| (*point).into()).collect());
    let mut run = Run::default();
    run.value = set(left);
    run.is_near(set(right), 1.0).holds()
}

#[test]
fn near_numbers_in_any_order_are_paired_whenever_they_can_be() {
    let point = || (-2..2i64, -2..2i64);
    let result = TestRunner::deterministic().run(&prop::collection::vec((point(), point()), 0..7), |pairs| {
        let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        prop_assert_eq!(are_near(&left, &right), can_pair(&left, &right));
        Ok(())
    });
    result.unwrap();
    let many = Vec::from_iter((0..50_000).map(|number| (number * 3, 0)));
    assert!(are_near(&many, &Vec::from_iter(many.iter().rev().map(|(x, _)| (x + 1, 1)))));
}

#[test]
fn a_forged_reply_never_causes_a_panic() {
    let forge = "
import marshal, os, pedalier_steps
def forge(ending, detail, rest, damage):
    data = bytearray(marshal.dumps((ending, detail, b'', *rest), 2))
    for place, byte in damage: data[place % len(data)] = byte
    os.write(pedalier_steps.CHANNEL, len(data).to_bytes(4, 'little') + data)
    os._exit(0)";
    let pipeline = Pipeline::default();
    let report = pipeline.report(pedalier_core::Submission::from_code(forge));
    let frames =
        prop::collection::vec((Just("answer.py"), any::<i64>(), Just("f")), 0..3).prop_map(Value::from);
    let raised = (".{0,9}", frames.clone())
        .prop_map(|(text, frames)| args![["NameError"], text, frames, ["é"]].into());
    let ending = prop::sample::select(vec!["done", "raised", "refused", "time"]);
    let damage = prop::collection::vec((0..200, 0..256), 0..3);
    let result = runner().run(
        &(ending, prop_oneof![any_value(), frames, raised], damage),
        |(ending, detail, damage)| {
            let rest = args![args![], ()];
            let run = sandbox(&pipeline, forge).call("forge", args![ending, detail, rest, damage]).unwrap();
            prop_assert_eq!(run.explain(&report).is_none(), run.succeeded());
            Ok(())
        },
    );
    result.unwrap();
}
