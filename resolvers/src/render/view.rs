//! What a student may see of an outcome. Every format for students is written from this alone.

use std::borrow::Cow;

use pedalier_core::{Category, Component, Feedback, Outcome, Verdict, words};
use serde::Serialize;
use strum::IntoStaticStr;

use super::escape::{harmless, one_line};
use super::quote::Quote;

/// What a student may see of an [`Outcome`]: no hidden case, muted feedback or instructor's note.
///
/// ```
/// use pedalier_core::{Feedback, Outcome, Report, Submission};
/// use pedalier_resolvers::{Fcfs, View};
///
/// let mut report = Report::new(Submission::from_code("print(1 < 2)"));
/// report.add(Feedback::new("no_greeting").at(1).mistake("It never says hello."));
/// let outcome = Outcome::new(report, &Fcfs::default());
/// assert!(View::of(&outcome).to_html().contains("print(1 &lt; 2)"));
/// ```
pub struct View<'a> {
    outcome: &'a Outcome,
    pub(super) status: Status,
    /// The grade, where there is one to show.
    pub(super) verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Status {
    Correct,
    Incorrect,
    Ungraded,
    /// The code was only read.
    Checked,
}

/// What a message means for the student.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Tone {
    Problem,
    Advice,
    Praise,
    Note,
}

pub(super) struct Message<'a> {
    pub feedback: &'a Feedback,
    pub tone: Tone,
    /// The heading after the name of its section, on one line.
    pub title: String,
    pub quote: Option<Quote>,
}

/// A test case, a rule that has points, or a section that has neither.
pub(super) struct Row<'a> {
    pub name: String,
    /// Whether the name is a call or the like, and not a phrase.
    pub is_code: bool,
    pub passed: bool,
    pub points: f64,
    pub hidden: bool,
    pub detail: Option<&'a Component>,
}

impl<'a> View<'a> {
    /// The view of a graded submission.
    pub fn of(outcome: &'a Outcome) -> Self {
        let status = match outcome.verdict {
            Some(Verdict { correct: true, .. }) => Status::Correct,
            Some(_) => Status::Incorrect,
            None => Status::Ungraded,
        };
        View { outcome, status, verdict: outcome.verdict }
    }

    /// The view of code that was read but not run. It has messages and no grade.
    pub fn of_check(outcome: &'a Outcome) -> Self {
        View { outcome, status: outcome.verdict.map_or(Status::Ungraded, |_| Status::Checked), verdict: None }
    }

    /// The submission's name.
    pub(super) fn id(&self) -> String {
        one_line(self.outcome.report.submission().id())
    }

