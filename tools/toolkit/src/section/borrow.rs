//! Builds the program of one part: its own lines, the shared ones, and what it needs from others.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pedalier_source::{Access, Field, Kind, Node, ScopeId, Tree};

use crate::calls::enclosing_function;
use crate::code::is_identifier;

type Names = BTreeSet<String>;

/// What one top-level statement does with the program's global names.
#[derive(Default)]
struct Statement {
    /// Its bytes in the whole file, in whole lines.
    bytes: Range<usize>,
    is_broken: bool,
    is_import: bool,
    /// A `def`, `class` or import, which can be run for another part without effect.
    is_definition: bool,
    /// The names that it may set, and those that it always sets afresh.
    sets: Names,
    resets: Names,
    /// The names whose values it changes in place, now or when its functions are called.
    changes: Names,
    changes_later: Names,
    changes_arguments: bool,
    /// The names that it reads, now or when its functions are called.
    reads: Names,
    reads_later: Names,
    /// Each name that it passes to a function, after the function's name.
    passes: Vec<(String, String)>,
    /// Its `print` statements, which are no output of the part that borrows it.
    prints: Vec<Range<usize>>,
}

/// A part's program, with every line and byte where it is in the whole file.
pub(super) struct Extract {
    pub text: String,
    /// A name that it needs from a statement that cannot be read, and that statement's offset.
    pub blocked: Option<(String, usize)>,
}

/// `parts` are the bytes of every part in order, the shared code first. `wanted` are names that the
/// tests of the part at index `own` use.
pub(super) fn extract(text: &str, parts: &[Range<usize>], own: usize, wanted: &Names) -> Extract {
    let mut all: Vec<Statement> = parts.iter().flat_map(|part| statements(text, part.clone())).collect();
    spread_changes(&mut all);
    let index_at = |offset| all.partition_point(|statement| statement.bytes.start < offset);
    let (shared, mine) = (0..index_at(parts[0].end), index_at(parts[own].start)..index_at(parts[own].end));
    let mut touching: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, statement) in all.iter().enumerate() {
        statement
            .sets
            .union(&statement.changes)
            .for_each(|name| touching.entry(name).or_default().push(index));
    }

    let needs_of = |index: usize| {
        let now = all[index].reads.iter().map(move |name| (name.as_str(), index));
        now.chain(all[index].reads_later.iter().map(|name| (name.as_str(), mine.end)))
    };
    let mut needs: Vec<_> = mine.clone().flat_map(needs_of).collect();
    needs.extend(wanted.iter().map(|name| (name.as_str(), mine.end)));
    let (mut kept, mut seen, mut blocked) = (BTreeSet::from_iter(mine.clone()), BTreeSet::new(), None);
    while let Some((name, before)) = needs.pop() {
        let touching = touching.get(name).map_or(&[][..], Vec::as_slice);
        let (earlier, later) = touching.split_at(touching.partition_point(|index| *index < before));
        let defined_later = later.iter().filter(|index| earlier.is_empty() && all[**index].is_definition);
        for &index in earlier.iter().rev().chain(defined_later.take(1)) {
            if !seen.insert((name, index)) {
                break;
            }
            if all[index].is_broken && !mine.contains(&index) && !shared.contains(&index) {
                blocked = Some((name.to_owned(), all[index].bytes.start));
            } else if kept.insert(index) {
                needs.extend(needs_of(index));
            }
            // What a part sets for itself, even in a branch or a loop, it does not borrow.
            let is_own =
                mine.contains(&index) && all[index].sets.contains(name) && !all[index].reads.contains(name);
            if is_own || all[index].resets.contains(name) {
                break;
            }
        }
    }

    // `import *` and its like set names that cannot be known.
    kept.extend(touching.get("*").into_iter().flatten().filter(|index| **index < mine.start));
    let mut bytes = text.as_bytes().to_vec();
    blank(&mut bytes);
    let borrowed = || {
        kept.iter().filter(|index| !mine.contains(index) && !shared.contains(index)).map(|index| &all[*index])
    };
    for range in borrowed().map(|one| &one.bytes).chain([&parts[0], &parts[own]]) {
        bytes[range.clone()].copy_from_slice(text[range.clone()].as_bytes());
    }
    for print in borrowed().flat_map(|one| &one.prints) {
        blank(&mut bytes[print.clone()]);
        bytes[print.start..print.start + 4].copy_from_slice(b"pass");
    }
    Extract { text: String::from_utf8_lossy(&bytes).trim_end_matches([' ', '\n']).to_owned() + "\n", blocked }
}

