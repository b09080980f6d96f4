use pedalier_core::{
    Attempts, Category, Feedback, GraderError, Outcome, Part, PipelineBuilder, Priority, Report, Stage,
    Table, Tool, ToolResult, Verdict, Wording, message,
};
use serde::{Deserialize, Serialize};

use crate::{Everything, shown, submission};

#[derive(Serialize, Deserialize)]
struct CountLines;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct LineCount(usize);

#[typetag::serde]
impl ToolResult for LineCount {}

#[typetag::serde]
impl Tool for CountLines {
    fn name(&self) -> &'static str {
        "count_lines"
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        let count = report.submission().code().map_or(0, |code| code.lines().count());
        report.set_result(self.name(), LineCount(count));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct TooShort;

#[typetag::serde]
impl Tool for TooShort {
    fn name(&self) -> &'static str {
        "too_short"
    }

    fn needs(&self) -> &'static [&'static str] {
        &["count_lines"]
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        if let Some(&LineCount(count @ 0..3)) = report.result() {
            let table = Table { header: vec!["lines".into()], rows: vec![vec![count.to_string()]] };
            let mistake = message!("Only {count}, up to {line}.", count = count, line = Part::Line(1));
            report.add(
                Feedback::new("short").at(1).mistake(mistake).hint("Write more.").hint(Part::from(table)),
            );
        }
        Ok(())
    }
}

fn tools() -> PipelineBuilder {
    let mut tools = PipelineBuilder::default();
    tools.add_tool(Box::new(CountLines));
    tools.add_tool(Box::new(TooShort));
    tools
}

fn adjusted(change: impl FnOnce(&mut pedalier_core::Adjustments)) -> Report {
    let mut tools = tools();
    tools.add_check(Stage::Static, |report| {
        report.add(Feedback::new("aside").category(Category::Style).muted());
        Ok(())
    });
    change(&mut tools.adjustments);
    tools.build().unwrap().run(submission())
}

#[test]
fn a_tool_reads_an_earlier_tools_result() {
    let report = tools().build().unwrap().run(submission());
    assert_eq!(report.feedback()[0].tool, "too_short");
    assert_eq!(report.feedback()[0].mistakes.to_string(), "Only 1, up to line 1.");
}

#[test]
fn a_report_can_be_driven_by_hand() {
    let mut report = Report::new(submission());
    report.apply(CountLines).unwrap();
    report.apply(TooShort).unwrap();
    assert!(report.has("short"));
}

#[test]
fn an_unmet_need_is_refused_with_the_fix() {
    let mut tools = PipelineBuilder::default();
    tools.add_tool(Box::new(TooShort));
    let error = tools.build().unwrap_err().to_string();
    assert!(
        error.starts_with("tool 1 (TooShort)") && error.ends_with("add `count_lines` above it"),
        "{error}"
    );
}

#[test]
fn a_report_round_trips_through_json_with_its_results() {
    let report = tools().build().unwrap().run(submission());
    let read: Report = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
    assert_eq!((read.feedback(), read.submission()), (report.feedback(), report.submission()));
    assert_eq!(read.result(), Some(&LineCount(1)));
}

#[test]
fn a_panic_or_an_error_leaves_the_result_ungraded_and_later_tools_running() {
    type Check = fn(&mut Report) -> Result<(), GraderError>;
    let faults: [Check; 2] = [|_| panic!("oops"), |_| Err(GraderError::new("oops"))];
    for fault in faults {
        let mut tools = PipelineBuilder::default();
        tools.adjustments.suppress.push("system".into());
        tools.add_check(Stage::Static, fault);
        tools.add_tool(Box::new(CountLines));
        let report = tools.build().unwrap().run(submission());
        assert_eq!(Verdict::of(&report), None);
        assert!(report.ungraded().unwrap().mistakes.to_string().contains("oops"));
        assert_eq!(report.result(), Some(&LineCount(1)));
    }
}

#[test]
fn suppressed_feedback_is_not_scored_but_muted_feedback_is() {
    for selector in ["short", "instructor"] {
        assert_eq!(shown(adjusted(|changes| changes.suppress.push(selector.into()))), ["no_problems"]);
        assert_eq!(shown(adjusted(|changes| changes.mute.push(selector.into()))), ["incorrect"]);
    }
}

#[test]
fn promoting_a_label_shows_it_at_its_new_rank() {
    let report =
        adjusted(|changes| changes.promote.extend([("aside".into(), Priority::As(Category::Syntax))]));
    assert_eq!(shown(report), ["aside", "short"]);
}

#[test]
fn new_words_can_use_the_old_fields() {
    let wording = Wording { mistake: Some("`{count}` is too few.".into()), ..Wording::default() };
    let report = adjusted(|changes| changes.reword.extend([("short".into(), wording)]));
    assert_eq!(report.feedback()[0].mistakes.to_string(), "`1` is too few.");
    assert_eq!(report.feedback()[0].hints.items().len(), 2);
}

#[test]
fn hints_and_advice_come_with_later_attempts() {
    let mut tools = tools();
    tools.adjustments.attempts =
        Attempts { hints_from: vec![2, 4], stuck_from: Some(6), stuck_message: None };
    let pipeline = tools.build().unwrap();
    let help = |submission| {
        let outcome = Outcome::new(pipeline.run(submission), &Everything);
        (outcome.message().hints.items().len(), !outcome.message().metacognitives.is_empty())
    };
    let at = |attempt| help(submission().with_attempt(attempt));
    assert_eq!([1, 2, 3, 4, 6].map(at), [(0, false), (1, false), (1, false), (2, false), (2, true)]);
    assert_eq!(help(submission()), (2, false));
}