    pub(super) fn heading(&self) -> &'static str {
        match self.status {
            Status::Correct => "Correct",
            Status::Incorrect => "Not right yet",
            Status::Ungraded => "Not graded",
            Status::Checked if self.outcome.is_correct() => "No errors found without running it",
            Status::Checked => "Error found without running it",
        }
    }

    /// The score and the count of tests, such as "score 40%, 2 of 5 tests pass".
    pub(super) fn figures(&self) -> Option<String> {
        let score = format!("score {}%", percent(self.verdict?.score));
        let tests = self.outcome.report.tests();
        let passed = tests.iter().filter(|test| test.passed).count();
        Some(match tests.len() {
            0 => score,
            all => format!("{score}, {passed} of {} passed", words::count(all, "test")),
        })
    }

    /// The heading and the figures.
    pub(super) fn summary(&self) -> String {
        self.figures()
            .map_or_else(|| self.heading().to_owned(), |figures| format!("{} ({figures})", self.heading()))
    }

    /// The most important message.
    pub(super) fn main(&self) -> &'a Feedback {
        self.outcome.message()
    }

    /// The messages in reading order: section by section, and by importance within each.
    pub(super) fn messages(&self) -> Vec<Message<'a>> {
        let report = &self.outcome.report;
        let mut shown: Vec<&Feedback> = self.outcome.messages.iter().collect();
        shown.sort_by_cached_key(|shown| {
            let section = shown.section.as_ref()?;
            let scored = report.sections().iter().map(|(name, _)| name);
            let named = report.feedback().iter().filter_map(|feedback| feedback.section.as_ref());
            scored.chain(named).position(|name| name == section)
        });
        let message = |feedback: &'a Feedback| Message {
            feedback,
            tone: Tone::of(feedback),
            title: in_section(&feedback.section, &feedback.heading()),
            quote: feedback.location.as_ref().and_then(|location| Quote::of(report.submission(), location)),
        };
        shown.into_iter().map(message).collect()
    }

    /// All that carries points. There are none without a grade.
    pub(super) fn rows(&self) -> Vec<Row<'a>> {
        let Some(_) = self.verdict else { return Vec::new() };
        let report = &self.outcome.report;
        let tests = report.tests().iter().map(|test| Row {
            name: in_section(&test.section, &test.name),
            is_code: test.name.ends_with(')'),
            passed: test.passed,
            points: test.points,
            hidden: test.hidden,
            detail: Some(&test.detail).filter(|detail| !test.hidden && !detail.is_empty()),
        });
        let rules = report.feedback().iter().filter_map(|rule| {
            let points = rule.performance.filter(|points| *points > 0.0)?;
            let passed = !rule.is_failure();
            let name = if rule.muted { Cow::Borrowed("A rule of the exercise") } else { rule.heading() };
            let detail = [&rule.constraints, &rule.mistakes].into_iter().find(|words| !words.is_empty());
            let detail = detail.filter(|_| !rule.muted);
            Some(Row {
                name: in_section(&rule.section, &name),
                is_code: false,
                passed,
                points,
                hidden: rule.muted,
                detail,
            })
        });
        let has_rows = |name: &String| {
            let rules = report.feedback().iter().filter(|rule| rule.performance > Some(0.0));
            let tests = report.tests().iter().map(|test| &test.section);
            tests.chain(rules.map(|rule| &rule.section)).flatten().any(|section| section == name)
        };
        let sections =
            report.sections().iter().filter(|(name, _)| !has_rows(name)).map(|(name, points)| Row {
                name: one_line(name),
                is_code: false,
                passed: Verdict::of_section(report, name).correct,
                points: *points,
                hidden: false,
                detail: None,
            });
        tests.chain(rules).chain(sections).collect()
    }

    /// How the student would refer to a line of the main file.
    pub(super) fn line_name(&self, line: u32) -> String {
        self.outcome.report.submission().line_name(line)
    }

    /// A component as harmless plain text.
    pub(super) fn plain(&self, component: &Component) -> String {
        harmless(&self.outcome.plain(component)).into_owned()
    }

    /// A row's detail as plain text.
    pub(super) fn detail(&self, row: &Row<'_>) -> String {
        row.detail.map(|detail| self.plain(detail)).unwrap_or_default()
    }

    /// All that a message says, as plain text, with each hint marked as one.
    pub(super) fn body(&self, message: &Message<'_>) -> String {
        let statements = message.statements().map(|statement| self.plain(statement));
        let hints = message.hints().map(|hint| format!("Hint: {}", self.plain(hint)));
        let advice = message.advice().map(|advice| self.plain(advice));
        statements.chain(hints).chain(advice).collect::<Vec<_>>().join("\n")
    }
}

impl<'a> Message<'a> {
    /// What is wrong, what was asked, and the idea behind it.
    pub fn statements(&self) -> impl Iterator<Item = &'a Component> + use<'a> {
        let Feedback { mistakes, constraints, misconceptions, .. } = self.feedback;
        [mistakes, constraints, misconceptions].into_iter().filter(|component| !component.is_empty())
    }

    /// The hints, the gentlest first.
    pub fn hints(&self) -> impl Iterator<Item = &'a Component> + use<'a> {
        self.feedback.hints.items().iter().filter(|hint| !hint.is_empty())
    }

    /// Advice on how to work.
    pub fn advice(&self) -> Option<&'a Component> {
        Some(&self.feedback.metacognitives).filter(|advice| !advice.is_empty())
    }
}

impl Row<'_> {
    pub fn earned(&self) -> f64 {
        if self.passed { self.points } else { 0.0 }
    }
}

impl Tone {
    fn of(feedback: &Feedback) -> Tone {
        match feedback.category {
            _ if feedback.is_failure() => Tone::Problem,
            Category::Instructions | Category::System => Tone::Note,
            Category::Positive => Tone::Praise,
            _ if feedback.result == Some(true) => Tone::Praise,
            _ => Tone::Advice,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Tone::Problem => "Problem",
            Tone::Advice => "Advice",
            Tone::Praise => "Good",
            Tone::Note => "Note",
        }
    }
}

fn in_section(section: &Option<String>, name: &str) -> String {
    match section {
        Some(section) if !name.starts_with(section) => one_line(&format!("{section}: {name}")),
        _ => one_line(name),
    }
}

/// Only a full score shows as 100.
fn percent(score: f64) -> f64 {
    (score * 100.0).round().min(if score < 1.0 { 99.0 } else { 100.0 })
}

/// Points to four places, without the noise of binary fractions.
pub(super) fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}
