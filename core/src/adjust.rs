//! A grader's changes to the feedback of its tools.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Attempts, Category, Feedback, Priority, Wording};

/// Changes to feedback, each chosen by a label or a category's name.
///
/// A label's entry overrides its category's. `system` feedback is never changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Adjustments {
    /// Labels or categories to drop: neither shown nor scored.
    pub suppress: Vec<String>,
    /// Labels or categories to record and score, but not show.
    pub mute: Vec<String>,
    /// A new priority for a label or category. A label that is muted by default is then shown.
    pub promote: IndexMap<String, Priority>,
    /// New words for a label or category.
    pub reword: IndexMap<String, Wording>,
    /// How messages change as a student's attempts add up.
    pub attempts: Attempts,
}

impl Adjustments {
    /// Every label and category that is named.
    pub fn selectors(&self) -> impl Iterator<Item = &str> {
        let lists = self.suppress.iter().chain(&self.mute);
        lists.chain(self.promote.keys()).chain(self.reword.keys()).map(String::as_str)
    }

    pub(crate) fn apply(&self, mut feedback: Feedback) -> Option<Feedback> {
        if feedback.category == Category::System {
            return Some(feedback);
        }
        let (category, label): (&str, _) = (feedback.category.into(), feedback.label.clone());
        let names = |list: &[String], selector: &str| list.iter().any(|name| name == selector);
        let label_promoted = self.promote.contains_key(&*label);
        if names(&self.suppress, &label) || (names(&self.suppress, category) && !label_promoted) {
            return None;
        }
        feedback.muted =
            names(&self.mute, &label) || (!label_promoted && (feedback.muted || names(&self.mute, category)));
        for selector in [category, &label] {
            feedback.priority = self.promote.get(selector).copied().unwrap_or(feedback.priority);
            if let Some(wording) = self.reword.get(selector) {
                wording.apply(&mut feedback);
            }
        }
        Some(feedback)
    }
}
