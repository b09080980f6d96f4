//! The ranks that decide which feedback is shown first.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::{GraderError, words};

/// What kind of thing a piece of feedback is about. Earlier categories outrank later ones.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Category {
    /// The code cannot be read as a program.
    Syntax,
    /// A well-known beginner's mistake.
    Mistakes,
    /// One of the instructor's own rules.
    Instructor,
    /// An error that analysis shows to be certain.
    Algorithmic,
    /// The program crashed or did not finish.
    Runtime,
    /// The student's own tests.
    Student,
    /// The program does something other than what was asked.
    Specification,
    /// Advice, which never makes an answer incorrect.
    Style,
    /// Praise.
    Positive,
    /// What to do next.
    Instructions,
    /// A note about the grader, for the instructor. Students never see it.
    System,
}

impl Category {
    /// Whether feedback of this category says that the answer is wrong, unless it has a result
    /// of its own.
    pub fn is_fault(self) -> bool {
        self < Category::Style
    }
}

/// Where feedback stands within its category, or the other category whose rank it takes.
///
/// ```
/// use pedalier_core::{Category, Priority};
///
/// assert_eq!("runtime".parse::<Priority>()?, Priority::As(Category::Runtime));
/// assert!("hihg".parse::<Priority>().is_err());
/// # Ok::<(), pedalier_core::GraderError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[schemars(!try_from)]
pub enum Priority {
    /// Before the rest of its category.
    High,
    /// In order of arrival.
    #[default]
    Medium,
    /// After the rest of its category.
    Low,
    /// Ranked as if it belonged to this category.
    #[serde(untagged)]
    As(Category),
}

const LEVELS: [(&str, Priority); 3] =
    [("high", Priority::High), ("medium", Priority::Medium), ("low", Priority::Low)];

impl From<Category> for Priority {
    fn from(category: Category) -> Self {
        Priority::As(category)
    }
}

impl FromStr for Priority {
    type Err = GraderError;

    fn from_str(word: &str) -> Result<Self, GraderError> {
        let level = LEVELS.iter().find(|(name, _)| *name == word).map(|(_, level)| *level);
        level.or_else(|| word.parse().ok().map(Priority::As)).ok_or_else(|| {
            let known = LEVELS.iter().map(|(name, _)| *name).chain(Category::VARIANTS.iter().copied());
            GraderError::new(format!("`{word}` is not a priority")).fix(words::choose_from(word, known))
        })
    }
}

impl TryFrom<String> for Priority {
    type Error = GraderError;

    fn try_from(word: String) -> Result<Self, GraderError> {
        word.parse()
    }
}
