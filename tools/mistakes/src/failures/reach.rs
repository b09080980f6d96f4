//! Which functions and methods a test's call can get to, judged by their names.

use std::collections::BTreeSet;

use pedalier_source::{Field, Kind, Node, Tree};
use pedalier_tifa::shape::{called_name, is_within};

use crate::look::Look;

pub(super) struct Reach<'t> {
    unreached: Vec<Node<'t>>,
    /// Those that are only ever called on a line of their own.
    unanswering: Vec<Node<'t>>,
}

impl<'t> Reach<'t> {
    /// Without a call that names part of the program, all of it may run.
    pub fn of(program: &'t Tree, call: Option<&Tree>) -> Self {
        let nodes = || program.root().descendants();
        let defs = || nodes().filter(|def| def.kind().is_def());
        let mut names = Names::default();
        let Some(call) = call.filter(|call| names_a_definition(call, program)) else {
            names.add(program.root());
            let unanswering = defs().filter(|def| names.has(*def) && !names.uses_result_of(*def)).collect();
            return Reach { unreached: Vec::new(), unanswering };
        };
        names.add(call.root());
        // The test looks at the value of its last line.
        let answer = call.root().children().last().and_then(|last| last.child(Field::Value));
        names.used.extend(answer.and_then(called_name));
        nodes()
            .filter(|node| node.is(Kind::Assign) && node.function().is_none())
            .for_each(|set_up| names.add(set_up));

        // An object that an earlier case made may have been through any of its methods.
        let mut owners = call.root().descendants().filter_map(Look::owner);
        let has_old_object = owners.any(|owner| owner.is(Kind::Name) && owner.bindings().len() == 0);
        let mut unreached: Vec<_> = defs().collect();
        loop {
            let is_reached = |def: &mut Node<'_>| {
                names.may_call(*def) || has_old_object && is_within(*def, Kind::ClassDef)
            };
            let reached: Vec<_> = unreached.extract_if(.., is_reached).collect();
            if reached.is_empty() {
                return Reach {
                    unreached,
                    unanswering: defs().filter(|def| !names.uses_result_of(*def)).collect(),
                };
            }
            reached.into_iter().for_each(|def| names.add(def));
        }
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

fn names_a_definition(call: &Tree, program: &Tree) -> bool {
    let definitions =
        program.root().descendants().filter(|node| node.kind().is_def() || node.is(Kind::ClassDef));
    definitions.filter_map(Node::name).any(|name| call.symbol(name).is_some())
}

/// The variables and attributes that some code mentions.
#[derive(Default)]
struct Names<'n> {
    all: BTreeSet<&'n str>,
    /// Those that are more than a call on a line of its own.
    used: BTreeSet<&'n str>,
}

impl<'n> Names<'n> {
    fn add(&mut self, code: Node<'n>) {
        for mention in code.descendants().filter(|node| matches!(node.kind(), Kind::Name | Kind::Attribute)) {
            let call = mention.parent().filter(|_| mention.field() == Field::Func);
            self.all.extend(mention.name());
            self.used
                .extend(mention.name().filter(|_| !call.is_some_and(|call| is_within(call, Kind::Expr))));
        }
    }

    fn has(&self, definition: Node<'_>) -> bool {
        definition.name().is_some_and(|name| self.all.contains(name))
    }

    fn uses_result_of(&self, def: Node<'_>) -> bool {
        def.name().is_some_and(|name| self.used.contains(name))
    }

    /// Python itself calls the special methods of a class in use, and would have called a misspelt one.
    fn may_call(&self, def: Node<'_>) -> bool {
        let is_special = def.name().is_some_and(|name| name.starts_with('_'));
        let is_in_use =
            |class: Node<'_>| self.has(class) || class.reads().any(|read| read.field() == Field::Bases);
        self.has(def) || is_special && def.parent().is_some_and(is_in_use)
    }
}
