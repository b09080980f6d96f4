//! Reads one student's files, and picks the one to grade.

use std::io::{self, Cursor};
use std::path::Path;
use std::sync::LazyLock;

use pedalier_core::{File, words};
use regex::Regex;

use super::store::{Locator, Store, has_ending};
use super::{MAX_SUBMISSION_BYTES, MAX_SUBMISSION_FILES, notebook};

/// Notepad adds `.txt` to a name without being asked.
const PYTHON_ENDINGS: [&str; 4] = [".py", ".pyw", ".py.txt", ".ipynb"];

pub(super) struct Files {
    pub main: Option<File>,
    pub others: Vec<File>,
}

pub(super) fn is_python(name: &str) -> bool {
    PYTHON_ENDINGS.iter().any(|ending| has_ending(name, ending))
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name as a module, without what browsers and platforms add to a second copy.
fn module_name(path: &str) -> &str {
    static COPY_MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?: ?\([0-9]+\)|-[0-9]+| (?:- )?[Cc]opy(?: [0-9]+)?)+$").expect("a valid pattern")
    });
    let mut name = base_name(path);
    while let Some(ending) = PYTHON_ENDINGS.iter().find(|ending| has_ending(name, ending)) {
        name = &name[..name.len() - ending.len()];
    }
    COPY_MARK.find(name).map_or(name, |mark| &name[..mark.start()])
}

pub(super) fn same_name(path: &str, main: &str) -> bool {
    is_python(path) && module_name(path).to_lowercase() == module_name(main).to_lowercase()
}

/// Whether `code` seems to import the file or package at `path`. The code may not parse.
pub(super) fn imports(code: &str, path: &str) -> bool {
    let module = module_name(path);
    let statements = code
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("import ") || line.starts_with("from "));
    statements
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .any(|word| word == module)
}

/// A submission that is a single file, or a zip of several.
pub(super) fn lone_file(store: &Store, path: &str, main: Option<&str>) -> Result<Files, String> {
    let name = if path.is_empty() { "answer.py" } else { base_name(path) };
    let locator = Locator::Path(path.to_owned());
    if has_ending(name, ".zip") {
        return files(store, &[(name.to_owned(), locator)], main);
    }
    let bytes =
        store.read(&locator, &mut { MAX_SUBMISSION_BYTES }).map_err(|error| cannot_read(name, error))?;
    let file = decode(name, &bytes)?;
    let was_named = matches!(store, Store::File(_) | Store::Stdin);
    Ok(if was_named || is_python(name) {
        Files { main: Some(file), others: Vec::new() }
    } else {
        Files { main: None, others: vec![file] }
    })
}

/// A submission of any number of files.
pub(super) fn files(
    store: &Store,
    listed: &[(String, Locator)],
    main: Option<&str>,
) -> Result<Files, String> {
    let mut read = Vec::new();
    read_all(store, listed, &mut { MAX_SUBMISSION_BYTES }, true, &mut read)?;
    let Some(chosen) = choose(&read, main)? else { return Ok(Files { main: None, others: read }) };
    let main = read.remove(chosen);
    // The main file's folder is the top of the submission, however deep it was packed.
    let top = &main.name()[..main.name().len() - base_name(main.name()).len()];
    let mut others: Vec<File> = Vec::new();
    for file in &read {
        let Some(name) = file.name().strip_prefix(top) else { continue };
        let importable = format!("{}{}.py", &name[..name.len() - base_name(name).len()], module_name(name));
        let is_taken =
            || read.iter().chain([&main]).any(|other| other.name().strip_prefix(top) == Some(&importable));
        let renamed = is_python(name) && !has_ending(name, ".ipynb") && !is_taken();
        let name = if renamed { &importable } else { name };
        match others.iter().find(|other| other.name() == name) {
            Some(twin) if twin.bytes() != file.bytes() => {
                return Err(format!("there are two different copies of `{name}`"));
            }
            Some(_) => {}
            None if name == base_name(main.name()) => {}
            None => others.push(file.clone().with_name(name)),
        }
    }
    Ok(Files { main: Some(main.clone().with_name(base_name(main.name()))), others })
}

fn read_all(
    store: &Store,
    listed: &[(String, Locator)],
    allowance: &mut u64,
    unpack: bool,
    read: &mut Vec<File>,
) -> Result<(), String> {
    if read.len() + listed.len() > MAX_SUBMISSION_FILES {
        return Err(format!("the submission has more than {MAX_SUBMISSION_FILES} files"));
    }
    for (name, locator) in listed {
        let bytes = match store.read(locator, allowance) {
            Err(error) if error.kind() == io::ErrorKind::Unsupported && !is_python(name) => continue,
            bytes => bytes.map_err(|error| cannot_read(name, error))?,
        };
        if unpack && has_ending(name, ".zip") {
            let archive = Store::zip(Path::new(name), Box::new(Cursor::new(bytes)))
                .map_err(|error| cannot_read(name, error))?;
            let inside = archive.files_under("").map_err(|error| cannot_read(name, error))?;
            read_all(&archive, &inside, allowance, false, read)?;
        } else {
            read.push(decode(name, &bytes)?);
        }
    }
    Ok(())
}

fn cannot_read(name: &str, error: io::Error) -> String {
    format!("`{name}` cannot be read: {error}")
}

fn decode(name: &str, bytes: &[u8]) -> Result<File, String> {
    let file = File::from_bytes(name, bytes);
    // A notebook renamed to `.py` would pass for a program that is one harmless dictionary.
    let looks_like_notebook = |text: &str| text.starts_with('{') && text.contains("\"nbformat\"");
    if has_ending(name, ".ipynb") || is_python(name) && file.text().is_some_and(looks_like_notebook) {
        return notebook::read(&file);
    }
    Ok(file)
}

/// The file to grade: the one with the grader's name, or else the one that no other imports.
fn choose(files: &[File], main: Option<&str>) -> Result<Option<usize>, String> {
    let python: Vec<usize> = (0..files.len()).filter(|index| is_python(files[*index].name())).collect();
    let keep = |test: &dyn Fn(&File) -> bool| {
        Some(python.iter().copied().filter(|index| test(&files[*index])).collect::<Vec<_>>())
            .filter(|kept| !kept.is_empty())
    };
    let is_imported = |file: &File| {
        let importers = python.iter().map(|index| &files[*index]).filter(|other| other.name() != file.name());
        base_name(file.name()) == "__init__.py"
            || importers.filter_map(File::text).any(|code| imports(code, file.name()))
    };
    let candidates = keep(&|file| main.is_some_and(|main| same_name(file.name(), main)))
        .or_else(|| keep(&|file| !is_imported(file)))
        .unwrap_or_else(|| python.clone());
    if candidates.windows(2).all(|pair| files[pair[0]].bytes() == files[pair[1]].bytes()) {
        return Ok(candidates.first().copied());
    }
    let names =
        words::list(candidates.iter().take(8).map(|index| format!("`{}`", files[*index].name())), "or");
    let fix = if main.is_some() {
        "keep one of them"
    } else {
        "keep one of them, or name it with `main` in the grader"
    };
    Err(format!("the file to grade could be {names}; {fix}"))
}
