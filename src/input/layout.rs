//! Decides which files of a folder or archive make up each submission.

use std::io;

use super::store::{Child, Locator, Store, has_ending, join};
use super::{Entry, ReadOptions, assemble, exports};

/// The most Python files that a folder can have and still be taken for one student's project.
const LARGEST_PROJECT: usize = 50;

pub(super) fn entries(store: &Store, options: &ReadOptions) -> io::Result<Vec<Entry>> {
    match store {
        Store::Stdin => return Ok(vec![Entry::File("".into())]),
        Store::File(path) => {
            return Ok(vec![Entry::File(path.file_name().unwrap_or_default().to_string_lossy().into())]);
        }
        _ if options.one_each => return Ok(vec![Entry::Folder("".into())]),
        Store::Folder(_) | Store::Zip(_) => {}
    }
    let mut folder = String::new();
    loop {
        let mut children = store.children(&folder)?;
        if children.iter().any(|child| child.name.eq_ignore_ascii_case("MainTable.csv")) {
            return Err(io::Error::other(format!(
                "`{}` is a ProgSnap2 data set: name that folder itself, unzipped",
                store.id(&folder)
            )));
        }
        let mut entries = exports::take_students(store, &folder, &mut children)?;
        children.retain(|child| child.is_folder || !is_instructors(&child.name));
        match &children[..] {
            _ if !entries.is_empty() => {}
            [only] if only.is_folder && !store.children(&join(&folder, &only.name))?.is_empty() => {
                folder = join(&folder, &only.name);
                continue;
            }
            _ if is_one_project(store, &folder, &children, options) => {
                return Ok(vec![Entry::Folder(folder.into())]);
            }
            _ => {}
        }
        entries.extend(children.into_iter().map(|child| {
            let path = if folder.is_empty() { child.name } else { join(&folder, &child.name).into() };
            if child.is_folder { Entry::Folder(path) } else { Entry::File(path) }
        }));
        return Ok(entries);
    }
}

/// Files that lie beside a class's submissions without being one.
fn is_instructors(name: &str) -> bool {
    name.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("readme")) && !assemble::is_python(name)
        || [".toml", ".json", ".jsonl", ".csv", ".yml"].iter().any(|ending| has_ending(name, ending))
}

/// Whether a folder is one student's: it holds the main file, and every other Python file in it
/// is imported. Anything less could be a class, of which no one may be lost.
fn is_one_project(store: &Store, folder: &str, children: &[Child], options: &ReadOptions) -> bool {
    let is_main = |name: &str| options.main.as_deref().is_some_and(|main| assemble::same_name(name, main));
    if !children.iter().any(|child| !child.is_folder && is_main(&child.name)) {
        return false;
    }
    let code: Vec<&Child> =
        children.iter().filter(|child| child.is_folder || assemble::is_python(&child.name)).collect();
    if code.len() > LARGEST_PROJECT {
        return false;
    }
    let mut allowance = super::MAX_SUBMISSION_BYTES;
    let read = |child: &&Child| store.read(&Locator::Path(join(folder, &child.name)), &mut allowance).ok();
    let texts: Vec<Vec<u8>> = code.iter().filter(|child| !child.is_folder).filter_map(read).collect();
    let holds_code = |child: &Child| {
        let files = store.files_under(&join(folder, &child.name));
        !child.is_folder || files.is_ok_and(|files| files.iter().any(|(name, _)| assemble::is_python(name)))
    };
    let mut unimported = code.iter().filter(|child| {
        holds_code(child)
            && !texts.iter().any(|text| assemble::imports(&String::from_utf8_lossy(text), &child.name))
    });
    unimported.next().is_none_or(|first| is_main(&first.name)) && unimported.next().is_none()
}
