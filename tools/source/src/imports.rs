//! Follows a program's imports to the submission's other files.

use pedalier_core::{File, Submission};
use rustc_hash::FxHashMap;

use crate::{Field, Kind, Node, Tree};

/// How many folders deep an import is followed.
const MAX_PARTS: usize = 8;

/// Reads each file that the main one is sure to import, directly or through others, until one fails.
pub(crate) fn check<E>(
    submission: &Submission,
    main: &Tree,
    read: impl Fn(&File) -> Result<Tree, E>,
) -> Result<(), E> {
    let mut unread: FxHashMap<&str, &File> =
        submission.files().skip(1).map(|file| (file.name(), file)).collect();
    if unread.is_empty() {
        return Ok(());
    }
    let root = folder(submission.main().map_or("", File::name));
    let mut wanted = paths(main, root, root);
    wanted.reverse();
    while let Some(path) = wanted.pop() {
        if let Some(file) = unread.remove(path.as_str()) {
            wanted.extend(paths(&read(file)?, root, folder(file.name())).into_iter().rev());
        }
    }
    Ok(())
}

/// The folder of a path, with its final slash.
fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The files that a tree in the folder `here` may import, in order.
///
/// Only imports at the top level count. One in a function, an `if` or a `try` may never run or may
/// be allowed to fail, and then a broken file does not break the program.
fn paths(tree: &Tree, root: &str, here: &str) -> Vec<String> {
    let is_import = |statement: &Node<'_>| matches!(statement.kind(), Kind::Import | Kind::ImportFrom);
    let mut paths = Vec::new();
    for import in tree.root().children().filter(is_import) {
        let from = import.name().unwrap_or_default();
        let module = from.trim_start_matches('.');
        let base = match from.len() - module.len() {
            0 => root,
            dots => (1..dots).fold(here, |inner, _| folder(inner.trim_end_matches('/'))),
        };
        for name in import.list(Field::Names).filter_map(Node::name) {
            let mut path = base.to_owned();
            for part in
                module.split('.').chain(name.split('.')).filter(|part| !part.is_empty()).take(MAX_PARTS)
            {
                path += part;
                paths.extend([format!("{path}/__init__.py"), format!("{path}.py")]);
                path.push('/');
            }
        }
    }
    paths
}
