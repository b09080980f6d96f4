//! What a student is told about a repair.

use pedalier_ast_errors::{AstErrorsReport, FaultClass, Finding};
use pedalier_core::{Category, Component, Label, Part, Report, message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Edit, Patch};

const VERIFIED_FIX: Label = Label {
    name: "verified_fix",
    title: "A fix that passes",
    category: Category::Instructions,
    about: "A change was found that makes the program pass. Students never see this: its title names the \
        fix, so that the class report can group those who need the same one.",
    wrong: "",
    repaired: "",
};

/// Every kind of feedback that this tool gives.
pub fn labels() -> Vec<Label> {
    vec![VERIFIED_FIX]
}

/// How far the hints about a repair go. Each level adds a hint to those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HintLevel {
    /// No hints. Instructors still get the patch and the class report.
    None,
    /// Which line to look at.
    Line,
    /// What kind of mistake is there.
    #[default]
    Kind,
    /// The change itself, which may show a few lines of a solution. A rewrite is never shown.
    Change,
}

/// Adds the hints to each failed test, and records the fix for the class report.
pub(crate) fn give(report: &mut Report, patch: &Patch, finding: Option<&Finding>, level: HintLevel) {
    let lines = patch.lines();
    let mut fix =
        VERIFIED_FIX.feedback().title(patch.title.clone()).muted().mistake(Part::from(&patch.title));
    fix.location = lines.first().map(|line| (*line).into());
    report.add(fix);
    report.withdraw_diff_hints();

    let mut hints = vec![(HintLevel::Line, place(patch, &lines))];
    if !patch.is_rewrite() {
        // That a repair takes another approach does not show that the student's cannot work.
        let finding =
            finding.filter(|finding| finding.class() != FaultClass::ProgramDecompositionStrategyError);
        hints.extend(finding.map(|finding| (HintLevel::Kind, kind(finding))));
        hints.push((HintLevel::Change, change(patch, report.submission().code().unwrap_or_default())));
    }
    hints.retain(|(needed, _)| *needed <= level);
    let line = lines.first().filter(|_| !hints.is_empty() && !patch.is_rewrite());
    for failure in report.test_failures_mut() {
        hints.iter().for_each(|(_, hint)| failure.hints.push(hint.clone()));
        if failure.location.is_none() {
            failure.location = line.map(|line| (*line).into());
        }
    }
}

fn place(patch: &Patch, lines: &[u32]) -> Component {
    let line = |index: usize| Part::Line(lines.get(index).copied().unwrap_or(1));
    let only_adds = patch.edits.iter().all(|edit| edit.old.is_none());
    match lines.len() {
        _ if patch.is_rewrite() => {
            "No small change was found that makes your program pass. Work through one \
            example by hand, and write down the steps that you take."
                .into()
        }
        1 if only_adds => {
            message!("Your program passes the tests once something is added after {line}.", line = line(0))
        }
        1 => message!("Your program passes the tests after a change to {line}.", line = line(0)),
        2 => message!(
            "Your program passes the tests after changes at {first} and {second}.",
            first = line(0),
            second = line(1)
        ),
        _ => message!("Your program needs changes in a few places. Start at {line}.", line = line(0)),
    }
}

fn kind(finding: &Finding) -> Component {
    message!("{mistake} {hint}", mistake = finding.mistake.clone(), hint = finding.hint.clone())
}

/// The lines that differ, as in a patch, but without any around them.
fn change(patch: &Patch, original: &str) -> Component {
    if let [Edit { line, old: Some(old), new: Some(new), .. }] = &patch.edits[..]
        && old != new
    {
        return message!("Change {line} to:{code}", line = Part::Line(*line), code = Part::block(new));
    }
    let (before, after) = (format!("{}\n", original.trim_end()), format!("{}\n", patch.repaired.trim_end()));
    let diff = similar::TextDiff::from_lines(&before, &after);
    let changes = diff.grouped_ops(1).into_iter().flatten().flat_map(|op| diff.iter_changes(&op));
    let lines: String = changes.map(|change| format!("{} {}", change.tag(), change.value())).collect();
    message!("Take out the lines marked `-`, and put in those marked `+`:{lines}", lines = Part::block(lines))
}
