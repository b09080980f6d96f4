//! Reads one student's files, and picks the one to grade.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use pedalier_core::{File, words};
use regex::Regex;

use super::archive::Archive;
use super::store::{Locator, Store, has_ending};
use super::{MAX_SUBMISSION_BYTES, MAX_SUBMISSION_FILES, notebook};

/// Notepad and browsers add `.txt` or `.json` to a name without being asked.
const SCRIPT_ENDINGS: [&str; 3] = [".py", ".pyw", ".py.txt"];
const NOTEBOOK_ENDINGS: [&str; 3] = [".ipynb", ".ipynb.json", ".ipynb.txt"];

/// Any of these may hold the answer, so a student who sent one has not sent nothing.
const ARCHIVE_ENDINGS: [&str; 8] = [".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"];

/// What browsers and platforms add to the name of a second copy.
static COPY_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?: ?\([0-9]+\)|-[0-9]+| (?:- )?[Cc]opy(?: [0-9]+)?)+$").expect("a valid pattern")
});

pub(super) struct Files {
    pub main: Option<File>,
    pub others: Vec<File>,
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

pub(super) fn is_archive(name: &str) -> bool {
    ending_of(name, &ARCHIVE_ENDINGS).is_some()
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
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

/// The words in the import statements of `code`, which may not parse.
pub(super) fn imports(code: &str) -> impl Iterator<Item = &str> {
    let statements = code
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("import ") || line.starts_with("from "));
    statements.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

/// What the Python files among `files` import from each other.
fn imported_by<'a>(files: impl IntoIterator<Item = &'a File>) -> HashSet<&'a str> {
    let of_others = |file: &'a File| {
        let own = module_name(file.name());
        imports(file.text().unwrap_or_default()).filter(move |word| *word != own)
    };
    files.into_iter().filter(|file| is_python(file.name())).flat_map(of_others).collect()
}

