//! Small changes that may mend a program, each with its odds.

mod borrowed;
mod expressions;
mod missing;
mod names;
mod statements;
mod suspicion;
mod wrappers;

use pedalier_sandbox::Trial;
use pedalier_source::{Kind, Node};
use rustc_hash::FxHashSet;

pub(crate) use self::borrowed::Material;
pub(crate) use self::names::are_confused;
use self::suspicion::{is_passed_over, suspicion};
use crate::text::{Change, Outline, Step, span};

/// The most variables that are tried in one place.
const MAX_VARIABLES: usize = 16;

pub(crate) struct Proposal {
    pub change: Change,
    /// How likely it is to be needed, compared with others. About 1 for a common slip.
    pub odds: f64,
}

/// Collects the proposals for one program.
struct Proposer<'a> {
    program: &'a Outline,
    material: &'a Material<'a>,
    /// For each row, how much the failures point to it. 0 for rows that are not to be changed.
    suspicion: Vec<f64>,
    /// The labels of each row that the program has.
    rows: FxHashSet<&'a [u64]>,
    /// The cost that a change must stay below.
    bound: usize,
    proposals: Vec<Proposal>,
}

/// The changes to a failing program that cost less than `bound`, the likeliest last.
pub(crate) fn propose(
    program: &Outline,
    profile: &Trial,
    foreseen: &[u32],
    material: &Material<'_>,
    bound: usize,
) -> Vec<Proposal> {
    let suspicion = suspicion(program, profile, foreseen, material.function);
    let rows = program.rows.iter().map(|row| &row.labels[..]).collect();
    let mut proposer = Proposer { program, material, suspicion, rows, bound, proposals: Vec::new() };
    for row in 0..program.rows.len() {
        if proposer.suspicion[row] > 0.0 && !program.is_remark(row) {
            let variables = proposer.variables(row);
            if !(material.exercise.is_stateless && is_passed_over(program, profile, row)) {
                proposer.change_expressions(row, &variables);
                proposer.borrow_expressions(row);
            }
            proposer.change_statement(row, &variables);
            proposer.borrow_statements(row);
        }
    }
    proposer.borrow_changes();
    proposer.proposals.reverse();
    proposer.proposals.sort_by(|a, b| a.odds.total_cmp(&b.odds));
    proposer.proposals
}

fn parent_is(node: Node<'_>, kinds: &[Kind]) -> bool {
    node.parent().is_some_and(|parent| kinds.contains(&parent.kind()))
}

fn replaced(node: Node<'_>, text: impl Into<String>) -> Step {
    Step::Splice { span: span(node), text: text.into() }
}

impl<'a> Proposer<'a> {
    fn add(&mut self, row: usize, odds: f64, cost: usize, steps: impl IntoIterator<Item = Step>) {
        let odds = odds * self.suspicion.get(row).copied().unwrap_or_default();
        if cost < self.bound && odds > 0.0 {
            self.proposals
                .push(Proposal { change: Change { steps: steps.into_iter().collect(), cost }, odds });
        }
    }

    /// The variables that the function around a row sets, or else the module.
    fn variables(&self, row: usize) -> Vec<&'a str> {
        let (program, scopes) = (self.program, self.program.tree.scopes());
        let def = std::iter::once(row)
            .chain(program.headers(row))
            .filter_map(|row| program.node(row))
            .find(|node| node.kind().is_def());
        let holder = def.unwrap_or(program.tree.root());
        let is_data = |node: &Node<'_>| matches!(node.kind(), Kind::Name | Kind::Arg);
        let own = scopes.variables().iter().filter(|variable| {
            let first = variable.bindings.first().map(|id| program.tree.node(*id)).filter(is_data);
            first.is_some_and(|first| holder.contains(first) && (def.is_some() || variable.scope.0 == 0))
        });
        own.map(|variable| variable.name(&program.tree)).take(MAX_VARIABLES).collect()
    }
}
