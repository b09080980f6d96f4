//! Programs as text: their rows, edits to them, and the edits between two of them.

mod align;
mod compare;
mod expression;
mod outline;
mod steps;

pub(crate) use align::{labels, string_distance};
pub(crate) use compare::changes_between;
pub(crate) use expression::{Expression, Precedence, operator_spans};
pub(crate) use outline::{Outline, Snippet};
pub(crate) use steps::{Change, Step};

/// A node's bytes, for slicing its tree's text.
pub(crate) fn span(node: pedalier_source::Node<'_>) -> std::ops::Range<usize> {
    node.span().start as usize..node.span().end as usize
}

#[cfg(test)]
mod tests;
