//! Compares printed text.

use pedalier_core::GraderError;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much of a program's output `expect` describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutputMatch {
    /// All of it, apart from spaces at the ends of lines and blank lines at the end.
    #[default]
    Exact,
    /// Some part of it.
    Contains,
    /// A regular expression to find in it. `^` and `$` match at the ends of each line.
    Regex,
}

/// What some printed text must be.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextRule {
    pub expected: String,
    pub compare: OutputMatch,
    pub ignore_case: bool,
    pub ignore_spacing: bool,
    pub pattern: Option<Regex>,
}

impl TextRule {
    pub fn exact(expected: &str) -> TextRule {
        TextRule { expected: expected.to_owned(), ..TextRule::default() }
    }

    pub fn compiled(mut self) -> Result<TextRule, GraderError> {
        if self.compare == OutputMatch::Regex {
            let pattern =
                RegexBuilder::new(&self.expected).multi_line(true).case_insensitive(self.ignore_case).build();
            self.pattern = Some(pattern.map_err(GraderError::new)?);
        }
        Ok(self)
    }

    pub fn accepts(&self, output: &str) -> bool {
        let text = |text: &str| {
            lines_of(text).into_iter().filter_map(|line| self.loosened(line)).collect::<Vec<_>>().join("\n")
        };
        match (&self.pattern, self.compare) {
            (Some(pattern), _) => pattern.is_match(&(text(output) + "\n")),
            (_, OutputMatch::Contains) => text(output).contains(&text(&self.expected)),
            _ => text(output) == text(&self.expected),
        }
    }

    /// What counts of a line, unless all of it is ignored.
    pub fn loosened(&self, line: &str) -> Option<String> {
        let line = if self.ignore_case { line.to_lowercase() } else { line.to_owned() };
        if !self.ignore_spacing {
            return Some(line);
        }
        Some(line.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|line| !line.is_empty())
    }
}

/// The lines of `text`, without spaces at their ends or blank lines after them.
pub(crate) fn lines_of(text: &str) -> Vec<&str> {
    const UNSEEN: [char; 4] = [' ', '\t', '\r', '\n'];
    text.trim_end_matches(UNSEEN).lines().map(|line| line.trim_end_matches(UNSEEN)).collect()
}