/// The file without the statements that cannot be read, and the bytes where those were. A name that
/// one of them sets stays the student's own.
pub(super) fn readable(text: &str, parts: &[Range<usize>]) -> (String, Vec<Range<usize>>) {
    let (mut bytes, mut gaps) = (text.as_bytes().to_vec(), Vec::new());
    for broken in parts.iter().flat_map(|part| statements(text, part.clone())).filter(|one| one.is_broken) {
        let gap = &mut bytes[broken.bytes.clone()];
        blank(gap);
        let room = gap.iter().take_while(|byte| **byte == b' ').count();
        if let Some(stub) =
            broken.sets.first().map(|name| format!("{name}=_")).filter(|stub| stub.len() <= room)
        {
            gap[..stub.len()].copy_from_slice(stub.as_bytes());
        }
        gaps.push(broken.bytes);
    }
    (String::from_utf8_lossy(&bytes).into_owned(), gaps)
}

/// Turns all but the line ends into spaces.
fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// Charges a statement with what the functions that it calls change. Modules are not tracked.
fn spread_changes(all: &mut [Statement]) {
    let modules: Names = all.iter().filter(|one| one.is_import).flat_map(|one| one.sets.clone()).collect();
    let mut effects: BTreeMap<String, (Names, bool)> =
        BTreeMap::from([("shuffle".to_owned(), (Names::new(), true))]);
    for statement in all {
        let through = |names: &Names| {
            names
                .iter()
                .filter_map(|name| effects.get(name))
                .flat_map(|(names, _)| names.clone())
                .collect::<Names>()
        };
        statement.changes.extend(through(&statement.reads));
        statement.changes_later.extend(through(&statement.reads_later));
        let changed = statement
            .passes
            .iter()
            .filter(|(function, _)| effects.get(function).is_some_and(|(_, all)| *all));
        statement.changes.extend(changed.map(|(_, name)| name.clone()));
        statement.changes.retain(|name| !modules.contains(name));
        for name in statement.sets.iter().filter(|_| statement.is_definition) {
            effects.insert(
                name.clone(),
                (statement.changes_later.clone(), statement.changes_arguments || name == "shuffle"),
            );
        }
    }
}

/// The statements of a part. Where it cannot be read whole, each is tried on its own.
fn statements(text: &str, part: Range<usize>) -> Vec<Statement> {
    let read = |bytes: &Range<usize>| {
        let tree = Tree::parse(&text[bytes.clone()]).ok()?;
        Some(tree.root().children().map(|node| summarise(node, bytes.start)).collect::<Vec<_>>())
    };
    let broken = |bytes: Range<usize>| {
        let mut words = text[bytes.clone()].split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let first = words.next().unwrap_or_default();
        let is_definition = matches!(first, "def" | "class");
        let name =
            if is_definition { words.find(|word| is_identifier(word)).unwrap_or(first) } else { first };
        let is_assignment = text[bytes.clone()][first.len()..].trim_start().starts_with('=');
        let sets: Names = (is_definition || is_assignment).then(|| name.to_owned()).into_iter().collect();
        vec![Statement {
            bytes,
            is_broken: true,
            is_definition,
            resets: sets.clone(),
            sets,
            ..Statement::default()
        }]
    };
    read(&part).unwrap_or_else(|| {
        chunks(text, part)
            .into_iter()
            .flat_map(|bytes| read(&bytes).unwrap_or_else(|| broken(bytes)))
            .collect()
    })
}

