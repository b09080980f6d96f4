//! Why a search has no answer.

use pedalier_core::{GraderError, words};
use pedalier_source::ParseError;

use crate::{MAX_MATCHES, MAX_STEPS};

/// A fault in a pattern, or a search too large to finish. It is never the student's mistake.
///
/// ```
/// let error = pedalier_cait::Pattern::new("_x_ = 0\nwhile ___\n    pass").unwrap_err();
/// assert!(error.to_string().contains("2 | while ___"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PatternError {
    /// The pattern is not Python.
    #[error("the pattern is not valid Python: {reason}{excerpt}")]
    Syntax {
        /// What the parser found.
        reason: String,
        /// The line at fault, with a mark under the place.
        excerpt: String,
    },
    /// The pattern has no code in it.
    #[error("the pattern is empty")]
    Empty,
    /// A placeholder was asked for that the pattern does not have.
    #[error("the pattern has no placeholder `{name}`")]
    UnknownPlaceholder {
        /// What was asked for.
        name: String,
        /// The placeholders that there are.
        known: Vec<String>,
    },
    /// The node to search belongs to another tree.
    #[error("the node to search is not part of this program")]
    ForeignNode,
    /// The search passed [`MAX_STEPS`].
    #[error("the search was given up after {MAX_STEPS} steps")]
    TooManySteps,
    /// The search passed [`MAX_MATCHES`].
    #[error("the pattern matches in more than {MAX_MATCHES} ways")]
    TooManyMatches,
}

impl PatternError {
    pub(crate) fn syntax(pattern: &str, error: &ParseError) -> Self {
        const WIDTH: usize = 200;
        let excerpt = error.feedback().location.as_ref().and_then(|place| {
            let file = pedalier_core::File::new("", pattern);
            let text = file.text()?;
            let line = words::shorten(text.lines().nth(place.line.checked_sub(1)? as usize)?, WIDTH);
            let before = place.span.as_ref().and_then(|span| text.get(..span.start as usize));
            let column = before.and_then(|before| before.rsplit('\n').next()).unwrap_or("").chars().count();
            Some(format!("\n{:>4} | {line}\n     | {}^", place.line, " ".repeat(column.min(WIDTH))))
        });
        PatternError::Syntax {
            reason: error.feedback().mistakes.to_string(),
            excerpt: excerpt.unwrap_or_default(),
        }
    }

    pub(crate) fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        PatternError::UnknownPlaceholder { name: name.to_owned(), known: known.map(str::to_owned).collect() }
    }

    fn fix(&self) -> String {
        match self {
            PatternError::Syntax { .. } | PatternError::Empty => {
                "write Python, with `___` for any part or statement that does not matter".into()
            }
            PatternError::UnknownPlaceholder { known, .. } if known.is_empty() => {
                "write it in the pattern, in place of a name or an expression".into()
            }
            PatternError::UnknownPlaceholder { name, known } => {
                words::choose_from(name, known.iter().map(String::as_str))
            }
            PatternError::ForeignNode => "take the node from this report's tree or matches".into(),
            PatternError::TooManySteps => "make the pattern more specific, or split it in two".into(),
            PatternError::TooManyMatches => {
                "make the pattern more specific, or ask for the first match only".into()
            }
        }
    }
}

impl From<PatternError> for GraderError {
    fn from(error: PatternError) -> Self {
        GraderError::new(&error).fix(error.fix())
    }
}
