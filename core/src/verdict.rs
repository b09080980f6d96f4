//! Scoring.

use serde::{Deserialize, Serialize};

use crate::{Basis, Category, Feedback, Report};

/// The most that an incorrect answer scores, even where all that it failed was worth nothing.
const BEST_INCORRECT_SCORE: f64 = 0.99;

/// A submission's grade.
///
/// - The score is points earned over points possible, from tests and from rules with points.
/// - A broken rule without points scores 0 overall.
/// - Where there are tests, they overrule built-in analysis. Where there are none, a certain
///   error scores 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Whether the answer is right.
    pub correct: bool,
    /// From 0 to 1. It is 1 exactly when the answer is right.
    pub score: f64,
    /// What the tests and rules are worth together; 1 where nothing has points.
    pub possible: f64,
}

impl Verdict {
    /// The grade that a report earns, or `None` if it was left ungraded.
    pub fn of(report: &Report) -> Option<Verdict> {
        if report.ungraded().is_some() {
            return None;
        }
        let tests = report.tests().iter().map(|test| (test.points, test.passed));
        let rules = report.feedback().iter().filter_map(|rule| Some((rule.performance?, !rule.is_failure())));
        let (earned, possible) = tests.chain(rules).fold((0.0, 0.0), |(earned, possible), (points, met)| {
            (if met { earned + points } else { earned }, possible + points)
        });

        let standing = || {
            report.feedback().iter().filter(|feedback| feedback.is_failure() && !report.overrules(feedback))
        };
        let correct = standing().next().is_none() && report.tests_pass() != Some(false);
        let score = if correct {
            1.0
        } else if possible <= 0.0 || standing().any(|failure| costs_everything(failure, report)) {
            0.0
        } else if earned < possible {
            earned / possible
        } else {
            BEST_INCORRECT_SCORE
        };
        Some(Verdict { correct, score, possible: if possible > 0.0 { possible } else { 1.0 } })
    }

    /// The score in points.
    pub fn earned(&self) -> f64 {
        self.score * self.possible
    }
}

fn costs_everything(failure: &Feedback, report: &Report) -> bool {
    failure.performance.is_none() && (failure.basis == Basis::Rule || report.tests().is_empty())
}

impl Report {
    /// Whether `feedback` is a built-in analysis that foresaw a failure, while the tests all pass.
    /// It then costs nothing, and ranks as advice.
    pub fn overrules(&self, feedback: &Feedback) -> bool {
        let mut tests = self
            .tests()
            .iter()
            .filter(|test| feedback.section.is_none() || test.section == feedback.section)
            .peekable();
        feedback.basis == Basis::Analysis
            && feedback.is_failure()
            && tests.peek().is_some()
            && tests.all(|test| test.passed)
    }

    /// The feedback that a student may see, the most important first.
    pub fn ranked(&self) -> Vec<&Feedback> {
        let mut shown: Vec<_> =
            self.feedback().iter().filter(|one| !one.muted && one.category != Category::System).collect();
        shown.sort_by_cached_key(|one| {
            if self.overrules(one) { one.rank().max((Category::Style, 0)) } else { one.rank() }
        });
        shown
    }
}
