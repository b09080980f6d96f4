//! Finds the smallest change that makes a student's program pass.

mod tool;

pub use tool::Repair;

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::Repair;
}

/// Every kind of feedback that this crate gives.
pub fn labels() -> Vec<pedalier_core::Label> {
    Vec::new()
}
