//! Puts expressions into other code, with parentheses only where they are needed.

use std::ops::Range;

use pedalier_source::{Field, Kind, Node, Op};

use super::span;

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precedence {
    Tuple,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Precedence {
    pub fn of_operator(op: Op) -> Precedence {
        match op {
            Op::Or => Precedence::Or,
            Op::And => Precedence::And,
            Op::Not => Precedence::Not,
            Op::BitOr | Op::BitXor | Op::BitAnd | Op::LShift | Op::RShift => Precedence::Bitwise,
            Op::Add | Op::Sub => Precedence::Sum,
            Op::Mult | Op::MatMult | Op::Div | Op::FloorDiv | Op::Mod => Precedence::Product,
            Op::Invert | Op::UAdd | Op::USub => Precedence::Sign,
            Op::Pow => Precedence::Power,
            _ => Precedence::Comparison,
        }
    }

    pub fn of(node: Node<'_>) -> Precedence {
        match node.kind() {
            Kind::Tuple if is_bare_tuple(node) => Precedence::Tuple,
            Kind::GeneratorExp if node.field() == Field::Args => Precedence::Tuple,
            Kind::NamedExpr | Kind::Yield | Kind::YieldFrom => Precedence::Tuple,
            Kind::IfExp | Kind::Lambda => Precedence::Conditional,
            Kind::Compare => Precedence::Comparison,
            _ => node.op().map_or(Precedence::Atom, Precedence::of_operator),
        }
    }

    /// The loosest expression that can stand, bare, where `node` does.
    pub fn needed_at(node: Node<'_>) -> Precedence {
        let Some(parent) = node.parent() else { return Precedence::Tuple };
        match (parent.kind(), node.field()) {
            (Kind::If | Kind::While | Kind::Assert, _) => Precedence::Conditional,
            (Kind::Subscript, Field::Slice) | (Kind::Comprehension, Field::Target) => Precedence::Tuple,
            (kind, _) if kind.is_statement() => Precedence::Tuple,
            (Kind::Attribute | Kind::Subscript | Kind::Await | Kind::Starred, _) | (_, Field::Func) => {
                Precedence::Atom
            }
            (Kind::Compare | Kind::Comparison, _) => Precedence::Bitwise,
            (Kind::IfExp | Kind::Comprehension, _) => Precedence::Or,
            (_, field) => match (parent.op().map(Precedence::of_operator), field) {
                (Some(Precedence::Power), _) => Precedence::Atom,
                (Some(Precedence::Bitwise), _) => Precedence::Sum,
                (Some(Precedence::Sum), Field::Right) => Precedence::Product,
                (Some(Precedence::Product), Field::Right) => Precedence::Sign,
                (own, _) => own.unwrap_or(Precedence::Conditional),
            },
        }
    }
}

/// Whether any parentheses at a tuple's start are only its first item's, as in `(a), (b)`.
fn is_bare_tuple(tuple: Node<'_>) -> bool {
    tuple.children().next().is_some_and(|first| {
        let text = tuple.tree().text();
        let until_comma = text[span(first).end..].split(',').next().unwrap_or_default();
        text[span(tuple).start..span(first).start].matches('(').count() <= until_comma.matches(')').count()
    })
}

/// The code of an expression, apart from any program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Expression {
    pub code: String,
    pub precedence: Precedence,
}

impl Expression {
    pub fn of(node: Node<'_>) -> Expression {
        // Across lines, it may rely on brackets around it.
        let precedence = if node.text().contains('\n') { Precedence::Tuple } else { Precedence::of(node) };
        Expression { code: node.text().to_owned(), precedence }
    }

    pub fn atom(code: impl Into<String>) -> Expression {
        Expression { code: code.into(), precedence: Precedence::Atom }
    }

    pub fn at_least(&self, needed: Precedence) -> String {
        if self.precedence < needed { format!("({})", self.code) } else { self.code.clone() }
    }

    /// The text to put in place of `node`'s.
    pub fn in_place_of(&self, node: Node<'_>) -> String {
        let text = node.tree().text();
        let (before, after) = (&text[..span(node).start], &text[span(node).end..]);
        let is_enclosed = before.ends_with('(') && after.starts_with(')');
        let needed = if is_enclosed { Precedence::Conditional } else { Precedence::needed_at(node) };
        let code = self.at_least(needed);
        // In `return(1, 2)` the old expression's own brackets kept words apart.
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        match before.ends_with(is_word) {
            true => format!(" {code}"),
            false if after.starts_with(is_word) => code + " ",
            false => code,
        }
    }
}

/// Where the operator of an operation, a link of a comparison or an augmented assignment is written.
/// For the last, that is without its `=`.
pub(crate) fn operator_spans(node: Node<'_>) -> Option<Vec<Range<usize>>> {
    let operands: Vec<Node<'_>> = match node.kind() {
        Kind::BinOp | Kind::BoolOp | Kind::AugAssign => node.children().collect(),
        Kind::Comparison => {
            let before = node.parent()?.children().take_while(|sibling| *sibling != node).last()?;
            vec![before, node.child(Field::Right)?]
        }
        _ => return None,
    };
    let symbol = node.op()?.symbol();
    let between = |pair: &[Node<'_>]| {
        let gap = span(pair[0]).end..span(pair[1]).start;
        let start = gap.start + node.tree().text().get(gap).filter(|gap| !gap.contains('#'))?.find(symbol)?;
        Some(start..start + symbol.len())
    };
    operands.windows(2).map(between).collect()
}
