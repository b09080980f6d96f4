//! What a failed test shows, as data.

use serde::{Deserialize, Serialize};

/// What a failed test tried and how it went wrong, for tools that look for the cause. They read this
/// and never the message, whose words may change. A hidden test has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The code that the test ran, unless it ran the whole program.
    pub call: Option<String>,
    /// The lines that it typed in.
    pub input: Vec<String>,
    /// What stands out about the failure, if anything does.
    pub deviation: Option<Deviation>,
}

/// A telling way in which a run differs from what a test expects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Deviation {
    /// The value is one finite number in place of another.
    Number {
        /// The right one.
        expected: f64,
        /// The program's.
        actual: f64,
    },
    /// The value has the right items in the wrong order.
    WrongOrder,
    /// The text in the value has too many line breaks.
    ExtraLineBreaks,
    /// The text in the value has too few.
    MissingLineBreaks,
    /// The output has the right lines, with others among them.
    ExtraOutput,
    /// The program crashed on a `None`.
    UsedNone,
}
