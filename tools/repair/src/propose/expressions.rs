//! Slips within a line: an operator, a bound, a constant, an extra call.

use pedalier_source::{Access, Field, Kind, Literal, Node, Op};

use super::{Proposer, parent_is, replaced};
use crate::text::{Expression, Precedence, Step, operator_spans, span};

/// Operators that are mistaken for each other, and the odds of that.
const OPERATORS: &[(&[Op], f64)] = &[
    (&[Op::Lt, Op::LtE], 1.2),
    (&[Op::Gt, Op::GtE], 1.2),
    (&[Op::Lt, Op::LtE, Op::Gt, Op::GtE], 0.8),
    (&[Op::Eq, Op::NotEq, Op::Lt, Op::LtE, Op::Gt, Op::GtE], 0.25),
    (&[Op::Eq, Op::NotEq], 0.8),
    (&[Op::In, Op::NotIn], 1.0),
    (&[Op::Is, Op::Eq], 0.05),
    (&[Op::IsNot, Op::NotEq], 0.05),
    (&[Op::Eq, Op::In], 0.1),
    (&[Op::NotEq, Op::NotIn], 0.1),
    (&[Op::And, Op::Or], 0.8),
    (&[Op::Add, Op::Sub], 0.5),
    (&[Op::Div, Op::FloorDiv, Op::Mod], 0.8),
    (&[Op::BitXor, Op::Pow, Op::Mult], 0.3),
    (&[Op::Add, Op::Sub, Op::Mult, Op::Div], 0.1),
];

/// Whether a node is an expression whose value is read, and which other code can stand in for.
pub(super) fn is_value(node: Node<'_>) -> bool {
    node.kind().is_expression()
        && node.access() == Access::Load
        && !matches!(node.kind(), Kind::Slice | Kind::Starred)
        && node.field() != Field::Func
        && !parent_is(node, &[Kind::JoinedStr])
}

pub(super) fn operator_steps(node: Node<'_>, op: Op) -> Vec<Step> {
    let text = |span: &std::ops::Range<usize>| {
        let is_spaced = node.tree().text()[..span.start].ends_with(' ')
            && node.tree().text()[span.end..].starts_with(' ');
        if is_spaced || !op.symbol().starts_with(char::is_alphabetic) {
            op.symbol().to_owned()
        } else {
            format!(" {} ", op.symbol())
        }
    };
    operator_spans(node).into_iter().flatten().map(|span| Step::Splice { text: text(&span), span }).collect()
}

