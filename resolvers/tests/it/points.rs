//! What each format says about points agrees with the grade.

use pedalier_core::{Feedback, Report, Submission, TestResult};
use pedalier_resolvers::{Format, RenderOptions, View};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::{CODE, case, json, outcome, render};

fn sum(results: &Value, key: &str) -> f64 {
    results["tests"].as_array().unwrap().iter().map(|test| test[key].as_f64().unwrap()).sum()
}

#[test]
fn a_broken_rule_takes_back_the_points_of_passing_tests() {
    let mut report = Report::new(Submission::from_code(CODE));
    report.add(Feedback::new("uses_sum").constraint("Do not call `sum`."));
    report.add_test(case("total([5])", true, false, "5"));
    let outcome = outcome(report);
    for (format, key) in [(Format::Gradescope, "score"), (Format::PrairieLearn, "points")] {
        let results = json(format, &outcome);
        assert_eq!((results["score"].as_f64(), sum(&results, key)), (Some(0.0), 0.0), "{format}");
    }
    assert!(render(Format::Text, &outcome).contains("1 of 1 test passed, but a problem holds points back"));
    assert!(render(Format::Html, &outcome).contains("<td>-1 / 0</td>"));
    assert!(render(Format::JUnit, &outcome).contains("failures=\"2\""));
}

#[test]
fn a_wrong_answer_is_never_rounded_up_to_full_marks() {
    let mut report = Report::new(Submission::from_code(CODE));
    report.add_test(TestResult { points: 1e6, ..case("total([5])", true, false, "5") });
    report.add_test(case("total([])", false, false, "None"));
    let (outcome, options) = (outcome(report), RenderOptions { max_points: Some(5.0), ..Default::default() });
    assert!(Format::Vpl.render(&outcome, &options).ends_with("\nGrade :=>> 4.99\n"));
    assert!(Format::Gradescope.render(&outcome, &options).contains("\"score\":4.99,"));
    assert!(render(Format::Text, &outcome).contains("score 99%"));
}

/// Whether it is a test or a rule, whether it is met, and its points.
type Item = (bool, bool, Option<u8>);

/// Files the items, and gives their points.
fn file(report: &mut Report, section: Option<&str>, items: &[Item]) -> f64 {
    for &(is_test, met, points) in items {
        let (section, performance) = (section.map(str::to_owned), points.map(f64::from));
        if is_test {
            let points = performance.unwrap_or(0.0);
            report.add_test(TestResult { section, points, ..case("f()", met, false, "1") });
        } else {
            report.add(Feedback { section, performance, ..Feedback::new("rule").result(met) });
        }
    }
    items.iter().filter_map(|(_, _, points)| points.map(f64::from)).sum()
}

fn items() -> impl Strategy<Value = Vec<Item>> {
    prop::collection::vec((any::<bool>(), prop::bool::weighted(0.7), prop::option::of(0..4u8)), 0..4)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_rows_add_up_to_the_grade(
        outside in items(),
        sections in prop::collection::vec((items(), prop::option::of(0..2u8)), 0..3),
    ) {
        let mut report = Report::new(Submission::from_code(CODE));
        let mut possible = file(&mut report, None, &outside);
        for (name, (items, extra)) in ["A", "B"].into_iter().zip(&sections) {
            let own = file(&mut report, Some(name), items);
            // A section is worth nothing, or what its items are worth, or more where it has none.
            let points = extra.map_or(0.0, |extra| if own > 0.0 { own } else { f64::from(extra) });
            report.add_section(name, points);
            possible += points;
        }
        let outcome = outcome(report);
        let reply = View::of(&outcome).to_json();
        prop_assert!((sum(&reply, "points") - possible).abs() < 1e-6, "{reply}");
        prop_assert!((sum(&reply, "earned") - outcome.score().unwrap() * possible).abs() < 1e-6, "{reply}");
    }
}