/// A submission that is a single file, or a zip of several.
pub(super) fn lone_file(store: &Store, path: &str, main: Option<&str>) -> Result<Files, String> {
    let name = if path.is_empty() { "answer.py" } else { base_name(path) };
    let locator = Locator::Path(path.to_owned());
    if is_archive(name) {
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
    let mut reading = Reading { allowance: MAX_SUBMISSION_BYTES, files: Vec::new(), unopened: None };
    reading.add(store, listed, true)?;
    let Reading { files: mut read, unopened, .. } = reading;
    let Some(chosen) = choose(&read, main)? else {
        return unopened.map_or(Ok(Files { main: None, others: read }), Err);
    };
    let main = read.remove(chosen);
    let imported = LazyCell::new(|| imported_by(read.iter().chain([&main])));
    // The main file's folder is the top of the submission, however deep it was packed.
    let top = &main.name()[..main.name().len() - base_name(main.name()).len()];
    let mut others: Vec<File> = Vec::new();
    for file in &read {
        let Some(name) = file.name().strip_prefix(top) else { continue };
        let importable = format!("{}{}.py", &name[..name.len() - base_name(name).len()], module_name(name));
        let is_taken =
            || read.iter().chain([&main]).any(|other| other.name().strip_prefix(top) == Some(&importable));
        let renamed = ending_of(name, &SCRIPT_ENDINGS).is_some()
            && importable != name
            && imported.contains(module_name(name))
            && !is_taken();
        let name = if renamed { &importable } else { name };
        match others.iter().find(|other| other.name() == name) {
            Some(twin) if twin.bytes() != file.bytes() => return Err(two_copies(name)),
            Some(_) => {}
            None if name == base_name(main.name()) => {}
            None => others.push(file.clone().with_name(name)),
        }
    }
    Ok(Files { main: Some(main.clone().with_name(base_name(main.name()))), others })
}

/// One submission's files, as they are read.
struct Reading {
    allowance: u64,
    files: Vec<File>,
    /// Why something that might hold the answer was not opened.
    unopened: Option<String>,
}

impl Reading {
    fn add(&mut self, store: &Store, listed: &[(String, Locator)], unpack: bool) -> Result<(), String> {
        if self.files.len() + listed.len() > MAX_SUBMISSION_FILES {
            return Err(format!("the submission has more than {MAX_SUBMISSION_FILES} files"));
        }
        for (name, locator) in listed {
            let faulty = |error| cannot_read(name, error);
            let bytes = match store.read(locator, &mut self.allowance) {
                Err(error) if error.kind() == io::ErrorKind::Unsupported && !is_python(name) => {
                    self.unopened = Some(faulty(error));
                    continue;
                }
                bytes => bytes.map_err(faulty)?,
            };
            if unpack && has_ending(name, ".zip") {
                let bytes = Arc::<[u8]>::from(bytes);
                let archive = Archive::open(Path::new(name), || Ok(Cursor::new(bytes.clone())));
                let archive = Store::Zip(Box::new(archive.map_err(faulty)?));
                self.add(&archive, &archive.files_under("").map_err(faulty)?, false)?;
                continue;
            }
            if is_archive(name) {
                self.unopened = Some(format!("`{name}` is an archive that is not opened; unpack it first"));
            }
            self.files.push(decode(name, &bytes)?);
        }
        Ok(())
    }
}

fn two_copies(name: &str) -> String {
    format!("there are two different copies of `{name}`; keep one of them")
}

fn cannot_read(name: &str, error: io::Error) -> String {
    format!("`{name}` cannot be read: {error}")
}

fn decode(name: &str, bytes: &[u8]) -> Result<File, String> {
    let file = File::from_bytes(name, bytes);
    // A notebook renamed to `.py` would pass for a program that is one harmless dictionary.
    let looks_like_notebook =
        |text: &str| text.trim_start().starts_with('{') && text.contains("\"nbformat\"");
    if ending_of(name, &NOTEBOOK_ENDINGS).is_some()
        || is_python(name) && file.text().is_some_and(looks_like_notebook)
    {
        return notebook::read(&file);
    }
    Ok(file)
}

/// Whether a file holds the student's own tests, which import the answer and are not it.
fn is_test(file: &File) -> bool {
    let name = module_name(file.name()).to_lowercase();
    name.split(['_', '-', ' ']).any(|word| matches!(word, "test" | "tests" | "conftest"))
}

/// The file to grade: the one with the grader's name, or else the one that no other imports.
fn choose(files: &[File], main: Option<&str>) -> Result<Option<usize>, String> {
    let narrow = |all: &[usize], test: &dyn Fn(&File) -> bool| {
        Some(Vec::from_iter(all.iter().copied().filter(|index| test(&files[*index]))))
            .filter(|kept| !kept.is_empty())
    };
    let python: Vec<usize> = (0..files.len()).filter(|index| is_python(files[*index].name())).collect();
    let named = narrow(&python, &|file| main.is_some_and(|main| same_name(file.name(), main)));
    let candidates = named.unwrap_or_else(|| {
        let mut answers = python.clone();
        answers.retain(|index| base_name(files[*index].name()) != "__init__.py");
        // A file is known to be a test only if it also imports another.
        let modules: HashSet<&str> = answers.iter().map(|index| module_name(files[*index].name())).collect();
        let tests_another = |file: &File| is_test(file) && !imported_by([file]).is_disjoint(&modules);
        let answers = narrow(&answers, &|file| !tests_another(file)).unwrap_or(python);
        let imported = imported_by(answers.iter().map(|index| &files[*index]));
        narrow(&answers, &|file| !imported.contains(module_name(file.name()))).unwrap_or(answers)
    });
    if candidates.windows(2).all(|pair| files[pair[0]].bytes() == files[pair[1]].bytes()) {
        return Ok(candidates.first().copied());
    }
    if let [first, second] = candidates[..]
        && files[first].name() == files[second].name()
    {
        return Err(two_copies(files[first].name()));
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
