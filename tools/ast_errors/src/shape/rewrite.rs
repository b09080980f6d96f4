//! Which ways of writing a program mean the same.

use pedalier_source::{Field, Kind, Literal, Node, Op, Variable};

/// The statements of a block that do something, with its functions first and in order of name.
pub(super) fn statements(owner: Node<'_>, field: Field) -> impl Iterator<Item = Node<'_>> {
    let mut hoisted = Vec::new();
    if owner.list(field).skip(1).any(|statement| statement.kind().is_def()) {
        let mut after_call = false;
        for statement in owner.list(field) {
            if !statement.kind().is_def() {
                after_call = after_call || statement.find_all(Kind::Name).any(names_function);
            } else if can_hoist(statement, after_call) {
                hoisted.push(statement);
            }
        }
    }
    let mut by_name = hoisted.clone();
    by_name.sort_by_key(|def| def.name());
    let stays = move |node: &Node<'_>| hoisted.binary_search_by_key(&node.id(), |def| def.id()).is_err();
    by_name.into_iter().chain(owner.list(field).filter(stays).filter(|statement| !does_nothing(*statement)))
}

fn names_function(name: Node<'_>) -> bool {
    name.variable()
        .is_some_and(|variable| variable.bindings.iter().any(|at| name.tree().node(*at).kind().is_def()))
}

/// Whether a `def` would mean the same at the top of its block.
fn can_hoist(def: Node<'_>, after_call: bool) -> bool {
    let Some(variable) = def.variable() else { return false };
    let used_too_early = after_call && variable.reads.first().is_some_and(|read| *read < def.id());
    let mut defaults =
        def.children().filter(|child| child.is(Kind::Arg)).filter_map(|arg| arg.child(Field::Default));
    variable.bindings.len() == 1
        && !used_too_early
        && def.child(Field::Decorators).is_none()
        && defaults.all(|default| default.find_all(Kind::Name).next().is_none())
}

/// The statement whose body ends with this one, perhaps in the last branch of an `if`.
fn ends(statement: Node<'_>) -> Option<Node<'_>> {
    let mut inner = statement;
    loop {
        let outer = inner.parent().filter(|_| inner.following().next().is_none())?;
        if !outer.is(Kind::If) {
            return (inner.field() == Field::Body).then_some(outer);
        }
        inner =
            Some(outer).filter(|_| inner.field() == Field::OrElse || outer.child(Field::OrElse).is_none())?;
    }
}

/// Whether a statement is a `continue` or `return` to where the program would go anyway.
pub(crate) fn is_needless_jump(statement: Node<'_>) -> bool {
    match statement.kind() {
        Kind::Continue => ends(statement).is_some_and(|owner| owner.kind().is_loop()),
        Kind::Return => {
            statement.children().all(|value| is_implied(value, statement))
                && ends(statement).is_some_and(|owner| owner.kind().is_def())
        }
        _ => false,
    }
}

/// `pass`, a docstring or a bare annotation outside a class.
fn does_nothing(statement: Node<'_>) -> bool {
    match (statement.kind(), statement.child(Field::Value)) {
        (Kind::Pass, _) => true,
        (Kind::Expr, Some(value)) => value.is(Kind::Constant),
        (Kind::AnnAssign, None) => !statement.parent().is_some_and(|parent| parent.is(Kind::ClassDef)),
        _ => false,
    }
}

/// Whether a variable only ever counts `for` loops, each of which could use a name of its own.
pub(super) fn is_reused_by_loops(variable: &Variable, within: Node<'_>) -> bool {
    let tree = within.tree();
    let loop_of = |binding: &pedalier_source::NodeId| {
        let target = tree.node(*binding);
        target.parent().filter(|parent| parent.is(Kind::For) && target.field() == Field::Target)
    };
    if variable.bindings.len() < 2 {
        return false;
    }
    let Some(loops) = variable.bindings.iter().map(loop_of).collect::<Option<Vec<_>>>() else { return false };
    let reads_latest_loop = |read: Node<'_>| {
        let latest = loops[..loops.partition_point(|one| one.is_before(read))].last();
        latest.is_some_and(|latest| {
            let in_header = latest.child(Field::Iter).is_some_and(|iter| iter.contains(read));
            latest.contains(read) && !in_header || latest.following().any(|later| later.contains(read))
        })
    };
    loops.windows(2).all(|pair| !pair[0].contains(pair[1]))
        && variable.reads.iter().all(|read| reads_latest_loop(tree.node(*read)))
}

/// Whether `call` calls the builtin of this name.
fn calls(call: Node<'_>, builtin: &str) -> bool {
    call.child(Field::Func).is_some_and(|func| {
        func.as_name() == Some(builtin)
            && func.variable().is_some_and(|variable| variable.bindings.is_empty())
    })
}

/// The positional arguments of a call, without a `range`'s default start and step.
pub(super) fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let all = call.list(Field::Args);
    let mut kept = 0..usize::MAX;
    if calls(call, "range") && !all.clone().any(|argument| argument.is(Kind::Starred)) {
        let is = |position, value| all.clone().nth(position).and_then(Node::as_int) == Some(value);
        kept.end = all.clone().count();
        if kept.end == 3 && is(2, 1) {
            kept.end = 2;
        }
        kept.start = usize::from(kept.end == 2 && is(0, 0));
    }
    all.take(kept.end).skip(kept.start)
}

