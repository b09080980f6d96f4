//! Diagnoses a Python program by its difference from the closest solution.
//!
//! A [`Shape`] is a program with harmless differences normalised away. A [`Diff`] of two shapes
//! gives [`Finding`]s for students, and an edit script for other tools. [`Solutions`] finds the
//! solution to compare with, and [`AstErrors`] is the tool that puts these together.

mod align;
mod bounds;
mod diff;
mod distance;
mod findings;
mod hash;
mod primary;
mod shape;
mod solutions;
mod tags;
mod tool;

pub use diff::{Diff, Edit, StatementPair};
pub use distance::{MAX_DISTANCE_STEPS, MAX_NODE_PAIRS, tree_distance};
pub use findings::{FaultClass, Finding};
pub use primary::PrimaryError;
pub use shape::{MAX_NODES, MAX_STATEMENTS, Shape, TooLarge};
pub use solutions::{MAX_RIVALS, Solution, Solutions};
pub use tags::TAGGED_FUNCTIONS;
pub use tool::{AstErrors, AstErrorsReport, MAX_TRUSTED_FINDINGS, MAX_TRUSTED_UNPAIRED, labels};

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::{AstErrors, AstErrorsReport, FaultClass};
}
