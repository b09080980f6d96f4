//! Records the results of the tools that test a program.

use pedalier_core::{Basis, Category, Component, Feedback, GraderError, Label, Report, TestResult};
use pedalier_sandbox::{Ending, Run, SandboxReport};

/// The catalogue entry of a way to fail a test.
pub(crate) const fn test_label(name: &'static str, title: &'static str, about: &'static str) -> Label {
    Label { category: Category::Specification, ..crate::rule::label(name, title, about) }
}

pub(crate) fn check_points(points: Option<f64>) -> Result<(), GraderError> {
    pedalier_core::Rule { points, ..Default::default() }.check()
}

/// Records a test, which passed unless there is a `failure`. The same words are filed only once.
pub(crate) fn record(
    report: &mut Report,
    name: &str,
    points: f64,
    failure: Option<Feedback>,
    hint: Option<&String>,
) {
    report.confirm_syntax();
    let detail = failure.as_ref().map(|failure| failure.mistakes.clone()).unwrap_or_default();
    report.add_test(TestResult {
        name: name.to_owned(),
        passed: failure.is_none(),
        points,
        detail,
        ..TestResult::default()
    });
    let is_new = |failure: &Feedback| {
        let is_same = |known: &Feedback| {
            known.mistakes == failure.mistakes
                || failure.category == Category::Syntax && known.category == Category::Syntax
        };
        !report.feedback().iter().any(is_same)
    };
    if let Some(mut failure) = failure.filter(is_new) {
        let own = hint.map(|hint| Component::from(hint.clone()));
        failure.hints =
            Component::List(own.into_iter().chain(failure.hints.items().iter().cloned()).collect());
        report.add(failure.basis(Basis::Test));
    }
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

/// The builder methods of a tool with `points` and `hint` fields.
macro_rules! test_options {
    () => {
        /// Sets what it is worth in all.
        #[must_use]
        pub fn points(self, points: impl Into<f64>) -> Self {
            Self { points: Some(points.into()), ..self }
        }

        /// Sets what to try when it fails.
        #[must_use]
        pub fn hint(self, hint: impl Into<String>) -> Self {
            Self { hint: Some(hint.into()), ..self }
        }
    };
}
pub(crate) use test_options;
