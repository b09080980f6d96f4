//! The closing summary.

use pedalier_core::words;
use pedalier_resolvers::Record;

use crate::cli::tell;

/// How many ungraded submissions the summary names.
const NAMED: usize = 20;

#[derive(Default)]
pub(in crate::cli) struct Tally {
    /// Code that was only checked is never called correct.
    only_checked: bool,
    correct: usize,
    incorrect: usize,
    ungraded: usize,
    total_score: f64,
    reasons: Vec<String>,
}

impl Tally {
    pub fn new(only_checked: bool) -> Tally {
        Tally { only_checked, ..Tally::default() }
    }

    pub fn why_ungraded(record: &Record<'_>) -> String {
        format!("{}: {}", record.submission, record.shown.message)
    }

    /// Counts a score, or the reason that there is none.
    pub fn add(&mut self, grade: Result<f64, String>) {
        match grade {
            Ok(score) => {
                self.total_score += score;
                *(if score >= 1.0 { &mut self.correct } else { &mut self.incorrect }) += 1;
            }
            Err(reason) => {
                self.ungraded += 1;
                self.reasons.extend((self.ungraded <= NAMED).then_some(reason));
            }
        }
    }

    pub fn all_graded(&self) -> bool {
        self.ungraded == 0
    }

    pub fn summarise(&self) {
        self.reasons.iter().for_each(|reason| tell(format_args!("ungraded: {reason}")));
        let Tally { correct, incorrect, ungraded, .. } = *self;
        let graded = correct + incorrect;
        if graded + ungraded < 2 {
            return;
        }
        let all = words::count(graded + ungraded, "submission");
        if self.only_checked {
            return tell(format_args!(
                "{all}: {correct} with no error found, {incorrect} with errors, {ungraded} not checked"
            ));
        }
        // Rounded down, as in the report, so that 100% means everyone.
        let percent = (100.0 * self.total_score / graded as f64 + 1e-6).floor();
        let mean = if graded > 0 { format!("; mean score {percent}%") } else { String::new() };
        tell(format_args!("{all}: {correct} correct, {incorrect} incorrect, {ungraded} ungraded{mean}"));
    }
}
