//! The `repair` tool.

use std::path::PathBuf;

use pedalier_core::{Context, GraderError, Report, SolutionPaths, Stage, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Searches for the smallest change that makes a failing program pass, and hints at that change.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    /// Correct programs: files, or folders of `.py` files. More of them give smaller repairs.
    #[serde(default)]
    solutions: Vec<PathBuf>,
    /// Correct programs, written out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    code: Vec<String>,
}

pedalier_core::tool_schema!("repair" => Repair);

impl Repair {
    /// Repairs programs with the help of these solutions, each given as its code.
    pub fn against(solutions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Repair { code: solutions.into_iter().map(Into::into).collect(), ..Repair::default() }
    }
}

#[typetag::serde(name = "repair")]
impl Tool for Repair {
    fn name(&self) -> &'static str {
        "repair"
    }

    fn stage(&self) -> Stage {
        Stage::Explain
    }

    fn announce(&self, context: &mut Context) {
        context.announce::<SolutionPaths>().0.extend(self.solutions.iter().cloned());
    }

    fn run(&self, _report: &mut Report) -> Result<(), GraderError> {
        Ok(())
    }
}
