//! Chooses which of a report's feedback to show, and renders it for each frontend.

mod fcfs;
mod render;

pub use fcfs::Fcfs;
pub use render::record::{Record, RecordedFeedback, RecordedTest};
pub use render::{Format, RenderOptions, spreadsheet_text};

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::{Fcfs, Format, RenderOptions};
}
