//! Grading for Gradescope, VPL and PrairieLearn through the program, as those platforms run it.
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

fn package(course: &Path, words: &str) -> Command {
    let mut command = Command::new(PEDALIER);
    command.args(["package", "gradescope"]).args(words.split(' ')).current_dir(course);
    command
}

#[test]
fn a_gradescope_package_grades_in_gradescopes_layout() {
    let (course, autograder) = (course(), tempfile::tempdir().unwrap());
    let root = autograder.path();
    succeeds(&mut package(course.path(), "pay --max-points 20"));
    let mut zip =
        zip::ZipArchive::new(fs::File::open(course.path().join("autograder.zip")).unwrap()).unwrap();
    assert!(zip.file_names().all(|name| !name.contains("marks.csv")));
    zip.extract(root.join("source")).unwrap();
    drop(course);
    fs::rename(root.join("source/run_autograder"), root.join("run_autograder")).unwrap();
    succeeds(Command::new("bash").arg(root.join("source/setup.sh")));

    let run = |code: &str, earlier: Value| {
        // Five of these points are graded by hand.
        let metadata = json!({ "assignment": { "total_points": "25.0" }, "previous_submissions": earlier });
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
    let results = fs::read_to_string(root.join("results/results.json")).unwrap();
    assert!(results.contains("Your answer could be `answer.py` or `other.py`"), "{results}");

    if cfg!(not(target_feature = "crt-static")) {
        let mut list = Command::new("bin/loader");
        let libraries = succeeds(
            list.args(["--library-path", "lib", "--list", "bin/pedalier"]).current_dir(root.join("source")),
        );
        assert!(libraries.contains("=> lib/libc.so") && !libraries.contains("=> /"), "{libraries}");
    }
}

#[test]
fn a_package_that_could_grade_wrongly_is_refused() {
    let course = course();
    let fixed = format!("files = [{:?}]", course.path().join("data"));
    write(course.path(), &[("fixed.toml", &fixed), ("own.toml", "python = 'venv/bin/python'")]);
    let cases = [
        ("fixed.toml --max-points 5", "relative to the grader"),
        ("own.toml --max-points 5", "--python python3"),
        ("pay", "--max-points"),
    ];
    for (words, fix) in cases {
        let output = package(course.path(), words).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(fix), "{output:?}");
        assert!(!course.path().join("autograder.zip").exists());
    }
}

/// Runs the script under a heading of the manual, in `folder`, which also stands for `/grade`.
fn follow_the_manual(heading: &str, folder: &Path, and_then: &str) -> String {
    let section = include_str!("../docs/formats.md").split_once(heading).unwrap().1;
    let script = section.split("```").nth(1).unwrap().split_once('\n').unwrap().1.replace("/grade/", "./");
    let programs = Path::new(PEDALIER).parent().unwrap().display();
    let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
    succeeds(Command::new("bash").args(["-c", &(script + and_then)]).env("PATH", path).current_dir(folder))
}

#[test]
fn the_script_for_vpl_grades_all_of_a_students_files() {
    let course = course();
    let environment = "export VPL_GRADEMIN=0 VPL_GRADEMAX=20 VPL_SUBFILES='wages.py -my pay.py'
        export VPL_SUBFILE0=wages.py VPL_SUBFILE1='-my pay.py'\n";
    let files =
        [("vpl_environment.sh", environment), ("wages.py", RIGHT), ("-my pay.py", "from wages import pay")];
    write(&course.path().join("pay"), &files);
    let output = follow_the_manual("## Moodle VPL", &course.path().join("pay"), "./vpl_execution");
    assert!(output.ends_with("\nGrade :=>> 20\n"), "{output}");
}

#[test]
fn the_script_for_prairielearn_succeeds_even_without_a_grade() {
    let results = |files: &[(&str, &str)]| {
        let course = course();
        fs::rename(course.path().join("pay"), course.path().join("tests")).unwrap();
        write(course.path(), &[("student/answer.py", HALF_RIGHT)]);
        write(course.path(), files);
        follow_the_manual("## PrairieLearn", course.path(), "");
        let results = fs::read(course.path().join("results/results.json")).unwrap();
        let results: Value = serde_json::from_slice(&results).unwrap();
        (results["gradable"].as_bool(), results["score"].as_f64())
    };
    assert_eq!(results(&[]), (Some(true), Some(0.5)));
    assert_eq!(results(&[("student/other.py", RIGHT)]), (Some(false), None));
    assert_eq!(results(&[("tests/grader.toml", "titel = 'Pay'")]), (Some(false), None));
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
