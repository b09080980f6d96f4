//! Code that is missing around an expression, such as a call or a `- 1`.

use pedalier_source::{Field, Kind, Node, Op};

use super::expressions::operator_steps;
use super::{Proposer, parent_is};
use crate::text::{Expression, Precedence, Step};

/// Code around an expression: what goes before and after, how tightly the expression inside and the
/// result hold together, and the nodes that are added.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Wrapper<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub inside: Precedence,
    pub outside: Precedence,
    pub size: usize,
}

impl<'a> Wrapper<'a> {
    const fn around(before: &'a str, after: &'a str, size: usize) -> Self {
        Wrapper { before, after, inside: Precedence::Conditional, outside: Precedence::Atom, size }
    }

    const fn suffix(after: &'a str, precedence: Precedence, size: usize) -> Self {
        Wrapper { before: "", after, inside: precedence, outside: precedence, size }
    }

    pub fn wrap(&self, node: Node<'_>) -> Step {
        let code = [self.before, &Expression::of(node).at_least(self.inside), self.after].concat();
        Step::replace(node, &Expression { code, precedence: self.outside })
    }
}

type Fits = fn(Node<'_>) -> bool;

/// What is often missing, where, and the odds of that.
const WRAPPERS: &[(Wrapper<'_>, Fits, f64)] = &[
    (Wrapper::suffix(" + 1", Precedence::Sum, 2), is_count, 0.3),
    (Wrapper::suffix(" - 1", Precedence::Sum, 2), is_count, 0.3),
    (
        Wrapper { inside: Precedence::Not, outside: Precedence::Not, ..Wrapper::around("not ", "", 1) },
        is_condition,
        0.3,
    ),
    (Wrapper::around("[", "]", 1), is_added, 0.6),
    (Wrapper::around("(", ",)", 1), is_added, 0.1),
    (Wrapper::around("str(", ")", 2), is_added, 0.1),
    (Wrapper::around("list(", ")", 2), is_whole_value, 0.15),
    (Wrapper::around("tuple(", ")", 2), is_whole_value, 0.05),
    (Wrapper::around("list(", ")", 2), is_operand, 0.1),
    (Wrapper::around("tuple(", ")", 2), is_operand, 0.05),
    (Wrapper::around("len(", ")", 2), is_count, 0.15),
    (Wrapper::around("int(", ")", 2), |node| node.is(Kind::Call) || matches!(node.op(), Some(Op::Div)), 0.1),
    (Wrapper::around("float(", ")", 2), |node| node.text().starts_with("input("), 0.3),
    (Wrapper::around("range(", ")", 2), |node| node.field() == Field::Iter, 0.2),
    (Wrapper::around("range(len(", "))", 4), |node| node.field() == Field::Iter, 0.2),
    (Wrapper::around("enumerate(", ")", 2), |node| node.field() == Field::Iter, 0.05),
    (Wrapper::suffix("[:]", Precedence::Atom, 2), |node| node.is(Kind::Name) && is_whole_value(node), 0.2),
    (Wrapper::suffix("[::-1]", Precedence::Atom, 4), is_whole_value, 0.15),
    (Wrapper::suffix("()", Precedence::Atom, 1), |node| node.is(Kind::Attribute), 1.5),
];

fn is_condition(node: Node<'_>) -> bool {
    // A comparison is turned round by its operator instead.
    !node.is(Kind::Compare)
        && (matches!(node.field(), Field::Test | Field::Ifs) || parent_is(node, &[Kind::BoolOp]))
}

fn is_operand(node: Node<'_>) -> bool {
    parent_is(node, &[Kind::Compare, Kind::Comparison, Kind::BinOp]) && node.literal().is_none()
}

fn is_added(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.op() == Some(Op::Add)) && node.as_int().is_none()
}

fn is_whole_value(node: Node<'_>) -> bool {
    node.literal().is_none()
        && (node.field() == Field::Iter || parent_is(node, &[Kind::Return, Kind::Assign]))
}

fn is_count(node: Node<'_>) -> bool {
    let in_range = node.parent().and_then(|call| call.child(Field::Func)?.as_name()) == Some("range");
    let is_index = node.field() == Field::Slice || parent_is(node, &[Kind::Slice]);
    let may_be_number = matches!(node.kind(), Kind::Name | Kind::Call | Kind::BinOp);
    may_be_number
        && (in_range
            || is_index
            || parent_is(node, &[Kind::Return, Kind::Assign, Kind::Compare, Kind::Comparison]))
}

impl Proposer<'_> {
    pub(super) fn wrap(&mut self, row: usize, node: Node<'_>) {
        for (wrapper, _, odds) in WRAPPERS.iter().filter(|(_, fits, _)| fits(node)) {
            self.add(row, *odds, wrapper.size, [wrapper.wrap(node)]);
        }
    }

    /// Puts the same code around both sides of a comparison, which may also face the wrong way.
    pub(super) fn wrap_both_sides(
        &mut self,
        row: usize,
        comparison: Node<'_>,
        wrapper: &Wrapper<'_>,
        odds: f64,
    ) {
        let Some((left, link)) = comparison.child(Field::Left).zip(comparison.child(Field::Comparisons))
        else {
            return;
        };
        let Some(right) = link.child(Field::Right).filter(|right| right.literal().is_none()) else { return };
        let both = [wrapper.wrap(left), wrapper.wrap(right)];
        self.add(row, odds, 2 * wrapper.size, both.clone());
        if let Some(mirrored) = link.op().and_then(Op::mirrored).filter(|op| Some(*op) != link.op()) {
            self.add(
                row,
                odds / 2.0,
                2 * wrapper.size + 1,
                both.into_iter().chain(operator_steps(link, mirrored)),
            );
        }
    }
}
