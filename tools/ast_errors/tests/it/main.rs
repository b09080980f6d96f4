//! The tool and its layers, through the public API.

mod findings;
mod harmless;
mod primary;
mod properties;
mod solutions;
mod tags;
mod tool;

use pedalier_ast_errors::{Diff, Shape};

/// Compares two programs, and reads something from the comparison.
fn compare<T>(student: &str, solution: &str, read: impl FnOnce(&Diff<'_>) -> T) -> T {
    let shape = |code| Shape::parse(code).unwrap_or_else(|error| panic!("{error}\n{code}"));
    read(&Diff::new(&shape(student), &shape(solution)))
}

/// `code` with the first `old` replaced.
fn edit(code: &str, old: &str, new: &str) -> String {
    assert!(code.contains(old), "`{old}` is not in\n{code}");
    code.replacen(old, new, 1)
}
