//! One message for each part of an exercise.

use std::collections::BTreeSet;

use pedalier_core::{Feedback, Report, Resolver};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Shows the best-ranked message of each section, and the best of those that belong to none.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sectional {}

#[typetag::serde(name = "sectional")]
impl Resolver for Sectional {
    fn resolve<'r>(&self, report: &'r Report) -> Vec<&'r Feedback> {
        let mut served = BTreeSet::new();
        report.ranked().into_iter().filter(|feedback| served.insert(feedback.section.as_deref())).collect()
    }
}
