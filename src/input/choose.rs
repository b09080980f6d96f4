//! Picks the file to grade among a student's, and the names that the others go by.

use std::cell::LazyCell;
use std::collections::HashSet;

use indexmap::IndexMap;
use pedalier_core::File;

use super::fault::Fault;
use super::names::{base_name, folder_of, is_python, is_script, module_name, same_name};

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

/// Whether a file holds the student's own tests, which import the answer and are not it.
fn is_test(file: &File) -> bool {
    let name = module_name(file.name()).to_lowercase();
    name.split(['_', '-', ' ']).any(|word| matches!(word, "test" | "tests" | "conftest"))
}

/// The file to grade: the one with the grader's name, or else the one that no other imports.
pub(super) fn main_file<'f>(files: &'f [File], wanted: Option<&str>) -> Result<Option<&'f File>, Fault> {
    let python: Vec<&File> = files.iter().filter(|file| is_python(file.name())).collect();
    let named = those(&python, |file| wanted.is_some_and(|wanted| same_name(file.name(), wanted)));
    let candidates = named.unwrap_or_else(|| likely_answers(python));
    match &candidates[..] {
        all if all.windows(2).all(|pair| pair[0].bytes() == pair[1].bytes()) => Ok(all.first().copied()),
        [first, second] if first.name() == second.name() => Err(Fault::two_copies(first.name())),
        all => Err(Fault::several_answers(all.iter().map(|file| file.name()), wanted.is_some())),
    }
}

/// The files that meet a condition, unless none does.
fn those<'f>(files: &[&'f File], condition: impl Fn(&File) -> bool) -> Option<Vec<&'f File>> {
    let kept: Vec<&File> = files.iter().copied().filter(|file| condition(file)).collect();
    (!kept.is_empty()).then_some(kept)
}

/// The Python files that neither test another nor are imported by one.
fn likely_answers(python: Vec<&File>) -> Vec<&File> {
    if python.len() < 2 {
        return python;
    }
    let programs = those(&python, |file| base_name(file.name()) != "__init__.py").unwrap_or_default();
    let modules: HashSet<&str> = programs.iter().map(|file| module_name(file.name())).collect();
    // A file is known to be a test only if it also imports another.
    let tests_another = |file: &File| is_test(file) && !imported_by([file]).is_disjoint(&modules);
    let answers = those(&programs, |file| !tests_another(file)).unwrap_or(python);
    let imported = imported_by(answers.iter().copied());
    those(&answers, |file| !imported.contains(module_name(file.name()))).unwrap_or(answers)
}

/// The other files in the main file's folder, which is the top of the submission however deep it
/// was packed. A copy such as `tools (1).py` takes the name that it is imported by.
pub(super) fn neighbours(main: &File, files: &[File]) -> Result<Vec<File>, Fault> {
    let top = folder_of(main.name());
    let within = || files.iter().filter_map(|file| Some((file.name().strip_prefix(top)?, file)));
    let imported = LazyCell::new(|| imported_by(files));
    let usable_name = |name: &str| {
        let importable = format!("{}{}.py", folder_of(name), module_name(name));
        let is_wanted = is_script(name) && importable != name && imported.contains(module_name(name));
        if is_wanted && within().all(|(other, _)| other != importable) { importable } else { name.to_owned() }
    };
    let mut kept: IndexMap<String, &File> = IndexMap::new();
    for (name, file) in within().filter(|(_, file)| file.name() != main.name()) {
        let name = usable_name(name);
        if kept.entry(name.clone()).or_insert(file).bytes() != file.bytes() {
            return Err(Fault::two_copies(&name));
        }
    }
    Ok(kept.into_iter().map(|(name, file)| file.clone().with_name(name)).collect())
}
