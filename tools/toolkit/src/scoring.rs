//! What the tools that test a program share: their points and hint, and the recording of results.

use pedalier_core::{Basis, Category, Component, Feedback, GraderError, Label, Report, Rule, TestResult};
use pedalier_sandbox::{Ending, Run, SandboxReport};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The catalogue entry of a way to fail a test.
pub(crate) const fn test_label(name: &'static str, title: &'static str, about: &'static str) -> Label {
    Label { category: Category::Specification, ..crate::rule::label(name, title, about) }
}

/// The keys of every tool that tests.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Scoring {
    /// What its tests are worth together. 1 each by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// What to try when it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// A test's name, and why it failed unless it passed.
pub(crate) type Outcome<'a> = (&'a str, Option<Feedback>);

impl Scoring {
    pub fn check(&self) -> Result<(), GraderError> {
        Rule { points: self.points, ..Rule::default() }.check()
    }

    /// Records all of a tool's tests. The same words are filed only once.
    pub fn record(&self, report: &mut Report, tests: Vec<Outcome<'_>>) {
        report.confirm_syntax();
        let points = self.points.map_or(1.0, |points| points / tests.len() as f64);
        for (name, failure) in tests {
            report.add_test(TestResult {
                name: name.to_owned(),
                passed: failure.is_none(),
                points,
                detail: failure.as_ref().map(|failure| failure.mistakes.clone()).unwrap_or_default(),
                ..TestResult::default()
            });
            if let Some(mut failure) = failure.filter(|failure| !is_known(report, failure)) {
                let own = self.hint.clone().map(Component::from);
                failure.hints = Component::List(own.iter().chain(failure.hints.items()).cloned().collect());
                report.add(failure.basis(Basis::Test));
            }
        }
    }
}

fn is_known(report: &Report, failure: &Feedback) -> bool {
    let is_syntax = |one: &Feedback| one.category == Category::Syntax;
    let is_same =
        |known: &Feedback| known.mistakes == failure.mistakes || is_syntax(known) && is_syntax(failure);
    report.feedback().iter().any(is_same)
}

/// Why a run did not end normally, unless it did.
pub(crate) fn crash(run: &Run, report: &Report) -> Option<Feedback> {
    let feedback = run.explain(report)?;
    Some(if matches!(run.ending, Ending::Refused { .. }) {
        feedback.category(Category::Syntax)
    } else {
        feedback
    })
}

/// The builder methods of a tool with a `scoring` field.
macro_rules! scoring_options {
    () => {
        /// Sets what it is worth in all.
        #[must_use]
        pub fn points(mut self, points: impl Into<f64>) -> Self {
            self.scoring.points = Some(points.into());
            self
        }

        /// Sets what to try when it fails.
        #[must_use]
        pub fn hint(mut self, hint: impl Into<String>) -> Self {
            self.scoring.hint = Some(hint.into());
            self
        }
    };
}
pub(crate) use scoring_options;
