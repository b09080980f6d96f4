//! CAIT through its public interface.

mod api;
mod naive;
mod rules;
mod scale;
mod tool;

use std::sync::Arc;

use pedalier_cait::Match;
use pedalier_core::{Report, Submission};
use pedalier_source::{Source, Tree};

fn tree(code: &str) -> Arc<Tree> {
    Arc::new(Tree::parse_fragment(code).unwrap_or_else(|error| panic!("{code:?}: {error}")))
}

fn report(code: &str) -> Report {
    let mut report = Report::new(Submission::from_code(code));
    report.apply(Source::default()).unwrap();
    report
}

/// Each match as what its placeholders stood for, with `+` for a match that has none.
fn summary(matches: &[Match]) -> String {
    let one = |found: &Match| {
        let parts: Vec<_> = found.placeholders().map(|(name, _)| &found[name]).collect();
        if parts.is_empty() { "+".to_owned() } else { parts.join(",") }
    };
    matches.iter().map(one).collect::<Vec<_>>().join(" | ")
}
