//! Follows a name through aliases and imports to what it stands for.

use pedalier_source::{Field, Kind, Node, ScopeId, Variable};

use crate::code::{Code, imported_path, top_level_bindings};

/// How many names and attributes are followed for one expression. Past that, it is unknown.
pub const MAX_ALIAS_STEPS: usize = 200;

/// What an expression stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin<'t> {
    /// Something that the student did not write, by its dotted path: `sum`, `math.sqrt`.
    Library(String),
    /// The student's own function or class.
    Own(&'t str),
    /// An attribute of some value.
    Method(&'t str),
}

/// Everything that an expression may stand for.
pub(crate) fn origins<'t>(code: &'t Code, expression: Node<'t>) -> Vec<Origin<'t>> {
    Search { code, steps: MAX_ALIAS_STEPS }.expression(expression)
}

/// Whether a call is certainly to the library function at one of these paths.
pub(crate) fn calls(code: &Code, call: Node<'_>, paths: &[&str]) -> bool {
    let callee = call.child(Field::Func).map(|callee| origins(code, callee)).unwrap_or_default();
    matches!(callee.as_slice(), [Origin::Library(path)] if paths.contains(&path.as_str()))
}

/// The module that a call such as `__import__("math")` loads.
pub(crate) fn module_loaded_by<'t>(call: Node<'t>) -> Option<&'t str> {
    let loads = matches!(call.child(Field::Func)?.name()?, "__import__" | "import_module");
    call.child(Field::Args).filter(|_| loads)?.as_text()
}

struct Search<'t> {
    code: &'t Code,
    steps: usize,
}

impl<'t> Search<'t> {
    fn expression(&mut self, node: Node<'t>) -> Vec<Origin<'t>> {
        let Some(steps) = self.steps.checked_sub(1) else { return Vec::new() };
        self.steps = steps;
        let value = node.child(Field::Value);
        let found = match node.kind() {
            Kind::Name => Some(self.name(node)),
            Kind::Attribute => value.zip(node.name()).map(|(owner, name)| self.attribute(owner, name)),
            Kind::NamedExpr => value.map(|value| self.expression(value)),
            Kind::IfExp | Kind::BoolOp => {
                let choices = node.children().filter(|choice| choice.field() != Field::Test);
                Some(choices.flat_map(|choice| self.expression(choice)).collect())
            }
            Kind::Subscript if value.and_then(Node::as_name) == Some("__builtins__") => node
                .child(Field::Slice)
                .and_then(Node::as_text)
                .map(|name| vec![Origin::Library(name.to_owned())]),
            Kind::Call if node.child(Field::Func).and_then(Node::as_name) == Some("getattr") => {
                let mut arguments = node.list(Field::Args);
                let asked = arguments.next().zip(arguments.next().and_then(Node::as_text));
                asked.map(|(owner, name)| self.attribute(owner, name))
            }
            Kind::Call => module_loaded_by(node).map(|module| vec![Origin::Library(module.to_owned())]),
            _ => None,
        };
        found.unwrap_or_default()
    }

    fn attribute(&mut self, owner: Node<'t>, name: &'t str) -> Vec<Origin<'t>> {
        let inside = |owner| match owner {
            Origin::Library(path) => Some(self.library(format!("{path}.{name}"), name)),
            _ => None,
        };
        let owners = Search { code: self.code, steps: self.steps / 2 }.expression(owner);
        let found: Vec<_> = owners.into_iter().filter_map(inside).collect();
        if found.is_empty() { vec![Origin::Method(name)] } else { found }
    }

