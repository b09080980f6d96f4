//! The manual's links and generated pages, and the example exercises.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Desk;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn listing(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path())
}

pub fn pages() -> Vec<(PathBuf, String)> {
    let pages = listing("docs").filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages
        .chain([project("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    for (path, page) in pages() {
        let prose: String =
            page.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.contains("://") || path.with_file_name(target).exists() || target.is_empty(),
                "{}: {target}",
                path.display()
            );
        }
    }
}

#[test]
fn the_generated_pages_are_current() {
    for (command, page) in [("explain --markdown", "docs/labels.md"), ("schema", "docs/grader.schema.json")] {
        let is_current = Desk::new().run(command).stdout == fs::read_to_string(project(page)).unwrap();
        assert!(is_current, "run: cargo run -- {command} > {page}");
    }
}

#[test]
fn every_example_grader_file_passes_its_own_test() {
    let graders: Vec<_> =
        listing("examples").map(|folder| folder.join("grader.toml")).filter(|path| path.exists()).collect();
    assert!(graders.len() >= 3);
    for grader in &graders {
        let output = Desk::new().command("test").arg(grader).output().unwrap();
        assert!(output.status.success(), "{}: {output:?}", grader.display());
    }
}
