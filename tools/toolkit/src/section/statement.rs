//! What each top-level statement of a file reads, sets and changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pedalier_source::{Access, Field, Kind, Node, NodeId, ScopeId, Tree, Variable};

use crate::calls::enclosing_function;
use crate::code::is_identifier;
use crate::origin::{MAX_ALIAS_STEPS, assigned};

/// Library functions that change what they are given.
const CHANGERS: [&str; 7] = ["shuffle", "heapify", "heappush", "heappop", "insort", "setattr", "next"];

/// Functions and methods whose result holds the very items of what they are given.
const VIEWS: [&str; 9] = ["enumerate", "zip", "reversed", "sorted", "values", "items", "get", "max", "min"];

pub(super) type Names = BTreeSet<String>;

/// What one top-level statement does with the program's global names.
#[derive(Default)]
pub(super) struct Statement {
    /// Its bytes in the whole file, in whole lines.
    pub bytes: Range<usize>,
    pub is_broken: bool,
    is_import: bool,
    /// A `def`, `class` or import, which can be run for another part without effect.
    pub is_definition: bool,
    /// The names that it may set, and those that it always sets afresh.
    pub sets: Names,
    pub resets: Names,
    /// The names whose values it changes in place, now or when its functions are called.
    pub changes: Names,
    changes_later: Names,
    changes_arguments: bool,
    /// The names that it reads, now or when its functions are called.
    pub reads: Names,
    pub reads_later: Names,
    /// Each name that it passes to a function, now or later, after the function's name.
    passes: Vec<(String, String)>,
    passes_later: Vec<(String, String)>,
    /// The functions to which its own functions pass their arguments on.
    forwards_to: Names,
    /// Its `print` statements, which are no output of the part that borrows it.
    pub prints: Vec<Range<usize>>,
}

/// What calling a function changes.
#[derive(Default)]
struct Effect {
    globals: Names,
    arguments: bool,
}

/// Charges each statement with what the functions that it calls change. Modules are not tracked.
pub(super) fn spread_changes(all: &mut [Statement]) {
    let modules: Names = all.iter().filter(|one| one.is_import).flat_map(|one| one.sets.clone()).collect();
    let changer = |name: &str| (name.to_owned(), Effect { arguments: true, ..Effect::default() });
    let mut effects = BTreeMap::from(CHANGERS.map(changer));
    // A function may use one that is defined below it, which only the second round knows.
    for _ in 0..2 {
        for statement in all.iter_mut() {
            let changes_arguments =
                |function: &String| effects.get(function).is_some_and(|one| one.arguments);
            let changed = |reads: &Names, passes: &[(String, String)]| -> Names {
                let by_callees =
                    reads.iter().filter_map(|name| effects.get(name)).flat_map(|one| &one.globals);
                let passed = passes.iter().filter(|(function, _)| changes_arguments(function));
                by_callees.chain(passed.map(|(_, name)| name)).cloned().collect()
            };
            statement.changes.extend(changed(&statement.reads, &statement.passes));
            statement.changes_later.extend(changed(&statement.reads_later, &statement.passes_later));
            statement.changes_arguments |= statement.forwards_to.iter().any(changes_arguments);
            statement.changes.retain(|name| !modules.contains(name));
            for name in statement.sets.iter().filter(|_| statement.is_definition && !statement.is_import) {
                let (globals, arguments) = (statement.changes_later.clone(), statement.changes_arguments);
                effects.insert(name.clone(), Effect { globals, arguments });
            }
        }
    }
}

/// The statements of a part. Where it cannot be read whole, each is tried on its own.
pub(super) fn statements(text: &str, part: Range<usize>) -> Vec<Statement> {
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
        statement.note_change(node);
        if variable.scope == ScopeId::MODULE {
            statement.note_global(top, node, variable);
        }
        if let Some(print) = lone_print(node) {
            statement.prints.push(offset + print.span().start as usize..offset + print.span().end as usize);
        }
    }
    statement
}

