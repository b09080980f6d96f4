//! Ready-made rules for pedalier graders.

mod calls;
mod code;
mod definitions;
mod files;
mod hard_coding;
mod origin;
mod rule;
mod section;
mod starter;
mod usage;

pub use origin::MAX_ALIAS_STEPS;
pub use prelude::*;
pub use usage::Usage;

/// What a grading script needs from this crate.
pub mod prelude {
    pub use crate::definitions::class::EnsureClass;
    pub use crate::definitions::function::EnsureFunction;
    pub use crate::files::EnsureFilesClosed;
    pub use crate::hard_coding::PreventHardCoding;
    pub use crate::section::Section;
    pub use crate::starter::EnsureStarter;
    pub use crate::usage::{
        EnsureCall, EnsureConstruct, EnsureImport, EnsureLiteral, EnsureOperator, EnsureRegex, PreventCall,
        PreventConstruct, PreventImport, PreventLiteral, PreventOperator, PreventRegex,
    };
}

/// Every kind of feedback that this crate gives.
pub fn labels() -> Vec<pedalier_core::Label> {
    let single = [starter::CHANGED, hard_coding::HARD_CODED];
    [usage::LABELS, definitions::LABELS, &single, files::LABELS, section::LABELS].concat()
}