    fn library(&self, path: String, name: &'t str) -> Origin<'t> {
        let builtin = ["builtins.", "__builtins__."].iter().find_map(|prefix| path.strip_prefix(prefix));
        match builtin {
            Some(builtin) => Origin::Library(builtin.to_owned()),
            None if path.rsplit_once('.').is_some_and(|(module, _)| self.code.owns(module)) => {
                Origin::Own(name)
            }
            None => Origin::Library(path),
        }
    }

    fn name(&mut self, read: Node<'t>) -> Vec<Origin<'t>> {
        let (Some(variable), Some(name)) = (read.variable(), read.name()) else { return Vec::new() };
        let bindings = reaching(read, variable);
        let mut found: Vec<_> = bindings.iter().flat_map(|binding| self.binding(*binding)).collect();
        let is_global = variable.scope == ScopeId::MODULE;
        // Data cannot be called, so `sum(xs)` means the builtin even beside `sum = 0`.
        let called_data = read.field() == Field::Func && bindings.iter().all(|binding| binds_data(*binding));
        if is_global && (bindings.is_empty() || called_data) {
            found.extend(self.outside(read, name));
        }
        found
    }

    /// What a name that the file does not bind may be.
    fn outside(&mut self, read: Node<'t>, name: &'t str) -> Vec<Origin<'t>> {
        let prelude = self.code.prelude();
        let given = prelude.and_then(|tree| Some(tree.node(*top_level_bindings(tree, name).last()?)));
        if let Some(import) = given.filter(|binding| binding.is(Kind::Alias)) {
            return self.binding(import);
        }
        let mut found = vec![Origin::Library(name.to_owned())];
        for tree in prelude.into_iter().chain([read.tree()]).filter(|tree| tree.has_kind(Kind::ImportFrom)) {
            for star in tree.root().children().filter_map(|import| imported_path(import.child(Field::Names)?))
            {
                let Some(module) = star.strip_suffix(".*") else { continue };
                if !self.code.owns(module) {
                    found.push(Origin::Library(format!("{module}.{name}")));
                } else if self.code.trees().any(|tree| !top_level_bindings(tree, name).is_empty()) {
                    return vec![Origin::Own(name)];
                }
            }
        }
        found
    }

    fn binding(&mut self, binding: Node<'t>) -> Vec<Origin<'t>> {
        let name = binding.name().unwrap_or_default();
        if let Some(path) = imported_path(binding) {
            let whole = binding.child(Field::AsName).is_some() || !name.contains('.');
            let path = if whole { path } else { name.split('.').next().unwrap_or(name).to_owned() };
            return vec![self.library(path, name)];
        }
        match assigned(binding) {
            Some(value) if value.is(Kind::Lambda) => vec![Origin::Own(name)],
            Some(value) => self.expression(value),
            None if binding.kind().is_def() || binding.is(Kind::ClassDef) => vec![Origin::Own(name)],
            None => Vec::new(),
        }
    }
}

/// The bindings whose value a read may see, the latest first.
fn reaching<'t>(read: Node<'t>, variable: &Variable) -> Vec<Node<'t>> {
    let (tree, scopes) = (read.tree(), read.tree().scopes());
    let runs_in = |node: Node<'_>| {
        scopes.outwards(scopes.scope_at(node.id())).find(|id| !scopes.scope(*id).kind.is_comprehension())
    };
    let in_order = runs_in(read) == Some(variable.scope) && !read.ancestors().any(|up| up.kind().is_loop());
    let owner = tree.node(scopes.scope(variable.scope).node);
    let mut found = Vec::new();
    for binding in variable.bindings.iter().rev().take(MAX_ALIAS_STEPS).map(|id| tree.node(*id)) {
        let statement = binding.statement().unwrap_or(binding);
        let is_simple = statement.child(Field::Body).is_none();
        let is_later = read.is_before(binding) || assigned(binding).is_some_and(|value| value.contains(read));
        if in_order && is_later && runs_in(binding) == Some(variable.scope) {
            continue;
        }
        let always_runs = statement.parent() == Some(owner) && (is_simple || statement == binding);
        if always_runs && statement.is(Kind::Delete) {
            break;
        }
        found.push(binding);
        if always_runs {
            break;
        }
    }
    found
}

/// The expression that a name or parameter is given, where it can be seen.
pub(crate) fn assigned(target: Node<'_>) -> Option<Node<'_>> {
    let parent = target.parent()?;
    match parent.kind() {
        _ if target.is(Kind::Arg) => target.child(Field::Default),
        Kind::Assign | Kind::AnnAssign | Kind::NamedExpr => parent.child(Field::Value),
        Kind::Tuple | Kind::List => {
            let values = parent.parent().filter(|assign| assign.is(Kind::Assign))?.child(Field::Value)?;
            let aligned = values.list(Field::Elts).count() == parent.children().count();
            let mut pairs = parent.children().zip(values.list(Field::Elts)).filter(|_| aligned);
            pairs.find(|(each, _)| *each == target).map(|(_, value)| value)
        }
        _ => None,
    }
}

/// Whether a binding clearly gives its name something that cannot be called.
fn binds_data(binding: Node<'_>) -> bool {
    let Some(value) = assigned(binding) else {
        return binding
            .parent()
            .is_some_and(|parent| matches!(parent.kind(), Kind::AugAssign | Kind::Delete));
    };
    match value.kind() {
        Kind::Call => {
            let makes_no_function = |function: Node<'_>| {
                let is_function = |node: Node<'_>| node.kind().is_def() || node.is(Kind::Lambda);
                function.kind().is_def() && !function.descendants().skip(1).any(is_function)
            };
            let callee = value.child(Field::Func).filter(|callee| callee.is(Kind::Name));
            callee.is_some_and(|callee| callee.bindings().all(makes_no_function))
        }
        Kind::Constant | Kind::BinOp | Kind::UnaryOp | Kind::JoinedStr | Kind::Compare => true,
        Kind::List | Kind::Tuple | Kind::Set | Kind::Dict => true,
        kind => kind.is_comprehension(),
    }
}
