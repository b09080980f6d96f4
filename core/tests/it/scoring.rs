use pedalier_core::{Basis, Category, Feedback, Priority, Report, TestResult, Verdict};
use proptest::prelude::*;

use crate::{seeded, shown, submission};

fn report(tests: &[bool], feedback: impl IntoIterator<Item = Feedback>) -> Report {
    let mut report = Report::new(submission());
    for passed in tests {
        report.add_test(TestResult { passed: *passed, points: 1.0, ..TestResult::default() });
    }
    feedback.into_iter().for_each(|one| report.add(one));
    report
}

fn grade(tests: &[bool], feedback: impl IntoIterator<Item = Feedback>) -> (bool, f64) {
    let verdict = Verdict::of(&report(tests, feedback)).unwrap();
    (verdict.correct, verdict.score)
}

fn analysis(label: &'static str, category: Category) -> Feedback {
    Feedback::new(label).category(category).basis(Basis::Analysis)
}

#[test]
fn the_score_is_the_share_of_points_earned() {
    assert_eq!(grade(&[true, true, true, false], []), (false, 0.75));
    assert_eq!(grade(&[true, true], []), (true, 1.0));
}

#[test]
fn a_broken_rule_costs_everything_unless_it_has_points() {
    assert_eq!(grade(&[true; 3], [Feedback::new("rule")]), (false, 0.0));
    assert_eq!(grade(&[true; 3], [Feedback::new("rule").points(1)]), (false, 0.75));
    assert_eq!(grade(&[true; 3], [Feedback::new("rule").points(0)]), (true, 1.0));
}

#[test]
fn passing_tests_overrule_analysis() {
    let error = || [analysis("foreseen", Category::Algorithmic)];
    assert_eq!(grade(&[], error()), (false, 0.0));
    assert_eq!(grade(&[true, false], error()), (false, 0.5));
    assert_eq!(grade(&[true, true], error()), (true, 1.0));
}

#[test]
fn advice_costs_nothing_and_hides_no_failure() {
    assert_eq!(grade(&[], [analysis("advice", Category::Style)]), (true, 1.0));
    let failure = Feedback::new("failed").category(Category::Specification).basis(Basis::Test);
    assert_eq!(shown(report(&[false], [analysis("advice", Category::Style), failure])), ["failed", "advice"]);
}

#[test]
fn rank_comes_first_then_priority_then_arrival() {
    let feedback = [
        analysis("low", Category::Runtime).priority(Priority::Low),
        analysis("first", Category::Runtime),
        analysis("second", Category::Runtime),
        analysis("high", Category::Runtime).priority(Priority::High),
        analysis("raised", Category::Style).priority(Category::Mistakes),
        analysis("quiet", Category::Syntax).muted(),
        analysis("syntax", Category::Syntax).priority(Priority::Low),
    ];
    assert_eq!(shown(report(&[], feedback)), ["syntax", "raised", "high", "first", "second", "low"]);
}

#[test]
fn a_wrong_answer_never_gets_only_praise() {
    let feedback = [Feedback::new("rule").muted(), Feedback::compliment("tidy", "Tidy code.")];
    assert_eq!(shown(report(&[], feedback)), ["incorrect", "tidy"]);
}

#[test]
fn a_note_leaves_the_grade_standing_and_is_not_shown() {
    let mut report = report(&[true], []);
    report.note("aside", "for the instructor");
    assert_eq!(shown(report.clone()), ["correct"]);
    report.leave_ungraded("broken", "no interpreter");
    assert_eq!(Verdict::of(&report), None);
    assert_eq!(shown(report), ["not_graded"]);
}

fn any_feedback() -> impl Strategy<Value = Feedback> {
    let categories = prop::sample::select(vec![
        Category::Syntax,
        Category::Instructor,
        Category::Runtime,
        Category::Style,
        Category::Positive,
    ]);
    let bases = prop::sample::select(vec![Basis::Rule, Basis::Analysis, Basis::Test]);
    (categories, bases, prop::option::of(0u8..4)).prop_map(|(category, basis, points)| Feedback {
        performance: points.map(f64::from),
        ..Feedback::new("any").category(category).basis(basis)
    })
}

#[test]
fn impossible_points_are_the_graders_fault() {
    let ways: [fn(&mut Report, f64); 3] = [
        |report, points| report.add(Feedback::new("late").points(points)),
        |report, points| report.add_test(TestResult { points, ..TestResult::default() }),
        |report, points| report.add_section("Part 1", points),
    ];
    for (add, points) in
        ways.iter().flat_map(|add| [-2.0, f64::NAN, f64::INFINITY].map(|points| (add, points)))
    {
        let mut report = Report::new(submission());
        add(&mut report, points);
        assert_eq!(Verdict::of(&report), None);
        assert!(report.ungraded().unwrap().mistakes.to_string().contains(&format!("worth {points} points")));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn only_a_correct_answer_scores_one(tests in prop::collection::vec(any::<bool>(), 0..5), feedback in prop::collection::vec(any_feedback(), 0..5)) {
        let (correct, score) = grade(&tests, feedback);
        prop_assert!((0.0..=1.0).contains(&score));
        prop_assert_eq!(correct, score == 1.0);
    }

    #[test]
    fn passing_one_more_test_never_lowers_the_score(tests in prop::collection::vec(any::<bool>(), 0..5), feedback in prop::collection::vec(any_feedback(), 0..5)) {
        let score = |last: bool| grade(&[&tests[..], &[last]].concat(), feedback.clone()).1;
        prop_assert!(score(true) >= score(false));
    }
}
