//! Where submissions' files are kept. Nothing is unpacked to disk, and no link is followed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use super::{MAX_SUBMISSION_BYTES, MAX_SUBMISSION_FILES, progsnap};

pub(super) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

pub(super) enum Store {
    Stdin,
    /// One file that the instructor named, whatever its ending.
    File(PathBuf),
    Folder(PathBuf),
    Zip(Box<Archive>),
}

pub(super) struct Archive {
    path: PathBuf,
    /// Each entry's place in the archive, by its path. A folder's path ends in `/`.
    index: BTreeMap<String, usize>,
    zip: Mutex<ZipArchive<Box<dyn Seekable>>>,
}

/// Where one file is in a store.
#[derive(Clone)]
pub(super) enum Locator {
    /// Its path, with `/` between folders.
    Path(String),
    /// A row of a ProgSnap2 table of code.
    Row(progsnap::Row),
}

/// A folder's member.
pub(super) struct Child {
    pub name: Box<str>,
    pub is_folder: bool,
}

/// What operating systems and editors leave among a student's files.
fn is_clutter(name: &str) -> bool {
    const NAMES: [&str; 6] = ["__MACOSX", "__pycache__", "venv", "node_modules", "Thumbs.db", "desktop.ini"];
    name.starts_with('.')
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

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

impl Store {
    pub fn open(path: &Path) -> io::Result<Store> {
        if path == Path::new("-") {
            Ok(Store::Stdin)
        } else if path.metadata()?.is_dir() {
            Ok(Store::Folder(path.to_owned()))
        } else if has_ending(&path.to_string_lossy(), ".zip") {
            Store::zip(path, Box::new(BufReader::new(fs::File::open(path)?)))
        } else {
            Ok(Store::File(path.to_owned()))
        }
    }

    pub fn zip(path: &Path, reader: Box<dyn Seekable>) -> io::Result<Store> {
        let mut zip = ZipArchive::new(reader)
            .map_err(|error| io::Error::other(format!("this is not a readable zip file ({error})")))?;
        let mut index = BTreeMap::new();
        for place in 0..zip.len() {
            let entry = zip.by_index_raw(place)?;
            // Many programs write UTF-8 names without saying so.
            let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name());
            let steps: Vec<&str> =
                name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | "..")).collect();
            if !steps.is_empty() && !steps.iter().any(|step| is_clutter(step)) {
                index.insert(steps.join("/") + if entry.is_dir() { "/" } else { "" }, place);
            }
        }
        Ok(Store::Zip(Box::new(Archive { path: path.to_owned(), index, zip: Mutex::new(zip) })))
    }

    /// What to call the submission at `path`.
    pub fn id(&self, path: &str) -> String {
        let root = match self {
            Store::Stdin => Path::new("stdin"),
            Store::File(file) => return file.display().to_string(),
            Store::Folder(folder) => folder,
            Store::Zip(archive) => &archive.path,
        };
        if path.is_empty() {
            root.display().to_string()
        } else {
            root.join(path).to_string_lossy().into_owned()
        }
    }

    /// The members of a folder, by name.
    pub fn children(&self, folder: &str) -> io::Result<Vec<Child>> {
        let mut children = Vec::new();
        match self {
            Store::Stdin | Store::File(_) => {}
            Store::Folder(root) => {
                for entry in fs::read_dir(root.join(folder))? {
                    let entry = entry?;
                    let name: Box<str> = entry.file_name().to_string_lossy().into();
                    if !is_clutter(&name) {
                        children.push(Child { name, is_folder: entry.file_type()?.is_dir() });
                    }
                }
            }
            Store::Zip(archive) => {
                let prefix = join(folder, "");
                let inside =
                    archive.index.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
                children.extend(inside.filter(|rest| !rest.is_empty()).map(
                    |rest| match rest.split_once('/') {
                        Some((name, _)) => Child { name: name.into(), is_folder: true },
                        None => Child { name: rest.into(), is_folder: false },
                    },
                ));
            }
        }
        children.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        children.dedup_by(|a, b| a.name == b.name && a.is_folder == b.is_folder);
        Ok(children)
    }

    /// The files in a folder at any depth, named from that folder. It stops soon after the limit.
    pub fn files_under(&self, folder: &str) -> io::Result<Vec<(String, Locator)>> {
        let (mut files, mut unopened) = (Vec::new(), vec![String::new()]);
        while files.len() <= MAX_SUBMISSION_FILES
            && let Some(inner) = unopened.pop()
        {
            for child in self.children(join(folder, &inner).trim_end_matches('/'))? {
                let name = join(&inner, &child.name);
                match child.is_folder {
                    true => unopened.push(name),
                    false => files.push((name.clone(), Locator::Path(join(folder, &name)))),
                }
            }
        }
        Ok(files)
    }

    /// Reads a file, taking its size from `allowance`.
    pub fn read(&self, locator: &Locator, allowance: &mut u64) -> io::Result<Vec<u8>> {
        let path = match locator {
            Locator::Path(path) => path,
            Locator::Row(row) => return read_within(&row.read()?[..], 0, allowance),
        };
        match self {
            Store::Stdin => read_within(io::stdin(), 0, allowance),
            Store::File(file) => read_within(fs::File::open(file)?, 0, allowance),
            Store::Folder(root) => {
                let path = root.join(path);
                let about = path.symlink_metadata()?;
                if !about.is_file() {
                    return Err(link());
                }
                read_within(fs::File::open(path)?, about.len(), allowance)
            }
            Store::Zip(archive) => {
                let place = *archive.index.get(path).ok_or(io::ErrorKind::NotFound)?;
                let mut zip = archive.zip.lock().unwrap_or_else(PoisonError::into_inner);
                let entry = zip.by_index(place)?;
                if entry.is_symlink() { Err(link()) } else { read_within(entry, 0, allowance) }
            }
        }
    }
}

fn link() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "it is a link or a device, and those are never followed")
}

fn read_within(reader: impl Read, expected: u64, allowance: &mut u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(*allowance) as usize + 32);
    reader.take(*allowance + 1).read_to_end(&mut bytes)?;
    let too_large =
        || io::Error::other(format!("the submission is larger than {} MB", MAX_SUBMISSION_BYTES >> 20));
    *allowance = allowance.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
    Ok(bytes)
}
