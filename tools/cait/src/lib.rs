//! CAIT, the Capturer for AST Inclusion Trees: regular expressions for Python syntax trees.
//!
//! A [`Pattern`] is Python with placeholders. `___` accepts anything, `_name_` binds a name, and
//! `__part__` captures any node. A grading script searches through [`CaitReport`], and a grader
//! file through [`PatternRule`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use pedalier_cait::Pattern;
//! use pedalier_source::Tree;
//!
//! let tree = Arc::new(Tree::parse("for n in numbers:\n    print(n)\n    total = n * 2 + total")?);
//! let pattern = Pattern::new("for ___ in ___:\n    _sum_ = _sum_ + __step__")?;
//! let found = pattern.search(&tree).first()?.unwrap();
//! assert_eq!((&found["_sum_"], &found["__step__"]), ("total", "n * 2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod found;
mod helpers;
mod occurrences;
mod pattern;
mod placeholder;
mod report;
mod search;
mod tool;

pub use error::PatternError;
pub use found::Match;
pub use helpers::CaitNode;
pub use pattern::Pattern;
pub use report::{CaitReport, IntoPattern};
pub use search::{MAX_MATCHES, MAX_STEPS, Search};
pub use tool::{PatternRule, labels};

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::{CaitNode, CaitReport, Match, Pattern, PatternRule};
}
