//! A grader for each feature, and a class to grade with it.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::programs;

/// Each feature's tools. Source and TIFA run in all of them.
pub fn features() -> Vec<(&'static str, Value)> {
    let tests = json!({ "type": "unit_test", "cases": [
        { "call": "mean_above0([1, 2, 6], 2)", "expect": "6" },
        { "call": "mean_above0([4, 8], 0)", "expect": "6" },
        { "call": "mean_above0([], 1)", "expect": "0" },
    ]});
    let patterns = [
        "for _x_ in ___:\n    return ___",
        "_t_ = 0\nfor ___ in ___:\n    _t_ = ___",
        "___.sort()",
        "__a__ == __a__",
    ];
    let rules = json!([{ "type": "prevent_call", "name": "eval" }, { "type": "prevent_import", "name": "statistics" }]);
    vec![
        ("check", json!([])),
        (
            "patterns",
            patterns
                .map(|pattern| json!({ "type": "pattern", "pattern": pattern, "mistake": "Found." }))
                .to_vec()
                .into(),
        ),
        ("toolkit", rules),
        ("mistakes", json!([{ "type": "mistakes" }])),
        ("ast_errors", json!([{ "type": "ast_errors", "solutions": ["solution.py"] }])),
        ("tests", json!([tests])),
        ("repair", json!([tests, { "type": "repair", "solutions": ["solution.py"] }])),
    ]
}

/// A folder with a grader, its solution, and a class of wrong answers.
pub fn exercise(tools: &Value, lines: usize, students: usize) -> TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let write =
        |name: &str, text: &str| fs::write(folder.path().join(name), text).expect("the folder is writable");
    write("grader.json", &json!({ "tool": tools }).to_string());
    write("solution.py", &programs::solution(lines));
    fs::create_dir(folder.path().join("class")).expect("the folder is writable");
    let code = programs::submission(lines);
    (0..students).for_each(|student| write(&format!("class/{student}.py"), &format!("{code}# {student}\n")));
    folder
}

pub fn grade_class(folder: &Path, jobs: usize) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pedalier"));
    command.args(["grade", "grader.json", "class", "--format", "json", "--jobs", &jobs.to_string()]);
    let status = command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()), "every submission is graded");
}
