//! The `repair` tool, through a pipeline.

mod hints;
mod honesty;
mod programs;
mod slips;

use pedalier_core::{Pipeline, PipelineBuilder, Submission, Tool};
use pedalier_repair::{Patch, Repair, RepairReport};
use pedalier_sandbox::UnitTest;
use pedalier_source::Source;

const TOTAL: &str = "def total(numbers):\n    result = 0\n    for number in numbers:\n        result += number\n    return result\n";

fn total_tests() -> UnitTest {
    cases(&[("total([1, 2, 4])", "7"), ("total([5])", "5"), ("total([9, -3])", "6"), ("total([])", "0")])
}

fn cases(cases: &[(&str, &str)]) -> UnitTest {
    cases.iter().fold(UnitTest::new(), |tests, (call, expected)| tests.case(*call, *expected))
}

fn pipeline(tools: Vec<Box<dyn Tool>>) -> Pipeline {
    let mut builder = PipelineBuilder::default();
    builder.add_tool(Box::new(Source::default()));
    tools.into_iter().for_each(|tool| builder.add_tool(tool));
    builder.build().unwrap()
}

fn grader(tests: impl Tool, repair: Repair) -> Pipeline {
    pipeline(vec![Box::new(tests), Box::new(repair)])
}

fn try_repair(grader: &Pipeline, code: &str) -> Option<Patch> {
    let report = grader.run(Submission::from_code(code));
    assert_eq!(report.ungraded(), None);
    report.patch().cloned()
}

fn repair(grader: &Pipeline, code: &str) -> Patch {
    try_repair(grader, code).unwrap_or_else(|| panic!("no repair for:\n{code}"))
}
