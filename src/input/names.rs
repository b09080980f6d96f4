//! What a file's name says about it.

use std::sync::LazyLock;

use regex::Regex;

/// Notepad and browsers add `.txt` or `.json` to a name without being asked.
const SCRIPT_ENDINGS: [&str; 3] = [".py", ".pyw", ".py.txt"];
const NOTEBOOK_ENDINGS: [&str; 3] = [".ipynb", ".ipynb.json", ".ipynb.txt"];

/// Any of these may hold the answer, so a student who sent one has not sent nothing.
const ARCHIVE_ENDINGS: [&str; 8] = [".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"];

/// What browsers and platforms add to the name of a second copy.
static COPY_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?: ?\([0-9]+\)|-[0-9]+| (?:- )?[Cc]opy(?: [0-9]+)?)+$").expect("a valid pattern")
});

/// What operating systems and editors leave among a student's files.
pub(super) fn is_clutter(name: &str) -> bool {
    const NAMES: [&str; 7] =
        ["__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"];
    // Moodle starts a folder's name with the student's, and one who has no first name may go by ".".
    let is_hidden = name.starts_with('.') && !name.contains("_assignsubmission_");
    is_hidden
        || name.starts_with("._")
        || name.starts_with("~$")
        || name.ends_with('~')
        || NAMES.iter().any(|clutter| name.eq_ignore_ascii_case(clutter))
}

pub(super) fn has_ending(name: &str, ending: &str) -> bool {
    name.len()
        .checked_sub(ending.len())
        .and_then(|start| name.get(start..))
        .is_some_and(|end| end.eq_ignore_ascii_case(ending))
}

/// Files that lie beside a class's submissions without being one.
pub(super) fn is_instructors(name: &str) -> bool {
    let is_readme =
        name.split(['.', '_', '-', ' ']).next().is_some_and(|word| word.eq_ignore_ascii_case("readme"));
    let is_data = [".toml", ".json", ".jsonl", ".csv", ".yml"].iter().any(|ending| has_ending(name, ending));
    (is_readme || is_data) && !is_python(name)
}

fn ending_of(name: &str, endings: &[&'static str]) -> Option<&'static str> {
    endings.iter().copied().find(|ending| has_ending(name, ending))
}

fn python_ending(name: &str) -> Option<&'static str> {
    ending_of(name, &SCRIPT_ENDINGS).or_else(|| ending_of(name, &NOTEBOOK_ENDINGS))
}

pub(super) fn is_python(name: &str) -> bool {
    python_ending(name).is_some()
}

pub(super) fn is_script(name: &str) -> bool {
    ending_of(name, &SCRIPT_ENDINGS).is_some()
}

pub(super) fn is_notebook(name: &str) -> bool {
    ending_of(name, &NOTEBOOK_ENDINGS).is_some()
}

pub(super) fn is_archive(name: &str) -> bool {
    ending_of(name, &ARCHIVE_ENDINGS).is_some()
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders of a path, with the closing `/`.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

fn stem(path: &str) -> &str {
    let mut name = base_name(path);
    while let Some(ending) = python_ending(name) {
        name = &name[..name.len() - ending.len()];
    }
    name
}

/// The name that a file or package is imported by.
pub(super) fn module_name(path: &str) -> &str {
    let name = stem(path);
    COPY_MARK.find(name).map_or(name, |mark| &name[..mark.start()])
}

/// Whether `path` is the file called `main`, or a copy of it.
pub(super) fn same_name(path: &str, main: &str) -> bool {
    let is_mark = |rest: &str| rest.is_empty() || COPY_MARK.find(rest).is_some_and(|mark| mark.start() == 0);
    is_python(path) && stem(path).to_lowercase().strip_prefix(&stem(main).to_lowercase()).is_some_and(is_mark)
}
