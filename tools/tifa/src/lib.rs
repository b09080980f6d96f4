//! Type inference and flow analysis of beginners' Python.

mod checks;
mod environment;
mod facts;
mod heap;
mod library;
mod query;
pub mod shape;
mod template;
mod tool;
mod types;
mod value;
mod walk;

pub use checks::{MAX_FINDINGS_PER_LABEL, labels};
pub use environment::MAX_TEST_CALLS;
pub use query::{Assignment, Inference, TifaReport, VariableState};
pub use tool::Tifa;
pub use types::Type;
pub use walk::{MAX_CALL_DEPTH, MAX_STEPS, STEPS_PER_NODE};

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::{Tifa, TifaReport, Type, VariableState};
}