impl Proposer<'_> {
    pub(super) fn change_expressions(&mut self, row: usize, variables: &[&str]) {
        let program = self.program;
        for node in program.node(row).into_iter().chain(program.parts(row)) {
            self.change_operator(row, node);
            self.change_name(row, node, variables);
            if is_value(node) {
                self.change_constant(row, node, variables);
                self.unwrap(row, node);
                self.rearrange(row, node, variables);
                self.change_ordering(row, node);
                self.change_text(row, node);
                self.wrap(row, node);
            }
        }
    }

    fn change_operator(&mut self, row: usize, node: Node<'_>) {
        let Some(op) = node.op() else { return };
        for (family, odds) in OPERATORS.iter().filter(|(family, _)| family.contains(&op)) {
            for other in family.iter().filter(|other| **other != op) {
                self.add(row, *odds, 1, operator_steps(node, *other));
            }
        }
    }

    fn change_constant(&mut self, row: usize, node: Node<'_>, variables: &[&str]) {
        let others: Vec<(String, f64)> = match (node.as_int(), node.literal()) {
            _ if node.parent().is_some_and(|parent| parent.as_int().is_some()) => return,
            (Some(number), _) => {
                let near = [
                    (number.saturating_add(1), 0.4),
                    (number.saturating_sub(1), 0.4),
                    (0, 0.2),
                    (1, 0.1),
                    (-number, 0.1),
                ];
                near.map(|(other, odds)| (other.to_string(), odds)).into()
            }
            (_, Some(Literal::Bool(truth))) => {
                vec![(if truth { "False" } else { "True" }.into(), 0.8), ("0".into(), 0.1)]
            }
            _ if node.size() == 1 && !node.is(Kind::Name) => {
                ["[]", "0", "()", "''", "False"].map(|empty| (empty.to_owned(), 0.2)).into()
            }
            _ => return,
        };
        let is_term = node.field() == Field::Right && parent_is(node, &[Kind::BinOp]);
        for (code, odds) in others.into_iter().filter(|(code, _)| !is_term || code != "0") {
            let precedence = if code.starts_with('-') { Precedence::Sign } else { Precedence::Atom };
            self.add(row, odds, 1, [Step::replace(node, &Expression { code, precedence })]);
        }
        for variable in variables {
            self.add(row, 0.05, 1, [Step::replace(node, &Expression::atom(*variable))]);
        }
    }

    /// A string in the wrong case, without its `f`, or nearly like a solution's.
    fn change_text(&mut self, row: usize, node: Node<'_>) {
        let (Some(text), code) = (node.as_text(), node.text()) else { return };
        if code.starts_with(['"', '\'']) && !code.contains('\\') {
            for other in [code.to_lowercase(), code.to_uppercase()].into_iter().filter(|other| other != code)
            {
                self.add(row, 0.3, 1, [replaced(node, other)]);
            }
            if text.contains('{') && !parent_is(node, &[Kind::Attribute]) {
                self.add(row, 2.0, 2, [replaced(node, format!("f{code}"))]);
            }
        }
        for ((other, code), odds) in self.material.texts.iter().filter(|((other, _), _)| *other != text) {
            let likeness = strsim::normalized_levenshtein(&text.to_lowercase(), &other.to_lowercase());
            if likeness >= 0.5 {
                self.add(row, 2.0 * odds * likeness, 1, [Step::replace(node, code)]);
            }
        }
    }

    /// Leaves only one part of an expression.
    fn unwrap(&mut self, row: usize, node: Node<'_>) {
        let receiver = node
            .child(Field::Func)
            .filter(|func| func.is(Kind::Attribute))
            .and_then(|func| func.child(Field::Value));
        let odds = if matches!(node.kind(), Kind::Compare | Kind::Call) { 0.12 } else { 0.3 };
        for part in node.children().chain(receiver).filter(|part| is_value(*part) && part.literal().is_none())
        {
            let odds = if part.field() == Field::Slice { odds / 2.0 } else { odds };
            self.add(row, odds, node.size() - part.size(), [Step::replace(node, &Expression::of(part))]);
        }
    }

    fn rearrange(&mut self, row: usize, node: Node<'_>, variables: &[&str]) {
        let operands: Vec<Node<'_>> = node.children().filter(|part| is_value(*part)).collect();
        let code = |node: Node<'_>| Expression::of(node).at_least(Precedence::Atom);
        if matches!(node.kind(), Kind::BoolOp | Kind::BinOp | Kind::Call | Kind::Tuple) {
            for pair in operands.windows(2) {
                let swap = [
                    Step::replace(pair[0], &Expression::of(pair[1])),
                    Step::replace(pair[1], &Expression::of(pair[0])),
                ];
                self.add(row, if node.is(Kind::BoolOp) { 0.5 } else { 0.15 }, 2, swap);
            }
        }
        match (node.kind(), node.children().collect::<Vec<_>>().as_slice()) {
            (Kind::Subscript, [owner, index])
                if owner.is(Kind::Attribute) || owner.is(Kind::Name) && owner.bindings().len() == 0 =>
            {
                self.add(row, 1.0, 1, [replaced(node, format!("{}({})", code(*owner), index.text()))]);
            }
            (Kind::Call, [owner, index]) if owner.as_name().is_some_and(|name| variables.contains(&name)) => {
                self.add(row, 1.0, 1, [replaced(node, format!("{}[{}]", code(*owner), index.text()))]);
            }
            // `len(items - 1)` for `len(items) - 1`
            (Kind::Call, [function, inner]) if inner.is(Kind::BinOp) => {
                if let (Some(op), [left, right]) = (inner.op(), &inner.children().collect::<Vec<_>>()[..]) {
                    let moved =
                        format!("{}({}) {} {}", function.text(), left.text(), op.symbol(), code(*right));
                    self.add(
                        row,
                        0.2,
                        3,
                        [Step::replace(
                            node,
                            &Expression { code: moved, precedence: Precedence::of_operator(op) },
                        )],
                    );
                }
            }
            // `x == 1 or 2` for `x == 1 or x == 2`
            (Kind::BoolOp, [first, second]) if first.is(Kind::Compare) && !second.is(Kind::Compare) => {
                if let Some(last) = first.children().last().and_then(|link| link.child(Field::Right)) {
                    let stem = &node.tree().text()[span(*first).start..span(last).start];
                    self.add(row, 1.0, 3, [replaced(*second, [stem, &code(*second)].concat())]);
                }
            }
            // A position where its item is meant, or the other way round.
            (Kind::Name, _) if !parent_is(node, &[Kind::Attribute]) => {
                for other in variables.iter().filter(|other| Some(**other) != node.name()) {
                    self.add(row, 0.02, 2, [replaced(node, format!("{other}[{}]", node.text()))]);
                    self.add(row, 0.01, 2, [replaced(node, format!("{}[{other}]", node.text()))]);
                }
            }
            _ => {}
        }
    }

    /// Sorting in the wrong direction, or in place where a value is needed.
    fn change_ordering(&mut self, row: usize, call: Node<'_>) {
        let Some(callee) = call.child(Field::Func) else { return };
        let owner = callee
            .child(Field::Value)
            .filter(|_| callee.is(Kind::Attribute) && !parent_is(call, &[Kind::Expr]));
        if matches!(callee.name(), Some("sort" | "sorted")) {
            self.add_keyword(row, call, "reverse=True", 2, 0.8);
            let function = call.list(Field::Args).find(|argument| argument.is(Kind::Lambda));
            function
                .into_iter()
                .for_each(|key| self.add(row, 1.0, 1, [replaced(key, format!("key={}", key.text()))]));
        }
        match (callee.name(), owner) {
            (Some("sort"), Some(owner)) => {
                let arguments: Vec<&str> =
                    std::iter::once(owner).chain(call.children().skip(1)).map(Node::text).collect();
                self.add(row, 1.0, 2, [replaced(call, format!("sorted({})", arguments.join(", ")))]);
            }
            (Some("reverse"), Some(owner)) => {
                self.add(row, 1.0, 4, [replaced(call, format!("{}[::-1]", owner.text()))])
            }
            _ => {}
        }
    }

    /// Adds `name=value` to a call that has no argument of that name.
    pub(super) fn add_keyword(&mut self, row: usize, call: Node<'_>, keyword: &str, size: usize, odds: f64) {
        if call.list(Field::Keywords).all(|own| own.name() != keyword.split('=').next().map(str::trim)) {
            let inside = call.text().strip_suffix(')').unwrap_or_default().trim_end();
            let (at, comma) =
                (span(call).start + inside.len(), if inside.ends_with(['(', ',']) { "" } else { ", " });
            self.add(row, odds, size, [Step::Splice { span: at..at, text: [comma, keyword].concat() }]);
        }
    }
}
