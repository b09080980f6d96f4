//! The student's code as rules see it: the main file, and the student's files that it imports.

use std::ops::Range;
use std::sync::Arc;

use pedalier_core::{Location, Part, Report, message};
use pedalier_source::{Field, Kind, Node, NodeId, ScopeId, SourceReport, Tree};

use crate::section::Focus;

/// The grader's prelude, parsed once.
struct Prelude(Option<Tree>);

/// Every tree that a rule should look at.
pub(crate) struct Code {
    main: Arc<Tree>,
    /// Each imported file of the student's, with its name.
    imported: Vec<(String, Tree)>,
    prelude: Arc<Prelude>,
    /// In a section, the lines of the main file that it answers for.
    own_lines: Option<Vec<Range<u32>>>,
}

impl Code {
    /// The code of a submission, unless its main file has no tree.
    pub fn of(report: &Report) -> Option<Code> {
        let context = report.context();
        let prelude = context.service(|| Prelude(Tree::parse(&context.settings.prelude).ok()));
        let main = report.tree()?;
        let own_lines = report.result::<Focus>().map(|focus| focus.own_lines(&main));
        let mut code = Code { main, imported: Vec::new(), prelude, own_lines };
        let mut waiting: Vec<_> = report.submission().files().skip(1).collect();
        while let Some(index) = waiting.iter().position(|file| code.imports_file(file.name())) {
            let file = waiting.remove(index);
            if let Some(Ok(tree)) = file.text().map(Tree::parse) {
                code.imported.push((file.name().to_owned(), tree));
            }
        }
        Some(code)
    }

    fn imports_file(&self, file: &str) -> bool {
        let Some(module) = module_of(file) else { return false };
        self.nodes().filter_map(imported_path).any(|path| is_within(&path, &module))
    }

    /// The main file, then the imported ones.
    pub fn trees(&self) -> impl Iterator<Item = &Tree> {
        std::iter::once(&*self.main).chain(self.imported.iter().map(|(_, tree)| tree))
    }

    pub fn main(&self) -> &Tree {
        &self.main
    }

    /// Whether a node may be held against this submission: in a section, only if it is that part's.
    pub fn answers_for(&self, node: Node<'_>) -> bool {
        let lines = self.own_lines.as_ref().filter(|_| std::ptr::eq(node.tree(), self.main()));
        lines.is_none_or(|lines| node.is(Kind::Module) || lines.iter().any(|own| own.contains(&node.line())))
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.trees().flat_map(|tree| tree.root().descendants())
    }

    pub fn prelude(&self) -> Option<&Tree> {
        self.prelude.0.as_ref()
    }

    /// Whether a dotted path starts in one of the student's own files.
    pub fn owns(&self, path: &str) -> bool {
        self.imported.iter().filter_map(|(file, _)| module_of(file)).any(|module| is_within(path, &module))
    }

    /// The place of a node, in whichever file it is.
    pub fn locate(&self, node: Node<'_>) -> Location {
        let file = self.imported.iter().find(|(_, tree)| std::ptr::eq(tree, node.tree()));
        Location { file: file.map(|(name, _)| name.clone()), ..node.into() }
    }
}

/// A place within a sentence: "line 3", or "line 3 of `helper.py`".
pub(crate) fn line_phrase(place: &Location) -> Part<'static> {
    match &place.file {
        Some(file) => message!("line {line} of `{file}`", line = place.line as usize, file = file).into(),
        None => Part::Line(place.line),
    }
}

fn module_of(file: &str) -> Option<String> {
    Some(file.strip_suffix(".py")?.trim_end_matches("/__init__").replace('/', "."))
}

/// Whether a dotted path is `module`, or names something in it.
pub(crate) fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The dotted path of what one name in an `import` statement brings in.
pub(crate) fn imported_path(alias: Node<'_>) -> Option<String> {
    let name = alias.name().filter(|_| alias.is(Kind::Alias))?;
    Some(match alias.parent()?.name().map(|module| module.trim_start_matches('.')) {
        Some(module) if !module.is_empty() => format!("{module}.{name}"),
        _ => name.to_owned(),
    })
}

/// The nodes that bind `name` at the top level of a tree.
pub(crate) fn top_level_bindings<'t>(tree: &'t Tree, name: &str) -> &'t [NodeId] {
    let mut variables = tree.scopes().variables().iter();
    let found = variables.find(|variable| variable.scope == ScopeId::MODULE && variable.name(tree) == name);
    found.map_or(&[], |variable| &variable.bindings)
}

/// Whether a node is a string on a line of its own, which students use as a comment.
pub(crate) fn is_bare_string(node: Node<'_>) -> bool {
    node.as_text().is_some() && node.parent().is_some_and(|parent| parent.is(Kind::Expr))
}

/// Whether a node only describes a type, or is part of the test `__name__ == "__main__"`.
pub(crate) fn is_boilerplate(node: Node<'_>) -> bool {
    let within = std::iter::once(node).chain(node.ancestors());
    within
        .take_while(|part| !part.kind().is_statement())
        .any(|part| matches!(part.field(), Field::Annotation | Field::Returns) || is_main_test(part))
        || node.is(Kind::If) && node.child(Field::Test).is_some_and(is_main_test)
}

fn is_main_test(node: Node<'_>) -> bool {
    node.is(Kind::Compare) && node.descendants().take(4).any(|part| part.as_name() == Some("__name__"))
}

/// Whether `word` can be a name in Python.
pub(crate) fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_numeric())
        && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