impl Statement {
    /// Records that a global name is read or set.
    fn note_global(&mut self, top: Node<'_>, node: Node<'_>, variable: &Variable) {
        let (name, later) = (variable.name(top.tree()).to_owned(), enclosing_function(node).is_some());
        let is_update =
            node.field() == Field::Target && node.parent().is_some_and(|up| up.is(Kind::AugAssign));
        let is_binding = !node.is(Kind::Name) || node.access() != Access::Load;
        // The variable of a loop is set before the body reads it.
        let is_set_here = |id: &NodeId| {
            let binding = top.tree().node(*id);
            let by = binding.statement().filter(|by| !by.is(Kind::AugAssign) && top.contains(binding));
            by.is_some_and(|by| {
                let is_in_body = by.child(Field::Body).is_some() && node.statement() != Some(by);
                binding.is_before(node) && (!by.contains(node) || is_in_body)
            })
        };
        if (!is_binding || is_update) && (later || !variable.bindings.iter().take(64).any(is_set_here)) {
            if later { &mut self.reads_later } else { &mut self.reads }.insert(name.clone());
        }
        if is_binding && later {
            self.changes_later.insert(name);
        } else if is_binding {
            if !is_update && node.statement() == Some(top) && !top.kind().is_loop() && !top.is(Kind::Import) {
                self.resets.insert(name.clone());
            }
            self.sets.insert(name);
        }
    }

    /// Records that a name's value is changed in place, or is passed to a function that may do that.
    fn note_change(&mut self, node: Node<'_>) {
        let call = node.parent().filter(|up| up.is(Kind::Call) && node.field() == Field::Args);
        let callee = call.and_then(|call| call.child(Field::Func)?.name());
        if callee.is_none() && !is_changed(node) {
            return;
        }
        let (tree, later) = (node.tree(), enclosing_function(node).is_some());
        for holder in holders(node) {
            let name = holder.name(tree).to_owned();
            let is_argument = holder.bindings.first().is_some_and(|first| tree.node(*first).is(Kind::Arg));
            match (holder.scope == ScopeId::MODULE, callee.map(str::to_owned)) {
                (true, None) if later => drop(self.changes_later.insert(name)),
                (true, None) => drop(self.changes.insert(name)),
                (true, Some(callee)) if later => self.passes_later.push((callee, name)),
                (true, Some(callee)) => self.passes.push((callee, name)),
                (false, None) => self.changes_arguments |= is_argument,
                (false, Some(callee)) => self.forwards_to.extend(is_argument.then_some(callee)),
            }
        }
    }
}

/// The call, if a name is the `print` of a statement that ends its line, outside any function.
fn lone_print(name: Node<'_>) -> Option<Node<'_>> {
    let call = name.parent().filter(|_| name.field() == Field::Func && name.name() == Some("print"))?;
    let rest = call.tree().text()[call.span().end as usize..].trim_start_matches(' ');
    let is_alone = call.parent()?.is(Kind::Expr) && rest.starts_with(['\n', '#']);
    (is_alone && enclosing_function(name).is_none()).then_some(call)
}

/// A name's variable, and those whose values may hold its value: `rows` for the `row` of
/// `for row in rows`.
fn holders<'t>(name: Node<'t>) -> Vec<&'t Variable> {
    let (tree, mut found, mut waiting) = (name.tree(), Vec::<&Variable>::new(), vec![name]);
    while let Some(node) = waiting.pop().filter(|_| found.len() < MAX_ALIAS_STEPS) {
        let callee = node.child(Field::Func);
        match (node.kind(), node.variable()) {
            (Kind::Attribute | Kind::Subscript, _) => waiting.extend(node.child(Field::Value)),
            (Kind::Call, _) if callee.and_then(Node::name).is_some_and(|name| VIEWS.contains(&name)) => {
                waiting.extend(node.list(Field::Args).chain(callee.and_then(|one| one.child(Field::Value))));
            }
            (Kind::Name, Some(variable)) if found.iter().all(|other| other.id != variable.id) => {
                found.push(variable);
                // Only the latest: a name such as `row` is often used again for something else.
                let earlier = &variable.bindings[..variable.bindings.partition_point(|id| *id < node.id())];
                waiting.extend(earlier.last().and_then(|id| source(tree.node(*id))));
            }
            _ => {}
        }
    }
    found
}

/// The expression that a binding takes its value from, or an item of.
fn source(binding: Node<'_>) -> Option<Node<'_>> {
    assigned(binding).or_else(|| binding.statement()?.child(Field::Iter))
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
