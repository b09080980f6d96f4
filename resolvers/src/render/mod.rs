//! Turns an outcome into what each frontend reads.

mod csv;
pub mod record;
mod text;

use pedalier_core::Outcome;
use strum::{Display, EnumString, VariantNames};

pub use csv::spreadsheet_text;

/// A way to write outcomes. A batch is the header, each outcome in turn, then the footer.
///
/// Only [`Format::Json`] and [`Format::Csv`] are for instructors alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// For a terminal, with the student's line quoted and underlined.
    Text,
    /// One [`Record`](crate::Record) on a line.
    Json,
    /// A row of a gradebook.
    Csv,
}

/// What a renderer needs to know besides the outcome.
#[derive(Clone, Debug, Default)]
pub struct RenderOptions {
    /// Whether text may use a terminal's colours.
    pub colour: bool,
}

impl Format {
    /// What comes before the first outcome.
    pub fn header(self) -> &'static str {
        match self {
            Format::Csv => csv::HEADER,
            _ => "",
        }
    }

    /// One outcome, ending in a line end.
    pub fn render(self, outcome: &Outcome, options: &RenderOptions) -> String {
        match self {
            Format::Text => text::render(outcome, options),
            Format::Json => record::Record::of(outcome).to_json(),
            Format::Csv => record::Record::of(outcome).to_csv(),
        }
    }

    /// What comes after the last outcome.
    pub fn footer(self) -> &'static str {
        ""
    }
}
