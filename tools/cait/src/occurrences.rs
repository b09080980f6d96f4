//! Where each name occurs, so that a search can skip through a long block.

use pedalier_source::{Node, NodeId, Symbol, Tree};

/// Every named node of a tree, sorted by name and then by position.
pub(crate) struct Occurrences(Vec<(Symbol, NodeId)>);

impl Occurrences {
    pub(crate) fn of(tree: &Tree) -> Self {
        let mut all: Vec<_> =
            tree.root().descendants().filter_map(|node| Some((node.symbol()?, node.id()))).collect();
        all.sort_unstable();
        Occurrences(all)
    }

    /// The first statement that holds `name`, among `from` and the rest of its block.
    pub(crate) fn next_holding<'t>(&self, name: Symbol, from: Node<'t>) -> Option<Node<'t>> {
        let position = self.0.partition_point(|entry| *entry < (name, from.id()));
        let (_, id) = self.0.get(position).filter(|(found, _)| *found == name)?;
        let (occurrence, owner) = (from.tree().node(*id), from.parent()?);
        std::iter::once(occurrence)
            .chain(occurrence.ancestors())
            .take_while(|node| owner.contains(*node))
            .find(|node| node.parent() == Some(owner))
            .filter(|statement| statement.field() == from.field())
    }
}
