//! TIFA through its public interface.

mod annotated;
mod grader;
mod library;
mod queries;
mod robustness;

use pedalier_core::{Feedback, PipelineBuilder, Report, Submission};
use pedalier_source::Source;
use pedalier_tifa::Tifa;

fn tools(tifa: Tifa) -> PipelineBuilder {
    let mut tools = PipelineBuilder::default();
    tools.add_standard(Box::new(Source::default()));
    tools.add_standard(Box::new(tifa));
    tools
}

fn run(tools: PipelineBuilder, submission: Submission) -> Report {
    let report = tools.build().unwrap().run(submission);
    assert_eq!(report.ungraded(), None, "{}", report.submission().code().unwrap());
    report
}

fn check(code: &str) -> Report {
    run(tools(Tifa::new()), Submission::from_code(code))
}

fn errors(report: &Report) -> Vec<(&str, u32)> {
    let errors = report.feedback().iter().filter(|feedback| feedback.is_failure());
    errors.map(|feedback| (&*feedback.label, feedback.line().unwrap())).collect()
}

fn words(feedback: &Feedback) -> String {
    format!("{}\n{}", feedback.mistakes, feedback.hints)
}
