//! Turning values into text.

use pedalier_source::{Field, Kind, Literal, Node};

use super::{Operand, Walker, part};
use crate::facts::Problem;
use crate::heap::Shape;
use crate::value::{Family as F, Value};

/// The last characters of the formats that only numbers take.
const NUMBER_FORMATS: &str = "bcdeEfFgGnoxX%,";

impl<'t> Walker<'t> {
    /// One field of an f-string.
    pub(super) fn format_field(&mut self, field: Node<'t>) -> Value {
        let (source, value) = self.operand(part(field, Field::Value));
        let format = field.child(Field::FormatSpec).map(|format| self.operand(format));
        let is_plain = field.name().is_none();
        self.show((source, value), is_plain && self.tree.symbol("__format__").is_none());
        let last_piece = format.filter(|_| is_plain).and_then(|format| format.0.children().last());
        if let Some(Literal::Str(ending)) = last_piece.and_then(Node::literal) {
            let attempt = self.each(value, |walker, value| {
                let is_refused = match walker.heap.family(value) {
                    F::STR => ending.ends_with(|last| NUMBER_FORMATS.contains(last)),
                    F::FLOAT => ending.ends_with('d'),
                    family => family.is(F::NONE.or(F::MUTABLE).or(F::TUPLE).or(F::FUNCTION)),
                };
                if is_refused {
                    Err(walker.fault(Problem::BadFormat, (source, value), format))
                } else {
                    Ok(value)
                }
            });
            self.judge(field, attempt);
        }
        Value::STR
    }

    /// Follows an instance's `__str__`. `is_sure` says that Python calls it here, and no other method.
    #[inline]
    pub(super) fn show(&mut self, (source, value): Operand<'t>, is_sure: bool) {
        let Some(Shape::Instance(class)) = self.heap.shape(value) else { return };
        let method = ["__str__", "__repr__"]
            .into_iter()
            .find_map(|name| Some((name, self.class_member(class, name)?)));
        let Some((name, Value::Object(method))) = method else { return };
        let Some(result) = self.call_method(source, value, name, None).filter(|_| is_sure) else { return };
        let def = self.tree.node(self.heap[method].site);
        let attempt = match self.heap.family(result).meets(F::STR) {
            true => Ok(result),
            false => Err(self.fault(Problem::NotText, (source, result), None)),
        };
        self.judge(def, attempt);
    }

    /// Whether an expression is the name that `except ... as` gave to an error.
    pub(super) fn is_caught_error(&self, node: Node<'t>) -> bool {
        let is_handler = |id: &_| self.tree.node(*id).is(Kind::ExceptHandler);
        let variable = node.variable().filter(|variable| !variable.bindings.is_empty());
        variable.is_some_and(|variable| variable.bindings.iter().all(is_handler))
    }
}
