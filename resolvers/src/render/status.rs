//! How a submission stands.

use pedalier_core::Outcome;
use strum::IntoStaticStr;

/// How a submission stands: graded, only checked, or neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// It was graded, and is right.
    Correct,
    /// It was graded, and is wrong.
    Incorrect,
    /// It was read but not run, and may be right.
    NoErrorFound,
    /// It was read but not run, and cannot be right.
    ErrorFound,
    /// It could be neither graded nor checked.
    Ungraded,
}

impl Status {
    /// How an outcome's submission stands.
    pub fn of(outcome: &Outcome) -> Status {
        Status::new(outcome.verdict.map(|verdict| verdict.correct), outcome.checked)
    }

    pub(super) fn new(correct: Option<bool>, checked: bool) -> Status {
        match (correct, checked) {
            (Some(true), false) => Status::Correct,
            (Some(false), false) => Status::Incorrect,
            (Some(true), true) => Status::NoErrorFound,
            (Some(false), true) => Status::ErrorFound,
            (None, _) => Status::Ungraded,
        }
    }

    /// Whether the answer is known to be wrong.
    pub fn is_wrong(self) -> bool {
        matches!(self, Status::Incorrect | Status::ErrorFound)
    }

    /// Whether the code was read but not run.
    pub fn is_check(self) -> bool {
        matches!(self, Status::NoErrorFound | Status::ErrorFound)
    }

    /// Its name in a reply and in the style sheet, to which all checks are alike.
    pub(super) fn kind(self) -> &'static str {
        if self.is_check() { "checked" } else { self.into() }
    }

    pub(super) fn heading(self) -> &'static str {
        match self {
            Status::Correct => "Correct",
            Status::Incorrect => "Not right yet",
            Status::NoErrorFound => "No errors found without running it",
            Status::ErrorFound => "Error found without running it",
            Status::Ungraded => "Not graded",
        }
    }
}
