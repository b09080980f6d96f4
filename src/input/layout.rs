//! Decides which files of a folder or archive make up each submission.

use std::collections::HashSet;
use std::io;

use super::names::{is_archive, is_instructors, is_python, module_name, same_name};
use super::store::{Child, Store, join};
use super::{Entry, ReadOptions, choose, exports};

/// The most Python files that a folder can have and still be taken for one student's project.
const LARGEST_PROJECT: usize = 50;

/// The most enclosing folders that are passed through.
const DEEPEST_ENCLOSURE: usize = 32;

/// The submissions in a store. Adds the files that are taken for the instructor's to `passed_over`.
pub(super) fn entries(
    store: &Store,
    options: &ReadOptions,
    passed_over: &mut Vec<String>,
) -> io::Result<Vec<Entry>> {
    match store {
        Store::Stdin => return Ok(vec![Entry::File("".into())]),
        Store::File(path) => {
            return Ok(vec![Entry::File(path.file_name().unwrap_or_default().to_string_lossy().into())]);
        }
        _ if options.one_each => return Ok(vec![Entry::Folder("".into())]),
        Store::Folder(_) | Store::Zip(_) => {}
    }
    let mut folder = String::new();
    for _ in 0..DEEPEST_ENCLOSURE {
        let mut children = store.children(&folder)?;
        if children.iter().any(|child| child.name.eq_ignore_ascii_case("MainTable.csv")) {
            return Err(io::Error::other(format!(
                "`{}` is a ProgSnap2 data set: name that folder itself, unzipped",
                store.id(&folder)
            )));
        }
        let mut entries = exports::take_students(store, &folder, &mut children)?;
        let instructors = children.extract_if(.., |child| !child.is_folder && is_instructors(&child.name));
        let instructors: Vec<String> =
            instructors.map(|child| store.id(&join(&folder, &child.name))).collect();
        match &children[..] {
            _ if !entries.is_empty() => {}
            [only] if only.is_folder && !store.children(&join(&folder, &only.name))?.is_empty() => {
                passed_over.extend(instructors);
                folder = join(&folder, &only.name);
                continue;
            }
            _ if is_one_project(store, &folder, &children, options) => {
                return Ok(vec![Entry::Folder(folder.into())]);
            }
            _ => {}
        }
        passed_over.extend(instructors);
        entries.extend(children.into_iter().map(|child| {
            let path = if folder.is_empty() { child.name } else { join(&folder, &child.name).into() };
            if child.is_folder { Entry::Folder(path) } else { Entry::File(path) }
        }));
        return Ok(entries);
    }
    Ok(vec![Entry::Folder(folder.into())])
}

/// Whether a folder is one student's: it holds the main file, and every other Python file in it
/// is imported. Anything less could be a class, of which no one may be lost.
fn is_one_project(store: &Store, folder: &str, children: &[Child], options: &ReadOptions) -> bool {
    let is_main = |name: &str| same_name(name, options.main.as_deref().unwrap_or("main.py"));
    let may_be_code = |name: &str| is_python(name) || is_archive(name);
    let code = children.iter().filter(|child| child.is_folder || may_be_code(&child.name));
    let code: Vec<&Child> = code.take(LARGEST_PROJECT + 1).collect();
    if code.len() > LARGEST_PROJECT || !code.iter().any(|child| !child.is_folder && is_main(&child.name)) {
        return false;
    }
    let mut allowance = super::MAX_SUBMISSION_BYTES;
    let read = |child: &&Child| store.read(&join(folder, &child.name), &mut allowance).ok();
    let texts = code.iter().filter(|child| is_python(&child.name)).filter_map(read);
    let texts: Vec<String> = texts.map(|text| String::from_utf8_lossy(&text).into_owned()).collect();
    let imported: HashSet<&str> =
        texts.iter().flat_map(|text| choose::imports(text.trim_start_matches('\u{feff}'))).collect();
    let holds_code = |child: &Child| {
        let files = || store.files_under(&join(folder, &child.name));
        !child.is_folder || files().map_or(true, |files| files.iter().any(|(name, _)| may_be_code(name)))
    };
    let mut unimported =
        code.iter().filter(|child| holds_code(child) && !imported.contains(module_name(&child.name)));
    unimported.next().is_none_or(|first| is_main(&first.name)) && unimported.next().is_none()
}
