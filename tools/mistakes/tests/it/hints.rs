//! Advice becomes a hint on the failed tests that it explains, and on no others.

use pedalier_core::{Basis, Report, Stage, Submission, Verdict};
use pedalier_mistakes::Mistakes;
use pedalier_sandbox::UnitTest;

use crate::{pipeline, shown};

fn grade(tests: UnitTest, code: &str) -> Report {
    pipeline(vec![Box::new(Mistakes::all()), Box::new(tests)]).unwrap().run(Submission::from_code(code))
}

fn cause(report: &Report) -> Option<String> {
    let failure = report.feedback().iter().find(|one| one.basis == Basis::Test).expect("a test fails");
    failure.hints.items().iter().map(ToString::to_string).find(|hint| hint.starts_with("Look at line"))
}

#[test]
fn a_failure_gets_the_cause_that_fits_its_symptoms() {
    let top =
        "def f(xs):\n    top = 0\n    for x in xs:\n        if x > top:\n            top = x\n    return top";
    let ends = "def f(xs):\n    return xs[0] + xs[2]";
    for (code, call, expect, words) in [
        (ends, "f([])", "0", Some("line 2. `xs[0]` needs `xs` to have at least one item")),
        (ends, "f([1])", "0", None),
        (top, "f([-2, -1])", "-1", Some("line 4. `top` starts at 0")),
        (top, "f([2, 1])", "1", None),
        ("def f(age):\n    return age > 18", "f(18)", "True", Some("line 2. `age > 18` is false when")),
        ("def f(age):\n    return age > 18", "f(17)", "True", None),
        ("def f(xs):\n    return sorted(xs)", "f([1, 2])", "[2, 1]", Some("line 2. `sorted(xs)` decides")),
        ("def f(xs):\n    return sorted(xs)", "f([1, 2])", "[2]", None),
        (
            "def f(xs):\n    for x in xs:\n        if x:\n            return x",
            "f([0])",
            "0",
            Some("line 2. If this loop"),
        ),
        ("def f(n):\n    while n:\n        abs(1)\n    return 1", "f(1)", "1", Some("line 2. Nothing")),
    ] {
        let cause = cause(&grade(UnitTest::new().case(call, expect), code));
        assert_eq!(cause.is_some(), words.is_some(), "{code}: {cause:?}");
        assert!(words.is_none_or(|words| cause.as_ref().unwrap().contains(words)), "{cause:?}");
    }
}

const SKIPS: &str = "def f(xs):\n    for x in xs:\n        xs.remove(x)\n    return xs\n\
    def g():\n    return 1\ndef h():\n    return f([1, 2])";

#[test]
fn only_code_that_the_test_reaches_is_blamed() {
    assert_eq!(cause(&grade(UnitTest::new().case("g()", "2"), SKIPS)), None);
    assert!(cause(&grade(UnitTest::new().case("h()", "[]"), SKIPS)).unwrap().contains("line 3"));
}

#[test]
fn a_hidden_case_does_not_steer_the_hint() {
    assert_eq!(cause(&grade(UnitTest::new().hidden("f([])", "0"), "def f(xs):\n    return xs[0]")), None);
}

#[test]
fn a_certain_mistake_outranks_a_failure_but_not_a_pass() {
    let code = "def f(n):\n    if n == 1 or 2:\n        return 1\n    return 0";
    assert_eq!(grade(UnitTest::new().case("f(3)", "0"), code).ranked()[0].label, "or_without_comparison");
    assert!(Verdict::of(&grade(UnitTest::new().case("f(1)", "1"), code)).unwrap().correct);

    let tools =
        pipeline(vec![Box::new(UnitTest::new().case("f(3)", "0")), Box::new(Mistakes::all())]).unwrap();
    assert_eq!(
        shown(&tools.run_through(Stage::Static, Submission::from_code(code))),
        ["or_without_comparison"]
    );
}
