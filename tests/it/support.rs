//! A scratch folder to run the binary in.

use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use zip::write::SimpleFileOptions;

pub const PEDALIER: &str = env!("CARGO_BIN_EXE_pedalier");

/// Needs no interpreter: a program that prints is right, and one that loops earns half.
pub const GRADER: &str = r#"
title = "Say hello"
main = "hello.py"

[[tool]]
type = "pattern"
pattern = "print(___)"
when = "missing"
label = "silent"
mistake = "Nothing is printed."
points = 1

[[tool]]
type = "pattern"
pattern = "while ___:\n    pass"
label = "loops"
when = "found"
mistake = "No loop is needed."
misconception = "Not every program repeats."
points = 1
"#;

pub const RIGHT: &str = "print('hello')\n";
pub const HALF: &str = "while input():\n    print('hello')\n";

pub struct Desk(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    /// A folder that holds `grader.toml`.
    pub fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("grader.toml", GRADER);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Desk {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(PEDALIER);
        command.args(words.split(' ')).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, words: &str) -> Run {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The records that a command prints with `--format json`.
    pub fn json(&self, words: &str) -> Vec<Value> {
        let run = self.run(&format!("{words} --format json"));
        assert!(!run.stdout.is_empty(), "{}", run.stderr);
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each submission's name and score under `grader.toml`.
    pub fn scores(&self, path: &str) -> Vec<String> {
        let records = self.json(&format!("grade grader.toml {path}"));
        records.iter().map(|record| format!("{} {}", text(&record["submission"]), record["score"])).collect()
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
pub fn assert_says(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece:?} in:\n{text}");
    }
}
