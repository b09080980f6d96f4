//! Everything at once.

use pedalier_core::{Feedback, Report, Resolver};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Shows every message in rank order: problems, then advice, then compliments.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Full {}

#[typetag::serde(name = "full")]
impl Resolver for Full {
    fn resolve<'r>(&self, report: &'r Report) -> Vec<&'r Feedback> {
        let mut shown = report.ranked();
        // Tests that crash on the same line say the same thing.
        shown.dedup();
        shown
    }
}
