//! Which of the student's functions use which.

use std::collections::{BTreeMap, BTreeSet};

use pedalier_source::{Field, Kind, Node, NodeId, Tree};

use crate::origin::assigned;

/// The function or lambda whose body holds a node.
pub(crate) fn enclosing_function(node: Node<'_>) -> Option<Node<'_>> {
    let scopes = node.tree().scopes();
    let openers =
        scopes.outwards(scopes.scope_at(node.id())).map(|id| node.tree().node(scopes.scope(id).node));
    openers.into_iter().find(|opener| opener.kind().is_def() || opener.is(Kind::Lambda))
}

/// The nodes of this kind in a function, but not in the functions inside it.
pub(crate) fn own_nodes(function: Node<'_>, kind: Kind) -> impl Iterator<Item = Node<'_>> {
    function.find_all(kind).filter(move |node| enclosing_function(*node) == Some(function))
}

/// A place where one of the student's functions is named.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'t> {
    pub node: Node<'t>,
    pub function: Node<'t>,
    /// False where only the name agrees, as for a method of an unknown value.
    pub certain: bool,
}

/// Every mention of a function, class or method that the file defines, in order.
pub(crate) fn mentions(tree: &Tree) -> Vec<Mention<'_>> {
    let mut methods: BTreeMap<&str, Vec<Node<'_>>> = BTreeMap::new();
    for method in tree.root().find_all(Kind::ClassDef).flat_map(|class| class.list(Field::Body)) {
        methods.entry(method.name().unwrap_or_default()).or_default().push(method);
    }
    let mut defined: Vec<Option<Node<'_>>> = Vec::new();
    for variable in tree.scopes().variables() {
        let definition = |id: &NodeId| match tree.node(*id) {
            binding if binding.kind().is_def() || binding.is(Kind::ClassDef) => Some(binding),
            binding => assigned(binding).filter(|value| value.is(Kind::Lambda)),
        };
        defined.push(variable.bindings.iter().rev().find_map(definition));
    }
    let mut found = Vec::new();
    for node in tree.root().descendants() {
        if node.is(Kind::Attribute) {
            let owner = node.child(Field::Value).and_then(Node::as_name);
            for method in node.name().and_then(|name| methods.get(name)).into_iter().flatten() {
                let is_own_class = method.parent().is_some_and(|class| {
                    owner == class.name() || matches!(owner, Some("self" | "cls")) && class.contains(node)
                });
                found.push(Mention { node, function: *method, certain: is_own_class });
            }
        } else if let Some(variable) = node.variable().filter(|_| node.is(Kind::Name))
            && let Some(function) = defined[variable.id.0 as usize]
            && variable.reads.binary_search(&node.id()).is_ok()
        {
            found.push(Mention { node, function, certain: true });
        }
    }
    found
}

/// The given nodes, and every definition that they may use, however indirectly.
pub(crate) fn reachable<'t>(tree: &'t Tree, from: impl IntoIterator<Item = Node<'t>>) -> Vec<Node<'t>> {
    let mentions = mentions(tree);
    let mut found: Vec<_> = from.into_iter().collect();
    let mut seen: BTreeSet<_> = found.iter().map(|node| node.id()).collect();
    let mut done = 0;
    while let Some(&user) = found.get(done) {
        let first = mentions.partition_point(|mention| mention.node.is_before(user));
        let inside = mentions[first..].iter().take_while(|mention| user.contains(mention.node));
        found.extend(inside.map(|mention| mention.function).filter(|function| seen.insert(function.id())));
        done += 1;
    }
    found
}

/// The mentions through which a function leads back to itself.
pub(crate) fn recursive_mentions(tree: &Tree) -> Vec<Mention<'_>> {
    let through_super = |node: Node<'_>| node.text().starts_with("super(");
    let mut edges: BTreeMap<NodeId, Vec<Mention<'_>>> = BTreeMap::new();
    for mut mention in mentions(tree).into_iter().filter(|mention| !through_super(mention.node)) {
        mention.certain &= mention.node.field() == Field::Func;
        // `lambda: f()` or a nested helper inside `f` is followed from its own mentions.
        let mut user = enclosing_function(mention.node);
        while let Some(lambda) = user.filter(|user| user.is(Kind::Lambda) && user.field() != Field::Value) {
            user = enclosing_function(lambda);
        }
        user.into_iter().for_each(|user| edges.entry(user.id()).or_default().push(mention));
    }
    let leads_to = |from: NodeId, goal: NodeId, only_certain: bool| {
        let (mut seen, mut waiting) = (BTreeSet::from([from]), vec![from]);
        while let Some(next) = waiting.pop().filter(|_| !seen.contains(&goal)) {
            let onward = edges.get(&next).into_iter().flatten().filter(|edge| edge.certain || !only_certain);
            waiting.extend(onward.map(|edge| edge.function.id()).filter(|id| seen.insert(*id)));
        }
        seen.contains(&goal)
    };
    let mut found = Vec::new();
    for (user, uses) in &edges {
        // Every cycle has an edge to the same function or a later one, so only those are tried.
        for edge in uses.iter().filter(|edge| edge.function.id() >= *user) {
            if leads_to(edge.function.id(), *user, false) {
                let certain = edge.certain && leads_to(edge.function.id(), *user, true);
                found.push(Mention { certain, ..*edge });
            }
        }
    }
    found
}
