//! The resolved result that renderers show.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Category, Component, Feedback, Report, Verdict};

/// Chooses which of a report's feedback a student sees. It has no say in the grade.
///
/// ```
/// use pedalier_core::{Feedback, Report, Resolver};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct TopThree;
///
/// #[typetag::serde(name = "top_three")]
/// impl Resolver for TopThree {
///     fn resolve<'r>(&self, report: &'r Report) -> Vec<&'r Feedback> {
///         report.ranked().into_iter().take(3).collect()
///     }
/// }
/// ```
#[typetag::serde(tag = "type")]
pub trait Resolver: Send + Sync {
    /// The feedback to show, the most important first.
    fn resolve<'r>(&self, report: &'r Report) -> Vec<&'r Feedback>;
}

/// A graded submission: its grade, the messages for the student, and the report behind them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The grade, or `None` if the submission was left ungraded.
    pub verdict: Option<Verdict>,
    /// What the student sees, the most important first. Never empty.
    pub messages: Vec<Feedback>,
    /// Everything that the tools found, including what students must not see.
    pub report: Report,
}

impl Outcome {
    /// Grades a finished report and lets `resolver` choose its messages.
    pub fn new(report: Report, resolver: &dyn Resolver) -> Self {
        let verdict = Verdict::of(&report);
        let as_shown = |feedback: &Feedback| match report.overrules(feedback) {
            true => Feedback { result: None, ..feedback.clone().category(Category::Style) },
            false => feedback.clone(),
        };
        let mut messages: Vec<Feedback> = match verdict {
            Some(_) => resolver.resolve(&report).into_iter().map(as_shown).collect(),
            None => Vec::new(),
        };
        // Praise alone would tell a student with a wrong answer that all is well.
        let misleads = verdict.is_some_and(|verdict| !verdict.correct)
            && messages.iter().all(|one| one.category >= Category::Positive);
        if messages.is_empty() || misleads {
            messages.insert(0, Feedback { tool: Cow::Borrowed("resolver"), ..summary(verdict, &report) });
        }
        Outcome { verdict, messages, report }
    }

    /// The most important message.
    pub fn message(&self) -> &Feedback {
        &self.messages[0]
    }

    /// Whether the answer is right. An ungraded one is not.
    pub fn is_correct(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict.correct)
    }

    /// The score from 0 to 1, or `None` if the submission was left ungraded.
    pub fn score(&self) -> Option<f64> {
        self.verdict.map(|verdict| verdict.score)
    }

    /// A component as plain text, with lines named as this student knows them.
    pub fn plain(&self, component: &Component) -> String {
        component.plain(&|line| self.report.submission().line_name(line))
    }

    /// All that `feedback` says, as plain text with a line for each component.
    pub fn text_of(&self, feedback: &Feedback) -> String {
        let mut worded = feedback.components().into_iter().filter(|component| !component.is_empty());
        let first = worded.next().map(|component| self.plain(component)).unwrap_or_default();
        worded.fold(first, |text, component| text + "\n" + &self.plain(component))
    }
}

/// What to say when no tool has anything to show.
fn summary(verdict: Option<Verdict>, report: &Report) -> Feedback {
    match (verdict.map(|verdict| verdict.correct), report.tests_pass()) {
        (Some(true), Some(_)) => Feedback::compliment("correct", "Your program passes every test. Well done!"),
        (Some(true), None) => Feedback::compliment("no_problems", "No problems were found in your program."),
        (Some(false), _) => Feedback::new("incorrect")
            .title("Not right yet")
            .category(Category::Specification)
            .mistake("Your program does not yet do all that the exercise asks."),
        (None, _) => Feedback::new("not_graded").category(Category::System).mistake(
            "Your work could not be graded automatically. This is not a mark against it; please tell your instructor.",
        ),
    }
}
