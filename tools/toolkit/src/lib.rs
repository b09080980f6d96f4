//! Ready-made rules for pedalier graders.

mod calls;
mod code;
mod origin;
mod rule;
mod usage;

pub use origin::MAX_ALIAS_STEPS;
pub use prelude::*;
pub use usage::Usage;

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::usage::{
        EnsureCall, EnsureConstruct, EnsureImport, EnsureLiteral, EnsureOperator, EnsureRegex, PreventCall,
        PreventConstruct, PreventImport, PreventLiteral, PreventOperator, PreventRegex,
    };
}

/// Every kind of feedback that this crate gives.
pub fn labels() -> Vec<pedalier_core::Label> {
    usage::LABELS.concat()
}
