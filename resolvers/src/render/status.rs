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
        match (outcome.verdict, outcome.error_found) {
            (Some(verdict), _) if verdict.correct => Status::Correct,
            (Some(_), _) => Status::Incorrect,
            (None, Some(false)) => Status::NoErrorFound,
            (None, Some(true)) => Status::ErrorFound,
            (None, None) => Status::Ungraded,
        }
    }

    /// Whether the answer is right, where that is known.
    pub fn correct(self) -> Option<bool> {
        match self {
            Status::Correct => Some(true),
            Status::Incorrect | Status::ErrorFound => Some(false),
            Status::NoErrorFound | Status::Ungraded => None,
        }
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
