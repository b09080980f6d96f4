//! The model's behaviour, through its public interface.

mod messages;
mod pipeline;
mod scoring;

use pedalier_core::{Feedback, Outcome, Report, Resolver, Submission};
use proptest::test_runner::{Config, RngSeed};

#[derive(serde::Serialize, serde::Deserialize)]
struct Everything;

#[typetag::serde]
impl Resolver for Everything {
    fn resolve<'r>(&self, report: &'r Report) -> Vec<&'r Feedback> {
        report.ranked()
    }
}

fn submission() -> Submission {
    Submission::from_code("x = 1\n")
}

fn shown(report: Report) -> Vec<String> {
    Outcome::new(report, &Everything).messages.iter().map(|message| message.label.to_string()).collect()
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
