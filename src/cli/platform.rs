//! What a course's platform says about the scale and the attempt.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::Context;
use pedalier_resolvers::{Format, RenderOptions};
use serde_json::Value;

#[derive(clap::Args)]
#[command(next_help_heading = "Grading for a platform")]
pub(super) struct PlatformArgs {
    /// What a correct answer earns in `gradescope` and `vpl`, in place of the platform's own figure
    #[arg(long, value_name = "N", value_parser = points)]
    max_points: Option<f64>,
    /// Which attempt this is, for a grader that paces its hints
    #[arg(long, value_name = "N")]
    attempt: Option<NonZeroU32>,
    /// Take the points and the attempt from Gradescope's submission_metadata.json
    #[arg(long, value_name = "FILE")]
    gradescope_metadata: Option<PathBuf>,
}

pub(super) fn points(text: &str) -> anyhow::Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.with_context(|| format!("`{text}` is not a number of points"))
}

impl PlatformArgs {
    /// The scale for `format`, and the attempt.
    pub fn read(&self, format: Format) -> anyhow::Result<(RenderOptions, Option<u32>)> {
        let variable = |name| {
            let text = std::env::var(name).ok().filter(|text| format == Format::Vpl && !text.is_empty());
            text.map(|text| points(&text).context(name)).transpose()
        };
        let (total, attempt) = match &self.gradescope_metadata {
            Some(path) => gradescope(path).with_context(|| format!("cannot read {}", path.display()))?,
            None => (variable("VPL_GRADEMAX")?, None),
        };
        let options = RenderOptions {
            max_points: self.max_points.or(total),
            min_points: variable("VPL_GRADEMIN")?.unwrap_or(0.0),
            ..RenderOptions::default()
        };
        Ok((options, self.attempt.map(NonZeroU32::get).or(attempt)))
    }
}

/// The assignment's points, and the attempt: one more than those that were graded before.
fn gradescope(path: &Path) -> anyhow::Result<(Option<f64>, Option<u32>)> {
    let metadata: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let total = &metadata["assignment"]["total_points"];
    let total = total.as_str().map(points).transpose()?.or(total.as_f64());
    let earlier = metadata["previous_submissions"].as_array().into_iter().flatten();
    let graded = earlier.filter(|earlier| earlier["autograder_error"] != true).count();
    Ok((total, u32::try_from(graded + 1).ok()))
}
