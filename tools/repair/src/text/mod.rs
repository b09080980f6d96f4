//! Programs as text: their rows, edits to them, and the edits between two of them.

mod align;
mod compare;
mod expression;
mod outline;
mod steps;

use std::ops::Range;

use pedalier_source::{Field, Node, Tree};

pub(crate) use align::{labels, string_distance};
pub(crate) use compare::changes_between;
pub(crate) use expression::{Expression, Precedence, operator_spans};
pub(crate) use outline::{Outline, Snippet};
pub(crate) use steps::{Change, Step};

/// A node's bytes, for slicing its tree's text.
pub(crate) fn span(node: Node<'_>) -> Range<usize> {
    node.span().start as usize..node.span().end as usize
}

/// The names that a program never sets and reads as data. One that is only called may be a builtin.
pub(crate) fn unset_names(program: &Tree) -> impl Iterator<Item = &str> {
    let unset = program.scopes().variables().iter().filter(|variable| variable.bindings.is_empty());
    let data =
        unset.filter(|variable| variable.reads.iter().any(|id| program.node(*id).field() != Field::Func));
    data.map(|variable| variable.name(program))
}

/// A stretch of text, with some parts of it replaced.
pub(crate) fn splice(text: &str, whole: Range<usize>, mut parts: Vec<(Range<usize>, String)>) -> String {
    parts.sort_by_key(|(span, _)| span.start);
    parts.dedup_by_key(|(span, _)| span.start);
    let (mut result, mut done) = (String::new(), whole.start);
    for (span, new) in parts {
        result.extend([&text[done..span.start], &new]);
        done = span.end;
    }
    result + &text[done..whole.end]
}

#[cfg(test)]
mod tests;
