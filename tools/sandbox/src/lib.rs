//! Runs and tests student code on a confined CPython.

/// What a grading script needs from this crate.
pub mod prelude {}

/// Every kind of feedback that this crate gives.
pub fn labels() -> Vec<pedalier_core::Label> {
    Vec::new()
}
