//! The `tifa` tool.

use pedalier_core::{GraderError, Report, Tool};
use pedalier_source::SourceReport;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Inference, checks};

/// Follows the flow of values through the program without running it. Every grader has it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tifa {}

pedalier_core::tool_schema!("tifa" => Tifa);

#[typetag::serde(name = "tifa")]
impl Tool for Tifa {
    fn name(&self) -> &'static str {
        "tifa"
    }

    fn needs(&self) -> &'static [&'static str] {
        &["source"]
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        let Some(tree) = report.tree() else { return Ok(()) };
        tree.with_stack(|| checks::run(&tree)).into_iter().for_each(|feedback| report.add(feedback));
        report.set_result(self.name(), Inference {});
        Ok(())
    }
}
