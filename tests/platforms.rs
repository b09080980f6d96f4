//! Grading for Gradescope and VPL through the program, as those platforms run it.
#![cfg(all(feature = "cli", target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

const PEDALIER: &str = env!("CARGO_BIN_EXE_pedalier");

const GRADER: &str = r#"
files = ["../data/rate.txt"]
attempts = { hints_from = [2] }
reword = { specification = { hint = "Multiply." } }

[[tool]]
type = "unit_test"
cases = [{ call = "pay(0)", expect = "0" }, { call = "pay(2)", expect = "14" }]

[[tool]]
type = "ast_errors"
solutions = ["it's right"]
"#;

const RIGHT: &str = "def pay(hours):\n    return hours * int(open('rate.txt').read())\n";
const HALF_RIGHT: &str = "def pay(hours):\n    return hours\n";

fn write(root: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn course() -> tempfile::TempDir {
    let course = tempfile::tempdir().unwrap();
    let files = [
        ("pay/grader.toml", GRADER),
        ("pay/it's right/a.py", RIGHT),
        ("pay/marks.csv", "private"),
        ("data/rate.txt", "7"),
    ];
    write(course.path(), &files);
    course
}

fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[test]
fn a_gradescope_package_grades_in_gradescopes_layout() {
    let (course, autograder) = (course(), tempfile::tempdir().unwrap());
    let root = autograder.path();
    succeeds(Command::new(PEDALIER).args(["package", "gradescope", "pay"]).current_dir(&course));
    let mut zip =
        zip::ZipArchive::new(fs::File::open(course.path().join("autograder.zip")).unwrap()).unwrap();
    assert!(zip.file_names().all(|name| !name.contains("marks.csv")));
    zip.extract(root.join("source")).unwrap();
    drop(course);
    fs::rename(root.join("source/run_autograder"), root.join("run_autograder")).unwrap();
    succeeds(Command::new("bash").arg(root.join("source/setup.sh")));

    let run = |code: &str, earlier: Value| {
        let metadata = json!({ "assignment": { "total_points": "20.0" }, "previous_submissions": earlier });
        write(root, &[("submission/answer.py", code), ("submission_metadata.json", &metadata.to_string())]);
        let status = Command::new(root.join("run_autograder")).current_dir(root).output().unwrap().status;
        let results: Value =
            serde_json::from_slice(&fs::read(root.join("results/results.json")).unwrap()).unwrap();
        (
            status.success(),
            results["score"].as_f64(),
            results["output"].as_str().unwrap().contains("Multiply."),
        )
    };
    assert_eq!(run(RIGHT, json!([])), (true, Some(20.0), false));
    assert_eq!(run(HALF_RIGHT, json!([{ "autograder_error": true }])), (true, Some(10.0), false));
    assert_eq!(run(HALF_RIGHT, json!([{ "autograder_error": false }])), (true, Some(10.0), true));
    write(root, &[("submission/other.py", HALF_RIGHT)]);
    assert_eq!(run(RIGHT, json!([])), (false, None, false), "which file to grade is unclear");

    if cfg!(not(target_feature = "crt-static")) {
        let mut list = Command::new("bin/loader");
        let libraries = succeeds(
            list.args(["--library-path", "lib", "--list", "bin/pedalier"]).current_dir(root.join("source")),
        );
        assert!(libraries.contains("=> lib/libc.so") && !libraries.contains("=> /"), "{libraries}");
    }
}

#[test]
fn a_path_that_would_not_exist_on_gradescope_is_refused() {
    let course = course();
    write(course.path(), &[("fixed.toml", &format!("files = [{:?}]", course.path().join("data")))]);
    let output = Command::new(PEDALIER)
        .args(["package", "gradescope", "fixed.toml"])
        .current_dir(&course)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("relative to the grader"));
    assert!(!course.path().join("autograder.zip").exists());
}

#[test]
fn vpl_takes_its_scale_from_the_environment() {
    let course = course();
    write(course.path(), &[("answer.py", HALF_RIGHT)]);
    let mut command = Command::new(PEDALIER);
    command.args(["grade", "pay", "answer.py", "--format", "vpl"]).current_dir(&course);
    command.envs([("VPL_GRADEMIN", "1.00000"), ("VPL_GRADEMAX", "6.00000")]);
    assert!(succeeds(&mut command).ends_with("\nGrade :=>> 3.5\n"));
    assert!(succeeds(command.args(["--max-points", "3"])).ends_with("\nGrade :=>> 2\n"));
}
