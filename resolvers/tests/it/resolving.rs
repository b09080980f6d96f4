use pedalier_core::{
    Attempts, Category, Feedback, Outcome, Part, PipelineBuilder, Report, Resolver, Submission, message,
};
use pedalier_resolvers::{Fcfs, Format, Full, Sectional};

use crate::render;

fn report() -> Report {
    let mut report = Report::new(Submission::from_code("x = 1"));
    let feedback = [
        ("praise", Category::Positive, Some("Part 1")),
        ("advice", Category::Style, None),
        ("wrong_value", Category::Specification, Some("Part 2")),
        ("crash", Category::Runtime, Some("Part 2")),
        ("crash", Category::Runtime, Some("Part 2")),
        ("rule", Category::Instructor, Some("Part 10")),
        ("note", Category::System, Some("Part 11")),
    ];
    for (label, category, section) in feedback {
        report
            .add(Feedback { section: section.map(str::to_owned), ..Feedback::new(label).category(category) });
    }
    report.add(Feedback::new("muted").category(Category::Syntax).muted());
    report
}

fn labels(resolver: &dyn Resolver) -> Vec<String> {
    resolver.resolve(&report()).iter().map(|feedback| feedback.label.to_string()).collect()
}

#[test]
fn fcfs_shows_the_best_rank() {
    assert_eq!(labels(&Fcfs::default()), ["rule"]);
}

#[test]
fn full_shows_everything_once_in_rank_order() {
    assert_eq!(labels(&Full::default()), ["rule", "crash", "wrong_value", "advice", "praise"]);
}

#[test]
fn sectional_shows_the_best_of_each_part() {
    assert_eq!(labels(&Sectional::default()), ["rule", "crash", "advice", "praise"]);
}

#[test]
fn parts_are_read_in_their_own_order() {
    let text = render(Format::Text, &Outcome::new(report(), &Sectional::default()));
    let titles: Vec<&str> = text.lines().skip(1).map(str::trim).filter(|line| !line.is_empty()).collect();
    assert_eq!(
        titles,
        ["Advice: Advice", "Good: Part 1: Praise", "Problem: Part 2: Crash", "Problem: Part 10: Rule"]
    );
}

#[test]
fn scored_parts_keep_their_order_and_their_points() {
    let mut report = report();
    ["Part 10", "Part 2", "Part 1"].into_iter().for_each(|name| report.add_section(name, 2.0));
    let results = crate::json(Format::Gradescope, &Outcome::new(report, &Sectional::default()));
    let output = results["output"].as_str().unwrap();
    assert!(
        output.find("Part 10:") < output.find("Part 2:") && output.find("Part 2:") < output.find("Part 1:")
    );
    let earned: Vec<_> =
        results["tests"].as_array().unwrap().iter().map(|test| test["score"].clone()).collect();
    assert_eq!(earned, [0.0, 0.0, 2.0, -2.0]);
    assert_eq!(results["score"], 0.0, "a broken rule outside every part costs everything");
}

#[test]
fn a_part_is_named_even_where_a_title_starts_like_it() {
    let mut report = Report::new(Submission::from_code("x = 1"));
    report.add(Feedback { section: Some("A".into()), ..Feedback::new("a_hidden_test_failed") });
    assert!(render(Format::Text, &crate::outcome(report)).contains("A: A hidden test failed"));
}

#[test]
fn advice_is_not_shown_as_the_reason_for_a_muted_failure() {
    let mut report = Report::new(Submission::from_code("x = 1"));
    report.add(Feedback::new("quiet").muted());
    report.add(Feedback::new("short_name").category(Category::Style));
    assert_eq!(crate::json(Format::BlockPy, &crate::outcome(report))["LABEL"], "Not right yet");
}

#[test]
fn the_line_that_a_locked_hint_names_is_not_highlighted() {
    let mut tools = PipelineBuilder::default();
    tools.adjustments.attempts = Attempts { hints_from: vec![2], ..Attempts::default() };
    let pipeline = tools.build().unwrap();
    let is_highlighted = |category, attempt| {
        let mut report = pipeline.report(Submission::from_code("x = 1").with_attempt(attempt));
        let hint = message!("Change {line}.", line = Part::Line(1));
        report.add(Feedback::new("wrong").category(category).at(1).hint(hint));
        crate::outcome(report).message().line().is_some()
    };
    assert_eq!([1, 2].map(|attempt| is_highlighted(Category::Specification, attempt)), [false, true]);
    assert!(is_highlighted(Category::Syntax, 1), "an error has a line of its own");
}
