//! Slips in a name: another variable, function or attribute is meant, or `self.` is missing.

use indexmap::IndexSet;
use pedalier_source::{Access, Field, Kind, Node};
use strsim::normalized_levenshtein as likeness;

use super::{Proposer, parent_is, replaced};
use crate::text::{Step, unset_names};

/// Functions and methods that are mistaken for each other.
const NAMES: &[&[&str]] = &[
    &["min", "max"],
    &["any", "all"],
    &["int", "float", "str", "round"],
    &["list", "tuple", "sorted"],
    &["len", "sum"],
    &["append", "extend", "add"],
    &["pop", "remove"],
    &["index", "count", "find"],
    &["sort", "reverse"],
    &["upper", "lower"],
    &["isupper", "islower"],
    &["keys", "values", "items"],
    &["startswith", "endswith"],
    &["strip", "lstrip", "rstrip", "split"],
];

/// Whether two functions or methods are among those that are mistaken for each other.
pub(crate) fn are_confused(a: &str, b: &str) -> bool {
    NAMES.iter().any(|family| family.contains(&a) && family.contains(&b))
}

/// The same code with `other` as its last name.
fn renamed(node: Node<'_>, other: &str) -> Option<Step> {
    Some(replaced(node, [node.text().strip_suffix(node.name()?)?, other].concat()))
}

/// The first parameter of the method that a node is in.
fn own_object(node: Node<'_>) -> Option<&str> {
    let method = node
        .ancestors()
        .find(|outer| outer.kind().is_def())
        .filter(|def| parent_is(*def, &[Kind::ClassDef]))?;
    method.child(Field::Args)?.name()
}

impl Proposer<'_> {
    pub(super) fn change_name(&mut self, row: usize, node: Node<'_>, variables: &[&str]) {
        let Some(name) = node.name().filter(|_| matches!(node.kind(), Kind::Name | Kind::Attribute)) else {
            return;
        };
        let is_called = node.field() == Field::Func;
        for other in
            NAMES.iter().filter(|family| is_called && family.contains(&name)).flat_map(|family| *family)
        {
            self.add(row, 0.3, 1, renamed(node, other));
        }
        if let Some(object) = own_object(node) {
            self.change_attribute(row, node, name, object);
        }
        if node.is(Kind::Name) && is_called {
            let defs = node.tree().root().children().filter(|def| def.kind().is_def());
            for other in defs.filter_map(Node::name) {
                self.add(row, 0.1 + 2.0 * likeness(name, other), 1, [replaced(node, other)]);
            }
        } else if node.is(Kind::Name) {
            self.change_variable(row, node, name, variables);
        }
    }

    fn change_variable(&mut self, row: usize, node: Node<'_>, name: &str, variables: &[&str]) {
        let (is_unset, reads) = (node.bindings().len() == 0, node.reads().len());
        let is_read = node.access() == Access::Load;
        let odds = match is_read {
            _ if is_unset || reads == 0 => 1.0,
            true => 0.15,
            false => 0.05,
        };
        for other in variables.iter().filter(|other| **other != name) {
            let likeness = 1.0 + likeness(name, other);
            self.add(row, odds * likeness, 1, [replaced(node, *other)]);
            if is_unset && reads > 1 && node.reads().next() == Some(node) {
                self.add(row, 1.5 * likeness, reads, node.reads().map(|read| replaced(read, *other)));
            }
        }
        for unset in unset_names(node.tree()).filter(|_| !is_read) {
            self.add(row, odds.max(0.5), 1, [replaced(node, unset)]);
        }
        if is_read && !parent_is(node, &[Kind::Attribute, Kind::Subscript, Kind::BinOp]) {
            ["0", "1"].into_iter().for_each(|number| self.add(row, 0.03, 1, [replaced(node, number)]));
        }
        // Text without its quotes, or a constant as another language spells it.
        if is_unset && is_read && !parent_is(node, &[Kind::Attribute, Kind::Subscript]) {
            let is_meant = |word: &&str| word.to_lowercase().starts_with(&name.to_lowercase());
            for constant in ["True", "False", "None"].into_iter().filter(is_meant) {
                self.add(row, 2.0, 1, [replaced(node, constant)]);
            }
            self.add(row, 0.5, 1, [replaced(node, format!("\"{name}\""))]);
        }
    }

    /// Within a method, whose first parameter is `object`.
    fn change_attribute(&mut self, row: usize, node: Node<'_>, name: &str, object: &str) {
        let root = self.program.tree.root();
        let is_own = |one: &Node<'_>| one.child(Field::Value).and_then(Node::as_name) == Some(object);
        let uses = || root.find_all(Kind::Attribute).filter(is_own);
        let tested = self.material.exercise.attributes.iter().map(String::as_str);
        let known: IndexSet<&str> = uses().filter_map(Node::name).chain(tested).collect();
        let is_method =
            |name: &str| root.descendants().any(|def| def.kind().is_def() && def.name() == Some(name));
        if node.is(Kind::Name) && (known.contains(name) || is_method(name)) {
            let is_parameter =
                node.access() == Access::Load && node.bindings().any(|first| first.is(Kind::Arg));
            self.add(
                row,
                if is_parameter { 0.1 } else { 3.0 },
                2,
                [replaced(node, format!("{object}.{name}"))],
            );
        } else if node.is(Kind::Attribute) && is_own(&node) {
            let same: Vec<_> = uses().filter(|other| other.name() == Some(name)).collect();
            for other in known.iter().filter(|other| **other != name && is_method(other) == is_method(name)) {
                self.add(row, 0.1 + 2.0 * likeness(name, other).powi(2), 1, renamed(node, other));
                if same.len() > 1 && same[0] == node && uses().all(|one| one.name() != Some(other)) {
                    self.add(row, 1.5, same.len(), same.iter().filter_map(|one| renamed(*one, other)));
                }
            }
        }
    }
}
