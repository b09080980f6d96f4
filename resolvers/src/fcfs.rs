//! First come, first served.

use pedalier_core::{Feedback, Report, Resolver};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Shows one message: the best rank, and within a rank the first to arrive.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fcfs {}

#[typetag::serde(name = "fcfs")]
impl Resolver for Fcfs {
    fn resolve<'r>(&self, report: &'r Report) -> Vec<&'r Feedback> {
        report.ranked().into_iter().take(1).collect()
    }
}
