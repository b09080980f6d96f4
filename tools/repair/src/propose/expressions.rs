//! Slips within a line: an operator, a bound, a constant, a name, a missing or extra call.

use pedalier_source::{Access, Field, Kind, Literal, Node, Op};

use super::Proposer;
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

/// Functions and methods that are mistaken for each other.
const NAMES: &[&[&str]] = &[
    &["min", "max"],
    &["any", "all"],
    &["int", "float", "str", "round"],
    &["list", "tuple", "sorted"],
    &["len", "sum"],
    &["append", "extend", "add"],
    &["pop", "remove"],
    &["index", "count", "find"],
    &["sort", "reverse"],
    &["upper", "lower"],
    &["isupper", "islower"],
    &["keys", "values", "items"],
    &["startswith", "endswith"],
    &["strip", "lstrip", "rstrip", "split"],
];

/// Whether two functions or methods are among those that are mistaken for each other.
pub(crate) fn are_confused(a: &str, b: &str) -> bool {
    NAMES.iter().any(|family| family.contains(&a) && family.contains(&b))
}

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

fn parent_is(node: Node<'_>, kinds: &[Kind]) -> bool {
    node.parent().is_some_and(|parent| kinds.contains(&parent.kind()))
}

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

/// Whether a node is an expression whose value is read, and which other code can stand in for.
pub(super) fn is_value(node: Node<'_>) -> bool {
    node.kind().is_expression()
        && node.access() == Access::Load
        && !matches!(node.kind(), Kind::Slice | Kind::Starred)
        && node.field() != Field::Func
        && !parent_is(node, &[Kind::JoinedStr])
}

fn splice(node: Node<'_>, text: impl Into<String>) -> Step {
    Step::Splice { span: span(node), text: text.into() }
}

fn operator_steps(node: Node<'_>, op: Op) -> Vec<Step> {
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
                for (wrapper, _, odds) in WRAPPERS.iter().filter(|(_, fits, _)| fits(node)) {
                    self.add(row, *odds, wrapper.size, [wrapper.wrap(node)]);
                }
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

    fn change_name(&mut self, row: usize, node: Node<'_>, variables: &[&str]) {
        let Some(name) = node.name().filter(|_| matches!(node.kind(), Kind::Name | Kind::Attribute)) else {
            return;
        };
        let Some(stem) = node.text().strip_suffix(name) else { return };
        let is_called = node.field() == Field::Func;
        for other in
            NAMES.iter().filter(|family| is_called && family.contains(&name)).flat_map(|family| *family)
        {
            self.add(row, 0.3, 1, [splice(node, [stem, other].concat())]);
        }
        let Some(variable) = node.variable().filter(|_| node.is(Kind::Name)) else { return };
        let tree = node.tree();
        if is_called {
            let defs = tree.root().children().filter(|def| def.kind().is_def()).filter_map(Node::name);
            defs.for_each(|other| {
                self.add(
                    row,
                    0.1 + 2.0 * strsim::normalized_levenshtein(name, other),
                    1,
                    [splice(node, other)],
                )
            });
            return;
        }
        let is_unset = variable.bindings.is_empty();
        let is_unused = variable.reads.is_empty();
        for other in variables.iter().filter(|other| **other != name) {
            let likeness = 1.0 + strsim::normalized_levenshtein(name, other);
            let odds = if is_unset || is_unused {
                1.0
            } else if node.access() == Access::Load {
                0.15
            } else {
                0.05
            };
            self.add(row, odds * likeness, 1, [splice(node, *other)]);
            if is_unset && variable.reads.len() > 1 && variable.reads[0] == node.id() {
                self.add(
                    row,
                    1.5 * likeness,
                    variable.reads.len(),
                    variable.reads.iter().map(|read| splice(tree.node(*read), *other)),
                );
            }
        }
        if node.access() == Access::Load && !parent_is(node, &[Kind::Attribute, Kind::Subscript, Kind::BinOp])
        {
            ["0", "1"].into_iter().for_each(|number| self.add(row, 0.03, 1, [splice(node, number)]));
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
                if owner.is(Kind::Attribute)
                    || owner.variable().is_some_and(|name| name.bindings.is_empty()) =>
            {
                self.add(row, 1.0, 1, [splice(node, format!("{}({})", code(*owner), index.text()))]);
            }
            (Kind::Call, [owner, index]) if owner.as_name().is_some_and(|name| variables.contains(&name)) => {
                self.add(row, 1.0, 1, [splice(node, format!("{}[{}]", code(*owner), index.text()))]);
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
                    self.add(row, 1.0, 3, [splice(*second, [stem, &code(*second)].concat())]);
                }
            }
            // A position where its item is meant, or the other way round.
            (Kind::Name, _) if !parent_is(node, &[Kind::Attribute]) => {
                for other in variables.iter().filter(|other| Some(**other) != node.name()) {
                    self.add(row, 0.02, 2, [splice(node, format!("{other}[{}]", node.text()))]);
                    self.add(row, 0.01, 2, [splice(node, format!("{}[{other}]", node.text()))]);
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
                .for_each(|key| self.add(row, 1.0, 1, [splice(key, format!("key={}", key.text()))]));
        }
        match (callee.name(), owner) {
            (Some("sort"), Some(owner)) => {
                let arguments: Vec<&str> =
                    std::iter::once(owner).chain(call.children().skip(1)).map(Node::text).collect();
                self.add(row, 1.0, 2, [splice(call, format!("sorted({})", arguments.join(", ")))]);
            }
            (Some("reverse"), Some(owner)) => {
                self.add(row, 1.0, 4, [splice(call, format!("{}[::-1]", owner.text()))])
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
