//! Type inference and flow analysis of beginners' Python.

mod checks;
mod query;
pub mod shape;
mod tool;
mod types;

pub use checks::{MAX_FINDINGS_PER_LABEL, labels};
pub use query::{Assignment, Inference, TifaReport, VariableState};
pub use tool::Tifa;
pub use types::Type;

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::{Tifa, TifaReport, Type, VariableState};
}