/// The parameter that a keyword argument sets, if the program defines the function.
pub(super) fn parameter_named_by(keyword: Node<'_>) -> Option<&Variable> {
    let func = keyword.parent().filter(|_| keyword.is(Kind::Keyword))?.child(Field::Func)?;
    let def = keyword.tree().node(*func.variable()?.bindings.first()?);
    def.children().find(|arg| arg.is(Kind::Arg) && arg.symbol() == keyword.symbol())?.variable()
}

/// Keyword arguments or declared names, whose order means nothing, in one fixed order.
pub(super) fn in_any_order(owner: Node<'_>, field: Field) -> Vec<Node<'_>> {
    let mut parts: Vec<_> = owner.list(field).collect();
    parts.sort_by_cached_key(|part| {
        let variable = if part.is(Kind::Identifier) { part.variable() } else { parameter_named_by(*part) };
        (variable.and_then(|variable| variable.bindings.first().copied()), part.name())
    });
    parts
}

/// The kind of the empty display that `list()`, `tuple()` or `dict()` stands for.
pub(super) fn empty_display(call: Node<'_>) -> Option<Kind> {
    let displays = [("list", Kind::List), ("tuple", Kind::Tuple), ("dict", Kind::Dict)];
    (call.size() == 2)
        .then(|| displays.into_iter().find(|(name, _)| calls(call, name)))?
        .map(|(_, kind)| kind)
}

/// Whether a child can be left out without changing what its parent means.
pub(super) fn is_implied(child: Node<'_>, parent: Node<'_>) -> bool {
    match child.field() {
        Field::Annotation | Field::Returns | Field::TypeParams | Field::AsName => true,
        Field::Lower => child.as_int() == Some(0) && parent.child(Field::Step).is_none(),
        Field::Value => parent.is(Kind::Return) && child.literal() == Some(Literal::None),
        _ => false,
    }
}

/// The left side, operator and right side of a comparison with one operator.
pub(super) fn comparison(node: Node<'_>) -> Option<(Node<'_>, Op, Node<'_>)> {
    let link = node.child(Field::Comparisons).filter(|link| link.following().next().is_none())?;
    Some((node.child(Field::Left)?, link.op()?, link.child(Field::Right)?))
}

/// The comparison that is true exactly when `op` is false, whatever is compared.
pub(crate) fn negated(op: Op) -> Option<Op> {
    let pairs = [(Op::Eq, Op::NotEq), (Op::In, Op::NotIn), (Op::Is, Op::IsNot)];
    pairs.into_iter().find_map(|(a, b)| (op == a).then_some(b).or((op == b).then_some(a)))
}

/// The operator to use if the operands are better written the other way round: the one with the
/// earliest variable first, and a constant last.
pub(super) fn turned(left: Node<'_>, op: Op, right: Node<'_>) -> Option<Op> {
    let is_number =
        |node: Node<'_>| node.as_int().is_some() || matches!(node.literal(), Some(Literal::Float(_)));
    let turned = match op {
        Op::Add => return (is_number(left) && !is_number(right)).then_some(op),
        Op::Mult => op,
        _ => op.mirrored()?,
    };
    let rank = |operand: Node<'_>| {
        let bound = operand.find_all(Kind::Name).find_map(|name| name.variable()?.bindings.first().copied());
        (bound.is_none(), bound, operand.is(Kind::Constant), operand.size())
    };
    (rank(right) < rank(left)).then_some(turned)
}