/// Cuts a part before each line that seems to start a top-level statement.
fn chunks(text: &str, part: Range<usize>) -> Vec<Range<usize>> {
    let (mut found, mut offset, mut decorated) = (Vec::<Range<usize>>::new(), part.start, false);
    for line in text[part].split_inclusive('\n') {
        let goes_on = ["else:", "elif ", "except", "finally:"].iter().any(|word| line.starts_with(word));
        let starts = line.starts_with(|first: char| first.is_alphabetic() || "_@".contains(first));
        let end = offset + line.len();
        match found.last_mut() {
            Some(last) if !starts || goes_on || decorated => last.end = end,
            _ => found.push(offset..end),
        }
        (offset, decorated) = (end, line.starts_with('@'));
    }
    found
}

fn summarise(top: Node<'_>, offset: usize) -> Statement {
    let tree = top.tree();
    let first_line = top.child(Field::Decorators).map_or(top.line(), Node::line);
    let is_import = matches!(top.kind(), Kind::Import | Kind::ImportFrom);
    let mut statement = Statement {
        bytes: offset + tree.line_start(first_line) as usize
            ..offset + tree.line_start(top.end_line() + 1) as usize,
        is_import,
        is_definition: is_import || top.kind().is_def() || top.is(Kind::ClassDef),
        ..Statement::default()
    };
    for node in top.descendants() {
        if node.is(Kind::Alias) && node.name() == Some("*") {
            statement.sets.insert("*".to_owned());
        }
        let Some(variable) = node.variable().filter(|_| !node.is(Kind::Identifier)) else { continue };
        let (name, later) = (variable.name(tree).to_owned(), enclosing_function(node).is_some());
        if variable.scope != ScopeId::MODULE {
            statement.changes_arguments |= is_changed(node) && tree.node(variable.bindings[0]).is(Kind::Arg);
            continue;
        }
        let is_update =
            node.field() == Field::Target && node.parent().is_some_and(|up| up.is(Kind::AugAssign));
        let is_binding = !node.is(Kind::Name) || node.access() != Access::Load;
        // The variable of a loop is set before the body reads it.
        let is_set_here = |id: &pedalier_source::NodeId| {
            let binding = tree.node(*id);
            let by = binding.statement().filter(|by| !by.is(Kind::AugAssign) && top.contains(binding));
            by.is_some_and(|by| {
                binding.is_before(node)
                    && (!by.contains(node) || by.child(Field::Body).is_some() && node.statement() != Some(by))
            })
        };
        if (!is_binding || is_update) && (later || !variable.bindings.iter().take(64).any(is_set_here)) {
            if later { &mut statement.reads_later } else { &mut statement.reads }.insert(name.clone());
        }
        if later && (is_binding || is_changed(node)) {
            statement.changes_later.insert(name);
        } else if is_binding {
            if !is_update && node.statement() == Some(top) && !top.kind().is_loop() && !top.is(Kind::Import) {
                statement.resets.insert(name.clone());
            }
            statement.sets.insert(name);
        } else if is_changed(node) {
            statement.changes.insert(name);
        } else if let Some(call) = node.parent().filter(|up| !later && up.is(Kind::Call)) {
            let is_alone = call.parent().is_some_and(|up| up.is(Kind::Expr));
            let ends_line =
                tree.text()[call.span().end as usize..].trim_start_matches(' ').starts_with(['\n', '#']);
            if node.field() == Field::Func && name == "print" && is_alone && ends_line {
                statement.prints.push(offset + call.span().start as usize..offset + call.span().end as usize);
            }
            statement.passes.extend(
                call.child(Field::Func).and_then(Node::name).map(|function| (function.to_owned(), name)),
            );
        }
    }
    statement
}

/// Whether a name starts something like `items[0] = 1` or `items.append(1)`.
fn is_changed(name: Node<'_>) -> bool {
    let mut part = name;
    while let Some(whole) = part
        .parent()
        .filter(|up| part.field() == Field::Value && matches!(up.kind(), Kind::Attribute | Kind::Subscript))
    {
        part = whole;
    }
    let is_command = part.field() == Field::Func
        && (part.name() == Some("pop") || part.ancestors().nth(1).is_some_and(|up| up.is(Kind::Expr)));
    part != name && (part.access() != Access::Load || is_command)
}
