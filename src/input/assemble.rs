//! Reads one student's files into their submission.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

use pedalier_core::{File, Submission};

use super::archive::Archive;
use super::fault::Fault;
use super::names::{base_name, has_ending, is_archive, is_notebook, is_python};
use super::store::{Listed, Locator, Store};
use super::{MAX_SUBMISSION_BYTES, MAX_SUBMISSION_FILES, choose, notebook};

/// Adds a single file to `blank`, or all that is in a zip.
pub(super) fn lone_file(
    blank: Submission,
    store: &Store,
    path: &str,
    main: Option<&str>,
) -> Result<Submission, Fault> {
    let name = if path.is_empty() { "answer.py" } else { base_name(path) };
    if is_archive(name) {
        return files(blank, store, &[(name.to_owned(), Locator::Path(path.to_owned()))], main);
    }
    let bytes =
        store.read(path, &mut { MAX_SUBMISSION_BYTES }).map_err(|error| Fault::cannot_read(name, error))?;
    let (file, written) = decode(name, &bytes)?;
    let was_named = matches!(store, Store::File(_) | Store::Stdin);
    if was_named || is_python(name) { with_program(blank, file, written) } else { Ok(blank.with_file(file)) }
}

/// Adds any number of files to `blank`.
pub(super) fn files(
    blank: Submission,
    store: &Store,
    listed: &[Listed],
    main: Option<&str>,
) -> Result<Submission, Fault> {
    let mut reading = Reading { allowance: MAX_SUBMISSION_BYTES, ..Reading::default() };
    reading.add(store, listed, true)?;
    let Reading { files, mut written, unopened, .. } = reading;
    match (choose::main_file(&files, main)?, unopened) {
        (Some(main), _) => {
            let written = written.remove(main.name()).unwrap_or_default();
            let mut others = choose::neighbours(main, &files)?;
            others.retain(|other| written.iter().all(|file| file.name() != other.name()));
            others.extend(written);
            with_program(blank, main.clone().with_name(base_name(main.name())), others)
        }
        (None, Some(fault)) => Err(fault),
        (None, None) => Ok(files.into_iter().fold(blank, Submission::with_file)),
    }
}

fn with_program(blank: Submission, main: File, mut others: Vec<File>) -> Result<Submission, Fault> {
    if others.len() >= MAX_SUBMISSION_FILES {
        return Err(Fault::too_many_files());
    }
    others.retain(|other| other.name() != main.name());
    Ok(others.into_iter().fold(blank.with_main(main), Submission::with_file))
}

/// One submission's files, as they are read.
#[derive(Default)]
struct Reading {
    allowance: u64,
    files: Vec<File>,
    /// The files that each notebook writes, by its name.
    written: BTreeMap<String, Vec<File>>,
    /// Why something that might hold the answer was not opened.
    unopened: Option<Fault>,
}

impl Reading {
    fn add(&mut self, store: &Store, listed: &[Listed], unpack: bool) -> Result<(), Fault> {
        if self.files.len() + listed.len() > MAX_SUBMISSION_FILES {
            return Err(Fault::too_many_files());
        }
        for (name, locator) in listed {
            let faulty = |error| Fault::cannot_read(name, error);
            let bytes = match locator.read(store, &mut self.allowance) {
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
                self.unopened = Some(Fault::unopened_archive(name));
            }
            let (file, written) = decode(name, &bytes)?;
            self.files.push(file);
            if !written.is_empty() {
                self.written.insert(name.clone(), written);
            }
        }
        Ok(())
    }
}

/// A file as it is graded, and for a notebook the files that it writes.
fn decode(name: &str, bytes: &[u8]) -> Result<(File, Vec<File>), Fault> {
    let file = File::from_bytes(name, bytes);
    // A notebook renamed to `.py` would pass for a program that is one harmless dictionary.
    let looks_like_notebook =
        |text: &str| text.trim_start().starts_with('{') && text.contains("\"nbformat\"");
    if is_notebook(name) || is_python(name) && file.text().is_some_and(looks_like_notebook) {
        return notebook::read(&file);
    }
    Ok((file, Vec::new()))
}
