//! Finds code patterns in Python syntax trees.

/// What a grading script needs from this crate.
pub mod prelude {}

/// Every kind of feedback that this crate gives.
pub fn labels() -> Vec<pedalier_core::Label> {
    Vec::new()
}
