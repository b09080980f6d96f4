//! Files, folders, archives and notebooks.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Desk, HALF, RIGHT, assert_says, text, zip};

#[test]
fn a_folder_is_one_submission_per_file_without_the_clutter() {
    let desk = Desk::new();
    desk.write("class/Zoé B.PY", format!("\u{feff}{}", HALF.replace('\n', "\r\n")))
        .write("class/ada.py", RIGHT);
    desk.write("class/.DS_Store", "x").write("class/__MACOSX/._ada.py", "x").write("class/README.md", "x");
    assert_eq!(desk.scores("class"), ["class/Zoé B.PY 0.5", "class/ada.py 1.0"]);
}

#[test]
fn standard_input_is_a_submission() {
    let desk = Desk::new();
    let mut child =
        desk.command("check - --format json").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"print(nmae)\n").unwrap();
    assert_says(
        &String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(),
        &["initialization_problem"],
    );
}

#[test]
fn every_student_with_a_folder_gets_a_row() {
    let desk = Desk::new();
    desk.write("class/all/a/deep/er/Hello (1).PY", RIGHT).write("class/all/a/deep/er/scratch.py", "x = 1");
    desk.write("class/all/b/essay.pdf", b"%PDF-1.4\xff");
    desk.write("class/all/c/hello.py", RIGHT).write("class/all/c/hello (1).py", HALF);
    desk.write("class/all/d/hello.py", HALF).write("class/all/d/hello (1).py", HALF);
    desk.write("class/all/e/mine.py", "import tools\nprint(tools.X)").write("class/all/e/tools.py", "X = 1");
    desk.write("class/all/f/work.zip", zip(&[("work/hello.py", RIGHT.as_bytes())]));
    std::fs::create_dir(desk.path("class/all/g")).unwrap();

    let records = desk.json("grade grader.toml class");
    let scores: Vec<_> = records.iter().map(|record| record["score"].as_f64()).collect();
    assert_eq!(scores, [Some(1.0), Some(0.0), None, Some(0.5), Some(1.0), Some(1.0), Some(0.0)]);
    assert_says(text(&records[1]["message"]), &["essay.pdf"]);
    assert_says(text(&records[2]["message"]), &["`hello (1).py` or `hello.py`"]);
    assert_eq!(desk.run("grade grader.toml class").status, 2);
}

#[test]
fn a_folder_is_one_project_only_when_its_files_import_each_other() {
    let desk = Desk::new();
    desk.write("work/hello.py", "from words import HELLO\nprint(HELLO)")
        .write("work/words.py", "HELLO = 'hi'");
    assert_eq!(desk.scores("work"), ["work 1.0"]);
    desk.write("work/hello (2).py", HALF);
    assert_eq!(desk.scores("work").len(), 3);
    desk.write("mine/hello.py", RIGHT).write("mine/notes.py", "x = 1");
    assert_eq!(desk.scores("mine --one"), ["mine 1.0"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_never_followed() {
    use std::os::unix::fs::symlink;

    let desk = Desk::new();
    desk.write("private/hello.py", "print('the solution')")
        .write("class/a/notes.txt", "")
        .write("class/b/notes.txt", "");
    symlink(desk.path("private/hello.py"), desk.path("class/a/hello.py")).unwrap();
    symlink(desk.path("private"), desk.path("class/b/inner")).unwrap();
    symlink(desk.path("private/hello.py"), desk.path("class/c.py")).unwrap();
    symlink(desk.path("private"), desk.path("class/d")).unwrap();
    assert_eq!(desk.scores("class"), ["class/a null", "class/b 0.0", "class/c.py null", "class/d null"]);
    assert!(!desk.run("grade grader.toml class --format json").stdout.contains("the solution"));
}

#[test]
fn an_archive_stays_inside_itself_and_within_the_limit() {
    let desk = Desk::new();
    let bomb = vec![b' '; pedalier::input::MAX_SUBMISSION_BYTES as usize + 1];
    desk.write(
        "in/all.zip",
        zip(&[("../escape.py", RIGHT.as_bytes()), ("bomb.py", &bomb), ("torn.zip", b"PK")]),
    );
    assert_eq!(
        desk.scores("in/all.zip"),
        ["in/all.zip/bomb.py null", "in/all.zip/escape.py 1.0", "in/all.zip/torn.zip null"]
    );
    assert!(!desk.path("escape.py").exists());
    assert_says(
        &desk.run("grade grader.toml in/all.zip").stderr,
        &["larger than 64 MB", "not a readable zip"],
    );
}

#[test]
fn a_wrong_path_is_an_error_before_any_grading() {
    let desk = Desk::new();
    desk.write("a.py", RIGHT);
    let run = desk.run("grade grader.toml a.py nowhere");
    assert_eq!((run.status, &*run.stdout), (2, ""));
    assert_says(&run.stderr, &["nowhere"]);
}

fn notebook(cells: &[(&str, &str)]) -> String {
    let cell = |(kind, source): &(&str, &str)| json!({ "cell_type": kind, "source": source.split_inclusive('\n').collect::<Vec<_>>() });
    json!({ "cells": cells.iter().map(cell).collect::<Vec<_>>(), "nbformat": 4 }).to_string()
}

#[test]
fn a_notebooks_magics_are_passed_over_and_its_lines_named_by_cell() {
    let desk = Desk::new();
    let cells = [
        ("markdown", "# Not code"),
        ("code", "%matplotlib inline\n!pip install \\\n  things\nlen?\nfiles = !ls\n%time size = len(files)"),
        ("code", "%%bash\necho it's not Python"),
        ("code", "if size:\n    %who\nrest = (size\n% 2)\nnote = '''\n!kept\n'''"),
        ("code", "  print(rest, note)\n  print(missing)"),
    ];
    desk.write("work.ipynb", notebook(&cells)).write("renamed.py", notebook(&cells));
    for record in desk.json("check work.ipynb renamed.py") {
        assert_eq!((&record["label"], &record["cell"]), (&json!("initialization_problem"), &json!([5, 2])));
        assert_says(text(&record["code"]), &["\n% 2)", "\n!kept"]);
    }
}

#[test]
fn a_damaged_notebook_is_ungraded_and_stops_no_one_else() {
    let desk = Desk::new();
    desk.write("class/a.ipynb", "{\"cells\": [").write("class/b.py", RIGHT);
    assert_eq!(desk.scores("class"), ["class/a.ipynb null", "class/b.py 1.0"]);
}

#[test]
fn shards_cover_the_batch_once_and_threads_change_no_byte() {
    let desk = Desk::new();
    for number in 0..3000 {
        desk.write(&format!("class/{number}.py"), if number % 3 == 0 { HALF } else { RIGHT });
    }
    let printed =
        |options: &str| desk.run(&format!("grade grader.toml class --format json {options}")).stdout;
    let whole = printed("--jobs 1");
    assert_eq!(printed("--jobs 4"), whole);
    let shards = ["1/3", "2/3", "3/3"].map(|shard| printed(&format!("--shard {shard}"))).concat();
    let sorted = |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!((sorted(&shards), shards.len()), (sorted(&whole), whole.len()));
    assert_eq!(desk.run("check class --shard 0/3").status, 2);
}
