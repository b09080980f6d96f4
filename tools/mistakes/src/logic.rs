//! What one condition says about another.

use pedalier_source::{Field, Node, Op};

use crate::look::Look;

/// A test such as `subject > limit`.
pub(crate) struct Bound<'t> {
    pub subject: Node<'t>,
    pub is_lower: bool,
    limit: f64,
}

impl<'t> Bound<'t> {
    pub fn of(test: Node<'t>) -> Option<Self> {
        let (subject, op, limit) = test.as_comparison().filter(|_| test.is_steady())?;
        matches!(op, Op::Gt | Op::GtE | Op::Lt | Op::LtE).then_some(Bound {
            subject,
            is_lower: matches!(op, Op::Gt | Op::GtE),
            limit: limit.as_number()?,
        })
    }

    /// Whether every number that passes it lies beyond the other's limit.
    pub fn is_stricter_than(&self, other: &Bound<'_>) -> bool {
        if self.is_lower { self.limit > other.limit } else { self.limit < other.limit }
    }
}

/// Whether `wider` is true whenever `test` is, as far as their forms show. Both must be steady.
pub(crate) fn implies(test: Node<'_>, wider: Node<'_>) -> bool {
    let is_tighter = |(own, other): (Bound<'_>, Bound<'_>)| {
        own.subject.same_code(other.subject) && own.is_lower == other.is_lower && own.is_stricter_than(&other)
    };
    let is_multiple = |((own, by), (other, other_by)): ((Node<'_>, i64), (Node<'_>, i64))| {
        own.same_code(other) && by.checked_rem(other_by) == Some(0)
    };
    test.same_code(wider)
        || test.op() == Some(Op::And) && test.children().any(|part| implies(part, wider))
        || Bound::of(test).zip(Bound::of(wider)).is_some_and(is_tighter)
        || divisibility(test).zip(divisibility(wider)).is_some_and(is_multiple)
}

/// For `number % divisor == 0`: the number and the divisor.
fn divisibility(test: Node<'_>) -> Option<(Node<'_>, i64)> {
    let (remainder, op, zero) = test.as_comparison()?;
    let is_even_split = remainder.op() == Some(Op::Mod) && op == Op::Eq && zero.as_int() == Some(0);
    is_even_split.then_some((remainder.child(Field::Left)?, remainder.child(Field::Right)?.as_int()?))
}
