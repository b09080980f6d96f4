//! Judges the facts and words the findings, in a file for each family.

mod control;
mod variables;

use pedalier_core::{Feedback, Label, Location, words};
use pedalier_source::{Node, Tree};

/// The most findings of one label that a submission gets. Later ones are dropped.
pub const MAX_FINDINGS_PER_LABEL: usize = 20;

/// Code quoted in a message is cut to this many characters.
const QUOTE_LENGTH: usize = 50;

/// Every kind of feedback that this crate gives.
pub fn labels() -> Vec<Label> {
    [&variables::LABELS[..], &control::LABELS].concat()
}

pub(crate) fn run(tree: &Tree) -> Vec<Feedback> {
    let mut found = Findings { tree, feedback: Vec::new() };
    variables::blanks(&mut found);
    control::check(&mut found);
    variables::check(&mut found);
    found.feedback
}

struct Findings<'a> {
    tree: &'a Tree,
    feedback: Vec<Feedback>,
}

impl Findings<'_> {
    fn add(&mut self, label: &Label, place: impl Into<Location>, word: impl FnOnce(Feedback) -> Feedback) {
        if !self.is_full(label) {
            self.feedback.push(word(label.feedback().at(place)));
        }
    }

    fn is_full(&self, label: &Label) -> bool {
        self.feedback.iter().filter(|earlier| earlier.label == label.name).count() >= MAX_FINDINGS_PER_LABEL
    }

    fn is_immutable(&self, _node: Node<'_>) -> bool {
        false
    }

    fn is_used_outside(&self, _name: &str) -> bool {
        false
    }
}

/// A node's code, short enough for a sentence.
fn code(node: Node<'_>) -> String {
    let text = node.text();
    let first_line = text.lines().next().unwrap_or_default();
    words::shorten(text, QUOTE_LENGTH.min(first_line.chars().count()))
}

/// The first line of a node, so that a whole block is not underlined.
fn header(node: Node<'_>) -> Location {
    let (start, length) = (node.span().start, node.text().lines().next().map_or(0, str::len));
    Location { span: Some(start..start + length as u32), ..Location::from(node.line()) }
}
