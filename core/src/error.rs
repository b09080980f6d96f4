//! The instructor's mistakes.

use std::fmt;

/// A fault in a grader or in the machine it runs on: what is wrong, where, and how to fix it.
///
/// It is never the student's doing. While a grader is built it stops the work; while a submission
/// is graded it leaves that submission ungraded.
///
/// ```
/// use pedalier_core::GraderError;
///
/// let error = GraderError::new("there are no cases").fix("add one").within("tool 2");
/// assert_eq!(error.to_string(), "tool 2: there are no cases\n  fix: add one");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraderError {
    problem: String,
    fix: Option<String>,
}

impl GraderError {
    /// An error that states the problem.
    pub fn new(problem: impl fmt::Display) -> Self {
        GraderError { problem: problem.to_string(), fix: None }
    }

    /// Says what to change.
    #[must_use]
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// Names the file or part of the grader that holds the fault. Call it from the inside out.
    #[must_use]
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.problem = format!("{place}: {}", self.problem);
        self
    }
}

impl fmt::Display for GraderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)?;
        self.fix.iter().try_for_each(|fix| write!(f, "\n  fix: {fix}"))
    }
}

impl std::error::Error for GraderError {}
