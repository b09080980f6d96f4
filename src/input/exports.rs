//! The students in an export from Canvas, Moodle or Gradescope, zipped or not.

use std::collections::HashSet;
use std::io;

use indexmap::IndexMap;
use pedalier_core::{File, Student};
use yaml_rust2::{Yaml, YamlLoader};

use super::store::{Child, Locator, Store, join};
use super::{Entry, Named};

const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

/// Gradescope's metadata holds every student's test output.
const LARGEST_METADATA: u64 = 512 << 20;

/// What a platform's name for a file or folder says.
struct Claim<'a> {
    /// The part of the name that is the same for all of a student's files.
    key: &'a str,
    student: Student,
    /// The student's own name for the file. Empty for a folder.
    file: &'a str,
}

/// Takes out of `children` those that a platform named, and groups them by student.
pub(super) fn take_students(
    store: &Store,
    folder: &str,
    children: &mut Vec<Child>,
) -> io::Result<Vec<Entry>> {
    let submitters = match children.iter().any(|child| &*child.name == GRADESCOPE_METADATA) {
        true => gradescope_submitters(store, folder)?,
        false => IndexMap::new(),
    };
    let from_canvas = is_canvas(store, children);
    let mut students: IndexMap<String, Named> = IndexMap::new();
    let mut failure = None;
    children.retain(|child| {
        let gradescope =
            || Some(Claim { key: &child.name, student: submitters.get(&*child.name)?.clone(), file: "" });
        let claim =
            moodle(&child.name).or_else(|| from_canvas.then(|| canvas(child)).flatten()).or_else(gradescope);
        let Some(Claim { key, student, file }) = claim else { return true };
        let late = student.late;
        let named = students.entry(key.replace("LATE_", "")).or_insert_with_key(|key| named(key, student));
        named.student.late |= late;
        let path = join(folder, &child.name);
        match child.is_folder.then(|| store.files_under(&path)) {
            Some(Ok(files)) => named.files.extend(files),
            Some(Err(error)) => failure = Some(error),
            None => named.files.push((file.to_owned(), Locator::Path(path))),
        }
        false
    });
    // A student whom Gradescope lists but whose folder is missing still gets a row.
    for (key, student) in submitters {
        students.entry(key).or_insert_with_key(|key| named(key, student));
    }
    failure
        .map_or_else(|| Ok(students.into_values().map(|named| Entry::Named(Box::new(named))).collect()), Err)
}

fn named(key: &str, student: Student) -> Named {
    Named { id: key.to_owned(), student, attempt: None, files: Vec::new() }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Full Name_12_assignsubmission_file`, as a folder, or followed by `_` and a file's name.
fn moodle(name: &str) -> Option<Claim<'_>> {
    let (key, rest) = name.split_once("_assignsubmission_")?;
    let (full_name, number) = key.rsplit_once('_').filter(|(_, number)| is_number(number))?;
    let student = Student { name: full_name.to_owned(), id: number.to_owned(), ..Student::default() };
    Some(Claim { key, student, file: rest.split_once('_').map_or("", |(_, file)| file) })
}

/// `name[_LATE]_user_attachment_file`, `[LATE_]anon_id_attachment_file`, or `name_user_text.html`.
fn canvas(child: &Child) -> Option<Claim<'_>> {
    let after_late = child.name.strip_prefix("LATE_").unwrap_or(&child.name);
    let (name, rest) = after_late.split_once('_').filter(|_| !child.is_folder)?;
    let (id, rest) = rest.strip_prefix("LATE_").unwrap_or(rest).split_once('_')?;
    let key = &child.name[..child.name.len() - rest.len() - 1];
    let file = match rest.split_once('_') {
        Some((attachment, file)) if is_number(attachment) => file,
        _ => matches!(rest, "text.html" | "link.html").then_some(rest)?,
    };
    let student = || Student {
        name: name.to_owned(),
        id: id.to_owned(),
        late: key.contains("LATE_"),
        ..Student::default()
    };
    (is_number(id) || name == "anon").then(|| Claim { key, student: student(), file })
}

/// Names like `lab_3_17_ada.py` have Canvas's shape by chance. A real export has that shape
/// throughout, and its first word differs between students.
fn is_canvas(store: &Store, children: &[Child]) -> bool {
    let (mut count, mut names, mut ids) = (0, HashSet::new(), HashSet::new());
    for claim in children.iter().filter_map(canvas) {
        count += 1;
        if names.len() < 2 {
            names.insert(if claim.student.name == "anon" {
                claim.key.to_owned()
            } else {
                claim.student.name
            });
            ids.insert(claim.student.id);
        }
    }
    let named_by_canvas =
        matches!(store, Store::Zip(_)) && store.id("").contains("submissions") && ids.len() == 1;
    2 * count > children.len() && (names.len() > 1 || named_by_canvas && count < 10)
}

/// Each submission folder's students. A team's names are joined.
fn gradescope_submitters(store: &Store, folder: &str) -> io::Result<IndexMap<String, Student>> {
    let bytes = store.read(&Locator::Path(join(folder, GRADESCOPE_METADATA)), &mut { LARGEST_METADATA })?;
    let faulty = |why: &dyn std::fmt::Display| {
        io::Error::other(format!("`{GRADESCOPE_METADATA}` cannot be read: {why}"))
    };
    let file = File::from_bytes("", &bytes);
    let documents = YamlLoader::load_from_str(file.text().ok_or_else(|| faulty(&"it is not UTF-8 text"))?)
        .map_err(|error| faulty(&error))?;
    let folders =
        documents.first().and_then(Yaml::as_hash).ok_or_else(|| faulty(&"it lists no submissions"))?;
    let student = |about: &Yaml| {
        let joined = |key: &str| {
            let values = about[":submitters"].as_vec().into_iter().flatten().map(|person| &person[key]);
            let texts = values.filter_map(|value| {
                value.as_str().map(str::to_owned).or(value.as_i64().map(|number| number.to_string()))
            });
            texts.collect::<Vec<_>>().join(" & ")
        };
        Student { name: joined(":name"), id: joined(":sid"), email: joined(":email"), late: false }
    };
    Ok(folders.iter().filter_map(|(name, about)| Some((name.as_str()?.to_owned(), student(about)))).collect())
}
