//! Gives the interpreter the last word on syntax.

use pedalier_core::{Category, Feedback, GraderError, Report, Submission};
use pedalier_source::SourceReport;

use crate::Sandbox;

/// Retracts Source's complaint about a file if the interpreter compiles it. Says whether the main
/// file is then worth running.
pub(crate) fn is_runnable(report: &mut Report) -> Result<bool, GraderError> {
    let has_tree = report.tree().is_some();
    let file_of = |feedback: &Feedback| feedback.location.as_ref().and_then(|place| place.file.clone());
    let is_complaint = |feedback: &Feedback| {
        let is_unread = feedback.category == Category::Syntax && (!has_tree || file_of(feedback).is_some());
        feedback.tool == "source" && (is_unread || feedback.label == "too_large")
    };
    let Some(index) = report.feedback().iter().position(is_complaint) else { return Ok(true) };
    let name = file_of(&report.feedback()[index]);
    let Some(file) = report.submission().file(name.as_deref()).cloned() else { return Ok(has_tree) };
    if Sandbox::new(report.context(), &Submission::new("").with_main(file)).refusal()?.is_some() {
        return Ok(has_tree);
    }
    report.feedback_mut().remove(index);
    report.note(
        "code_not_analysed",
        format!(
            "Python accepts {}, but pedalier's parser could not read it. The tests ran; rules that read \
             the code could not be checked there.",
            name.as_deref().unwrap_or("the program"),
        ),
    );
    Ok(true)
}
