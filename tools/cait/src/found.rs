//! One alignment of a pattern with a program.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use pedalier_core::Location;
use pedalier_source::{Field, Node, NodeId, Tree};
use smallvec::SmallVec;

type Record = (Arc<str>, NodeId);

/// Where a pattern matched, and what its placeholders stood for.
///
/// Indexing gives a name's spelling or a capture's code, and panics on an unknown placeholder.
///
/// ```
/// use std::sync::Arc;
///
/// use pedalier_cait::Pattern;
/// use pedalier_source::Tree;
///
/// let tree = Arc::new(Tree::parse("x = 1\nx = abs(x - 4)")?);
/// let found = Pattern::new("_v_ = _f_(_v_ - __e__)")?.search(&tree).first()?.unwrap();
/// assert_eq!((found.line(), &found["_v_"], &found["__e__"]), (2, "x", "4"));
/// assert_eq!(found.occurrences("_v_").count(), 2);
/// assert_eq!(found.call("_f_").map(|call| call.text()), Some("abs(x - 4)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Match {
    tree: Arc<Tree>,
    root: NodeId,
    /// Every occurrence of every placeholder, inherited ones first.
    records: SmallVec<[Record; 4]>,
}

impl Match {
    pub(crate) fn new(
        tree: Arc<Tree>,
        root: NodeId,
        previous: Option<&Match>,
        recorded: impl Iterator<Item = Record>,
    ) -> Self {
        let mut records = previous.map(|previous| previous.records.clone()).unwrap_or_default();
        let inherited = records.len();
        for record in recorded {
            if !records[..inherited].contains(&record) {
                records.push(record);
            }
        }
        Match { tree, root, records }
    }

    /// The program that was searched.
    pub fn tree(&self) -> &Arc<Tree> {
        &self.tree
    }

    /// The node that the pattern matched; for several statements, the first of them.
    pub fn root(&self) -> Node<'_> {
        self.tree.node(self.root)
    }

    /// The line that it starts on.
    pub fn line(&self) -> u32 {
        self.root().line()
    }

    /// Whether it has this placeholder.
    pub fn contains(&self, placeholder: &str) -> bool {
        self.node(placeholder).is_some()
    }

    /// The spelling of a `_name_`, or the code of a `__part__`.
    pub fn get(&self, placeholder: &str) -> Option<&str> {
        let node = self.node(placeholder)?;
        if is_capture(placeholder) { Some(node.text()) } else { node.name() }
    }

    /// The first node that a placeholder stood for.
    pub fn node(&self, placeholder: &str) -> Option<Node<'_>> {
        self.occurrences(placeholder).next()
    }

    /// Every node that a placeholder stood for, in the pattern's order.
    pub fn occurrences<'m>(&'m self, placeholder: &str) -> impl Iterator<Item = Node<'m>> {
        self.records.iter().filter(move |(name, _)| **name == *placeholder).map(|(_, id)| self.tree.node(*id))
    }

    /// The call whose function or method a placeholder named.
    pub fn call(&self, placeholder: &str) -> Option<Node<'_>> {
        self.occurrences(placeholder).find(|name| name.field() == Field::Func)?.parent()
    }

    /// Its placeholders, each once, with their first nodes.
    pub fn placeholders(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        let is_first =
            |index: usize, name: &str| self.records[..index].iter().all(|(seen, _)| **seen != *name);
        let firsts = self.records.iter().enumerate().filter(move |(index, (name, _))| is_first(*index, name));
        firsts.map(|(_, (name, id))| (&**name, self.tree.node(*id)))
    }

    /// Each `_name_` with its spelling.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let names = self.placeholders().filter(|(placeholder, _)| !is_capture(placeholder));
        names.filter_map(|(placeholder, node)| Some((placeholder, node.name()?)))
    }

    /// Those of its [`names`](Self::names) that are called or defined as functions.
    pub fn functions(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_function = |node: Node<'_>| node.field() == Field::Func || node.kind().is_def();
        self.names().filter(move |(placeholder, _)| self.occurrences(placeholder).any(is_function))
    }

    /// Each `__part__` with its node.
    pub fn captures(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.placeholders().filter(|(placeholder, _)| is_capture(placeholder))
    }
}

fn is_capture(placeholder: &str) -> bool {
    placeholder.starts_with("__")
}

impl Index<&str> for Match {
    type Output = str;

    fn index(&self, placeholder: &str) -> &str {
        self.get(placeholder).unwrap_or_else(|| panic!("the pattern has no placeholder `{placeholder}`"))
    }
}

impl From<&Match> for Location {
    fn from(found: &Match) -> Self {
        found.root().into()
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Match at line {} ", self.line())?;
        f.debug_map().entries(self.placeholders().map(|(name, _)| (name, &self[name]))).finish()
    }
}
