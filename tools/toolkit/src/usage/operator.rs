//! Operators.

use pedalier_core::{Component, GraderError, message, words};
use pedalier_source::{Field, Kind, Node, Op};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Subject, Usage, Use};
use crate::code::Code;

/// The subject of [`EnsureOperator`](super::EnsureOperator) and its opposite.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Operator {
    /// The operator as Python writes it. `+` also covers `+=`, while `+=` covers only itself.
    operator: String,
}

impl<const ENSURE: bool> Usage<Operator, ENSURE> {
    /// A rule on an operator, such as `%`, `and` or `+=`.
    pub fn new(operator: impl Into<String>) -> Self {
        Usage::of(Operator { operator: operator.into() })
    }
}

impl Operator {
    fn judge(&self, node: Node<'_>) -> Option<bool> {
        let op = node.op()?;
        let wanted = self.operator.as_str();
        if op.symbol() != wanted {
            let updates = node.is(Kind::AugAssign) && wanted.strip_suffix('=') == Some(op.symbol());
            let negated = matches!((wanted, op), ("in" | "not", Op::NotIn) | ("is" | "not", Op::IsNot));
            return (updates || negated).then_some(updates || wanted != "not");
        }
        match op {
            // The sign of `-1` is part of the number, and that of `-x` is no subtraction.
            Op::USub | Op::UAdd => node.child(Field::Operand)?.literal().is_none().then_some(false),
            Op::Mod if node.child(Field::Left).and_then(Node::as_text).is_some() => Some(false),
            _ => Some(true),
        }
    }
}

impl Subject for Operator {
    fn prepare(&mut self) -> Result<(), GraderError> {
        let symbols = || Op::all().iter().filter(|op| !matches!(op, Op::UAdd | Op::USub));
        let updates = |op: &Op| *op <= Op::FloorDiv && self.operator.strip_suffix('=') == Some(op.symbol());
        match symbols().any(|op| op.symbol() == self.operator || updates(op)) {
            true => Ok(()),
            false => Err(GraderError::new(format!("`{}` is not an operator", self.operator))
                .fix(words::choose_from(&self.operator, symbols().map(|op| op.symbol())))),
        }
    }

    fn find<'t>(&self, code: &'t Code) -> Vec<Use<'t>> {
        let mut uses = Use::all(code, |node| self.judge(node));
        // `a and b and c` is one node with two operators.
        let repeats = |found: &Use<'t>| {
            let extra = found.node.list(Field::Values).skip(2);
            extra.map(|operand| Use::new(operand, true))
        };
        uses.extend(uses.iter().flat_map(repeats).collect::<Vec<_>>());
        uses
    }

    fn describe(&self) -> Component {
        message!("the `{operator}` operator", operator = &self.operator)
    }
}
