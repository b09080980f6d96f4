//! Writes test results and their feedback into a report, keeping hidden cases hidden.

use pedalier_core::{Category, Component, Feedback, Priority, Report, TestResult};

use super::{Runs, TestCase};
use crate::explain::{self, Failure, Subject};
use crate::{Ending, Run};

/// What a test is called and worth.
pub(crate) struct Entry<'a> {
    pub name: String,
    pub points: f64,
    pub hidden: bool,
    pub hint: Option<&'a str>,
}

/// Records cases, with one piece of feedback for all that fail in the same way.
#[derive(Default)]
pub(crate) struct Recorder {
    said: Vec<(String, Option<u32>, Option<String>)>,
}

impl Recorder {
    /// Records a case that ran. It passed unless there is a `failure`.
    pub fn record(&mut self, report: &mut Report, entry: Entry<'_>, run: &Run, failure: Option<Feedback>) {
        let Some(failure) = failure else { return add_test(report, entry, true, Component::default()) };
        let detail = Component::List([failure.mistakes.items(), failure.constraints.items()].concat());
        let mut feedback = if entry.hidden { hidden_failure(run) } else { failure };
        let is_unloaded = run.is_unreached || matches!(run.ending, Ending::Refused { .. });
        let is_repeat = is_unloaded && is_explained(&feedback, run, report);
        let way = (feedback.label.to_string(), feedback.line(), entry.hint.map(str::to_owned));
        if let Some(hint) = entry.hint {
            feedback.hints = Component::List([&[hint.to_owned().into()], feedback.hints.items()].concat());
        }
        if !is_repeat && !self.said.contains(&way) {
            self.said.push(way);
            report.add(feedback);
        }
        add_test(report, entry, false, detail);
    }
}

/// Whether the report already says what `feedback` does about a program that did not load.
fn is_explained(feedback: &Feedback, load: &Run, report: &Report) -> bool {
    let is_refused = matches!(load.ending, Ending::Refused { .. });
    report.feedback().iter().any(|known| {
        let same_line = known.is_failure() && known.line() == feedback.line();
        (same_line && (is_refused || known.label == feedback.label))
            || (is_refused && (known.category == Category::Syntax || report.ungraded().is_some()))
    })
}

/// Says nothing that the program could have chosen after seeing the case: no text, class or line.
fn hidden_failure(run: &Run) -> Feedback {
    let mistake = match &run.ending {
        Ending::Finished | Ending::Exited => "Your program gives a wrong answer in a hidden test.",
        _ if run.ran_out_of_time() => "Your program does not finish in time in a hidden test.",
        _ => "Your program stops with an error in a hidden test.",
    };
    explain::HIDDEN_TEST_FAILED.failure().priority(Priority::Low).mistake(mistake).hint(
        "Read the task again and try unusual inputs of your own: empty, zero, negative, repeated or very large.",
    )
}

fn add_test(report: &mut Report, entry: Entry<'_>, passed: bool, detail: Component) {
    let Entry { mut name, points, hidden, .. } = entry;
    if hidden {
        name = format!("Hidden test {}", report.tests().iter().filter(|test| test.hidden).count() + 1);
    }
    report.add_test(TestResult { name, passed, points, hidden, detail, section: None });
}

fn entry(case: &TestCase) -> Entry<'_> {
    let name = case.name.clone().unwrap_or_else(|| case.subject().name());
    Entry { name, points: case.points, hidden: case.hidden, hint: case.hint.as_deref() }
}

/// Records every case of a suite.
pub(super) fn suite(report: &mut Report, cases: &[TestCase], Runs { failed_load, runs }: Runs) {
    let is_refused = failed_load.as_ref().is_some_and(|load| matches!(load.ending, Ending::Refused { .. }));
    if let Some(load) = &failed_load {
        let feedback = explain::ending(load, Subject::IMPORT, report);
        if !is_explained(&feedback, load, report) {
            report.add(feedback);
        }
    }
    let mut recorder = Recorder::default();
    for (case, run) in cases.iter().zip(&runs) {
        let failure = (!case.passes(run)).then(|| case.failure(run, report));
        recorder.record(report, entry(case), run, failure);
    }
    let reason = match failed_load {
        Some(_) if is_refused => "This test was not run, because Python could not read your program.",
        Some(_) => "This test was not run, because your file stopped while it was being loaded.",
        None => "This test was not run, because earlier tests used up the time.",
    };
    cases[runs.len()..].iter().for_each(|case| add_test(report, entry(case), false, reason.into()));
}
