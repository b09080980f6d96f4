//! Values that are written out, by a student or by an instructor.

use pedalier_core::GraderError;
use pedalier_source::{Field, Kind, Literal, Node, Op, Tree};

/// The value of a number without a sign.
pub(crate) fn number(node: Node<'_>) -> Option<f64> {
    match node.literal()? {
        Literal::Int(value) => Some(value as f64),
        Literal::BigInt(digits) => digits.parse().ok(),
        Literal::Float(value) => Some(value),
        _ => None,
    }
}

/// The expression that a tree consists of.
pub(crate) fn expression(tree: &Tree) -> Option<Node<'_>> {
    let statement = tree.root().child(Field::Body).filter(|first| first.is(Kind::Expr))?;
    statement.child(Field::Value).filter(|_| statement.following().next().is_none())
}

/// Whether an expression is made of constants and brackets alone.
pub(crate) fn is_literal(node: Node<'_>) -> bool {
    node.descendants().all(|part| {
        matches!(part.kind(), Kind::Constant | Kind::List | Kind::Tuple | Kind::Set | Kind::Dict)
            || matches!(part.kind(), Kind::DictEntry | Kind::JoinedStr)
            || part.op() == Some(Op::USub)
    })
}

/// Reads an instructor's Python literal.
pub(crate) fn parse_literal(text: &str) -> Result<Tree, GraderError> {
    let tree = Tree::parse(text.trim()).ok().filter(|tree| expression(tree).is_some_and(is_literal));
    tree.ok_or_else(|| {
        GraderError::new(format!("`{text}` is not a Python literal"))
            .fix(format!("if it is a string, give it quotes of its own: `'{text}'`"))
    })
}
