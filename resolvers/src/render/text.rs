//! Text for a terminal.

use pedalier_core::Outcome;

use super::RenderOptions;

pub(super) fn render(outcome: &Outcome, _options: &RenderOptions) -> String {
    let message = outcome.message();
    let id = outcome.report.submission().id();
    format!(
        "{id}: {:?} line {:?}: {}\n{}\n\n",
        outcome.score(),
        message.line(),
        message.heading(),
        outcome.text_of(message)
    )
}
