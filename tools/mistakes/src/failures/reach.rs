//! Which functions and methods a test's call can get to, judged by their names.

use std::collections::BTreeSet;

use pedalier_source::{Field, Kind, Node, Tree};
use pedalier_tifa::shape::is_within;

use crate::look::Look;

pub(super) struct Reach<'t> {
    unreached: Vec<Node<'t>>,
    /// Those that are only ever called on a line of their own.
    unanswering: Vec<Node<'t>>,
}

impl<'t> Reach<'t> {
    /// Without a call that names part of the program, all of it may run.
    pub fn of(program: &'t Tree, call: Option<&Tree>) -> Self {
        let defs = || program.root().descendants().filter(|def| def.kind().is_def());
        let is_definition = |node: &Node<'_>| node.kind().is_def() || node.is(Kind::ClassDef);
        let call = call.filter(|call| {
            program
                .root()
                .descendants()
                .filter(is_definition)
                .filter_map(Node::name)
                .any(|name| call.symbol(name).is_some())
        });
        let (mut pending, mut unreached): (Vec<Node<'_>>, Vec<_>) = match call {
            Some(call) => {
                let is_set_up = |node: &Node<'_>| node.is(Kind::Assign) && node.function().is_none();
                (
                    program.root().descendants().filter(is_set_up).chain([call.root()]).collect(),
                    defs().collect(),
                )
            }
            None => (vec![program.root()], Vec::new()),
        };
        // An object that an earlier case made may have been through any of its methods.
        let has_old_object = call.is_some_and(|call| {
            let mut owners = call.root().descendants().filter_map(Look::owner);
            owners.any(|owner| owner.is(Kind::Name) && owner.bindings().len() == 0)
        });
        let answer = call.and_then(|call| call.root().children().last());
        let (mut named, mut used) = (BTreeSet::new(), BTreeSet::new());
        while let Some(region) = pending.pop() {
            for mention in
                region.descendants().filter(|node| matches!(node.kind(), Kind::Name | Kind::Attribute))
            {
                let is_discarded = mention.field() == Field::Func
                    && mention
                        .parent()
                        .is_some_and(|call| is_within(call, Kind::Expr) && call.parent() != answer);
                named.extend(mention.name());
                used.extend(mention.name().filter(|_| !is_discarded));
            }
            let is_named = |node: Node<'_>| node.name().is_some_and(|name| named.contains(name));
            // Python itself calls the special methods, and would have called a misspelt one.
            let is_reached = |def: &mut Node<'t>| {
                let is_special = def.name().is_some_and(|name| name.starts_with('_'));
                let is_implied = |class: Node<'_>| {
                    has_old_object
                        || is_special
                            && (is_named(class) || class.reads().any(|read| read.field() == Field::Bases))
                };
                is_named(*def)
                    || def.parent().filter(|class| class.is(Kind::ClassDef)).is_some_and(is_implied)
            };
            for def in unreached.extract_if(.., is_reached) {
                pending.push(def);
            }
        }
        let is_unanswering = |def: &Node<'_>| {
            def.name().is_some_and(|name| !used.contains(name) && (call.is_some() || named.contains(name)))
        };
        Reach { unreached, unanswering: defs().filter(is_unanswering).collect() }
    }

    /// Whether code in this function, or outside any, can run.
    pub fn includes(&self, function: Option<Node<'t>>) -> bool {
        function.is_none_or(|def| !self.unreached.contains(&def))
    }

    /// Whether anything can see what this function returns.
    pub fn uses_result_of(&self, function: Option<Node<'t>>) -> bool {
        function.is_none_or(|def| !self.unanswering.contains(&def))
    }
}
