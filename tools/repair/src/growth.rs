//! Stops a value that doubles on every pass. It would use up the time or the memory in a few lines,
//! sooner or later as the machine allows.

use pedalier_source::{Access, Field, Kind, Node, Op, Tree};

use crate::limits::MAX_GROWN_BYTES;
use crate::text::{span, splice};

/// The program with a check after each statement that can do so, on the same line.
pub(crate) fn checked(tree: &Tree) -> String {
    let check = |statement: Node<'_>| {
        let (place, end) = (growing(statement)?.text(), span(statement).end);
        Some((end..end, format!("; assert __import__('sys').getsizeof({place}) < {MAX_GROWN_BYTES}")))
    };
    splice(tree.text(), 0..tree.text().len(), tree.root().descendants().filter_map(check).collect())
}

/// The variable or attribute that a statement in a loop may multiply, or add to itself.
fn growing(statement: Node<'_>) -> Option<Node<'_>> {
    let place = match statement.kind() {
        Kind::Assign | Kind::AugAssign => statement.children().next()?,
        Kind::Expr => {
            let method = statement.child(Field::Value)?.child(Field::Func)?;
            method.child(Field::Value).filter(|_| method.name() == Some("extend"))?
        }
        _ => return None,
    };
    let is_repeated = statement.ancestors().any(|outer| outer.kind().is_loop());
    if !is_repeated || !matches!(place.kind(), Kind::Name | Kind::Attribute) || place.text().contains('\n') {
        return None;
    }
    let is_made_from_it = |node: &Node<'_>| {
        let mut sources = node.bindings().filter_map(Node::parent).flat_map(Node::descendants);
        node.same_code(place) || sources.any(|part| part.same_code(place) && is_whole(&part))
    };
    let copies =
        statement.descendants().filter(|node| *node != place && is_whole(node)).filter(is_made_from_it);
    let copies = copies.count() + usize::from(!statement.is(Kind::Assign));
    let multiplies =
        statement.descendants().any(|node| matches!(node.op(), Some(Op::Mult | Op::Pow | Op::LShift)));
    (copies > 1 || multiplies).then_some(place)
}

/// Whether a node is read for all of its value, and not for one item or as a position.
fn is_whole(node: &Node<'_>) -> bool {
    let index = node.parent().and_then(|parent| parent.child(Field::Slice));
    node.access() == Access::Load && index.is_none_or(|index| index.is(Kind::Slice))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_checked(body: &str) -> bool {
        let code = format!("while a:\n    {body}\n");
        let checked = checked(&Tree::parse(&code).unwrap());
        assert_eq!(
            Tree::parse(&checked).unwrap().root().end_line(),
            Tree::parse(&code).unwrap().root().end_line()
        );
        checked != code
    }

    #[test]
    fn only_what_can_double_is_checked() {
        for body in [
            "r = r * r",
            "a.r **= 2  # note",
            "s += s",
            "s.extend(s[1:])",
            "t = [1] + s; s += t",
            "s = s + s",
        ] {
            assert!(is_checked(body), "{body}");
        }
        for body in ["n += 1", "s = s + [a]", "s.append(a * 2)", "s += [s[0]]", "s[0] = a * 2", "a, b = b, a"]
        {
            assert!(!is_checked(body), "{body}");
        }
    }
}
