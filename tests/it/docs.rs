//! The manual's grader files and generated pages, and the example exercises. The manual's Rust
//! is compiled as doctests.

use std::fs;
use std::path::{Path, PathBuf};

use pedalier::prelude::*;

use crate::support::Desk;

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn listing(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> Vec<(PathBuf, String)> {
    let pages = listing("docs").filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages
        .chain([project("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("\n```{language}\n")).skip(1).filter_map(|rest| rest.split("\n```").next()).collect()
}

#[test]
fn every_grader_file_in_the_manual_loads() {
    let desk = Desk::new();
    for (path, page) in pages() {
        for block in blocks(&page, "toml").into_iter().filter(|block| !block.starts_with("# Cargo.toml")) {
            let loaded = Grader::load(desk.write("g.toml", block).path("g.toml"));
            let built = loaded.and_then(|grader| {
                if block.starts_with("# needs files") { Ok(()) } else { grader.build().map(drop) }
            });
            built.unwrap_or_else(|error| panic!("{}: {error}\n{block}", path.display()));
        }
    }
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let doctests = fs::read_to_string(project("src/manual.rs")).unwrap();
    for (path, _) in pages().iter().filter(|(_, page)| page.contains("\n```rust")) {
        assert!(doctests.contains(path.file_name().unwrap().to_str().unwrap()), "{}", path.display());
    }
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
