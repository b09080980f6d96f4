//! Turns the parser's tree into ours, consuming it.

mod builder;

use rustpython_parser::ast::{self, Expr, Pattern, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use crate::grammar::{Asides, range};
use crate::lex::Tokens;
use crate::slips::Fault;
use crate::tree::{Access, Field as F, Kind as K, Op, Scalar, Tree};
use builder::Builder;

pub(crate) fn lower(tokens: &Tokens<'_>, body: Vec<Stmt>, asides: Asides) -> Result<Tree, Fault> {
    let mut tree = Builder::new(tokens, asides);
    let whole = range(0..tokens.source.len() as u32);
    tree.node(K::Module, F::Root, whole, Scalar::Nothing, |tree| tree.block(F::Body, body));
    tree.finish()
}

impl Builder<'_> {
    fn block(&mut self, field: F, body: Vec<Stmt>) {
        body.into_iter().for_each(|statement| self.statement(field, statement));
    }

    fn expressions(&mut self, field: F, all: Vec<Expr>) {
        all.into_iter().for_each(|one| self.expression(field, one));
    }

    fn optional(&mut self, field: F, expression: Option<Box<Expr>>) {
        expression.into_iter().for_each(|one| self.expression(field, *one));
    }

    fn patterns(&mut self, field: F, all: Vec<Pattern>) {
        all.into_iter().for_each(|one| self.pattern(field, one));
    }
}

/// Adds a node, then its children: `Field: how(value)`, where `how` is a method of the builder.
macro_rules! add {
    ($tree:ident, $kind:ident, $field:expr, $range:expr, $scalar:expr $(; $($child:ident: $how:ident($value:expr)),+)?) => {{
        let scalar = $scalar;
        $tree.node(K::$kind, $field, $range, scalar, |_tree| { $($(_tree.$how(F::$child, $value);)+)? })
    }};
}

/// As [`add`], for a node that spans its children and `$lead` tokens before them.
macro_rules! group {
    ($tree:ident, $kind:ident, $field:expr, $lead:expr, $scalar:expr; $($child:ident: $how:ident($value:expr)),+) => {{
        let scalar = $scalar;
        $tree.group(K::$kind, $field, $lead, scalar, |tree| { $(tree.$how(F::$child, $value);)+ })
    }};
}

const NOTHING: Scalar = Scalar::Nothing;

impl Builder<'_> {
    #[rustfmt::skip]
    fn statement(&mut self, field: F, statement: Stmt) {
        let range = statement.range();
        macro_rules! node { ($kind:ident, $($rest:tt)*) => { add!(self, $kind, field, range, $($rest)*) } }
        macro_rules! def { ($kind:ident, $s:ident) => { node!($kind, self.name($s.name); Args: parameters(*$s.args), Body: block($s.body),
            Decorators: expressions($s.decorator_list), Returns: optional($s.returns), TypeParams: type_params($s.type_params)) } }
        macro_rules! for_loop { ($kind:ident, $s:ident) => { node!($kind, NOTHING; Target: expression(*$s.target),
            Iter: expression(*$s.iter), Body: block($s.body), OrElse: block($s.orelse)) } }
        macro_rules! try_block { ($kind:ident, $s:ident) => { node!($kind, NOTHING; Body: block($s.body),
            Handlers: handlers($s.handlers), OrElse: block($s.orelse), FinalBody: block($s.finalbody)) } }
        match statement {
            Stmt::FunctionDef(s) => def!(FunctionDef, s),
            Stmt::AsyncFunctionDef(s) => def!(AsyncFunctionDef, s),
            Stmt::ClassDef(s) => node!(ClassDef, self.name(s.name); Bases: expressions(s.bases), Keywords: keywords(s.keywords),
                Body: block(s.body), Decorators: expressions(s.decorator_list), TypeParams: type_params(s.type_params)),
            Stmt::Return(s) => node!(Return, NOTHING; Value: optional(s.value)),
            Stmt::Delete(s) => node!(Delete, NOTHING; Targets: expressions(s.targets)),
            Stmt::Assign(s) => node!(Assign, NOTHING; Targets: expressions(s.targets), Value: expression(*s.value)),
            Stmt::TypeAlias(s) => node!(TypeAlias, NOTHING; Target: expression(*s.name), TypeParams: type_params(s.type_params), Value: expression(*s.value)),
            Stmt::AugAssign(s) => node!(AugAssign, binary(s.op); Target: expression(*s.target), Value: expression(*s.value)),
            Stmt::AnnAssign(s) => node!(AnnAssign, NOTHING; Target: expression(*s.target), Annotation: expression(*s.annotation), Value: optional(s.value)),
            Stmt::For(s) => for_loop!(For, s),
            Stmt::AsyncFor(s) => for_loop!(AsyncFor, s),
            Stmt::While(s) => node!(While, NOTHING; Test: expression(*s.test), Body: block(s.body), OrElse: block(s.orelse)),
            Stmt::If(s) => node!(If, NOTHING; Test: expression(*s.test), Body: block(s.body), OrElse: block(s.orelse)),
            Stmt::With(s) => node!(With, NOTHING; Items: with_items(s.items), Body: block(s.body)),
            Stmt::AsyncWith(s) => node!(AsyncWith, NOTHING; Items: with_items(s.items), Body: block(s.body)),
            Stmt::Match(s) => node!(Match, NOTHING; Subject: subject((*s.subject, range)), Cases: cases(s.cases)),
            Stmt::Raise(s) => node!(Raise, NOTHING; Exc: optional(s.exc), Cause: optional(s.cause)),
            Stmt::Try(s) => try_block!(Try, s),
            Stmt::TryStar(s) => try_block!(TryStar, s),
            Stmt::Assert(s) => node!(Assert, NOTHING; Test: expression(*s.test), Msg: optional(s.msg)),
            Stmt::Import(s) => node!(Import, NOTHING; Names: aliases(s.names)),
            Stmt::ImportFrom(s) => {
                let dots = ".".repeat(s.level.map_or(0, |level| level.to_usize()));
                node!(ImportFrom, self.name(dots + s.module.as_ref().map_or("", |module| module.as_str())); Names: aliases(s.names))
            }
            Stmt::Global(s) => node!(Global, NOTHING; Names: identifiers((s.names, range))),
            Stmt::Nonlocal(s) => node!(Nonlocal, NOTHING; Names: identifiers((s.names, range))),
            Stmt::Expr(s) => node!(Expr, NOTHING; Value: expression(*s.value)),
            Stmt::Pass(_) => node!(Pass, NOTHING),
            Stmt::Break(_) => node!(Break, NOTHING),
            Stmt::Continue(_) => node!(Continue, NOTHING),
        }
    }

    #[rustfmt::skip]
    fn expression(&mut self, field: F, expression: Expr) {
        let (range, index) = (expression.range(), self.nodes.len());
        macro_rules! node { ($kind:ident, $($rest:tt)*) => { add!(self, $kind, field, range, $($rest)*) } }
        macro_rules! place { ($context:expr, $($rest:tt)*) => {{ node!($($rest)*); self.nodes[index].access = access($context) }} }
        match expression {
            Expr::BoolOp(e) => node!(BoolOp, Scalar::Op(if e.op.is_and() { Op::And } else { Op::Or }); Values: expressions(e.values)),
            Expr::NamedExpr(e) => group!(self, NamedExpr, field, 0, NOTHING; Target: expression(*e.target), Value: expression(*e.value)),
            Expr::BinOp(e) => node!(BinOp, binary(e.op); Left: expression(*e.left), Right: expression(*e.right)),
            Expr::UnaryOp(e) => node!(UnaryOp, operator(Op::Invert, e.op as usize); Operand: expression(*e.operand)),
            Expr::Lambda(e) => node!(Lambda, NOTHING; Args: parameters(*e.args), Body: expression(*e.body)),
            Expr::IfExp(e) => node!(IfExp, NOTHING; Test: expression(*e.test), Body: expression(*e.body), OrElse: expression(*e.orelse)),
            Expr::Dict(e) => node!(Dict, NOTHING; Items: entries((e.keys, e.values))),
            Expr::Set(e) => node!(Set, NOTHING; Elts: expressions(e.elts)),
            Expr::ListComp(e) => node!(ListComp, NOTHING; Elt: expression(*e.elt), Generators: generators(e.generators)),
            Expr::SetComp(e) => node!(SetComp, NOTHING; Elt: expression(*e.elt), Generators: generators(e.generators)),
            Expr::DictComp(e) => node!(DictComp, NOTHING; Key: expression(*e.key), Value: expression(*e.value), Generators: generators(e.generators)),
            Expr::GeneratorExp(e) => node!(GeneratorExp, NOTHING; Elt: expression(*e.elt), Generators: generators(e.generators)),
            Expr::Await(e) => node!(Await, NOTHING; Value: expression(*e.value)),
            Expr::Yield(e) => node!(Yield, NOTHING; Value: optional(e.value)),
            Expr::YieldFrom(e) => node!(YieldFrom, NOTHING; Value: expression(*e.value)),
            Expr::Compare(e) => node!(Compare, NOTHING; Left: expression(*e.left), Comparisons: comparisons((e.ops, e.comparators))),
            Expr::Call(e) => node!(Call, NOTHING; Func: expression(*e.func), Args: expressions(e.args), Keywords: keywords(e.keywords)),
            Expr::FormattedValue(e) => node!(FormattedValue, e.conversion.to_char().map_or(NOTHING, |letter| self.name(letter));
                Value: expression(*e.value), FormatSpec: optional(e.format_spec)),
            Expr::JoinedStr(e) => node!(JoinedStr, NOTHING; Values: expressions(e.values)),
            Expr::Constant(e) => match self.string_behind(&e) {
                Some(string) => self.expression(field, string),
                None => node!(Constant, self.constant(e.value)),
            },
            Expr::Attribute(e) => place!(e.ctx, Attribute, self.name(e.attr); Value: expression(*e.value)),
            Expr::Subscript(e) => place!(e.ctx, Subscript, NOTHING; Value: expression(*e.value), Slice: index(*e.slice)),
            Expr::Starred(e) => place!(e.ctx, Starred, NOTHING; Value: expression(*e.value)),
            Expr::Name(e) => place!(e.ctx, Name, self.name(e.id)),
            Expr::List(e) => place!(e.ctx, List, NOTHING; Elts: expressions(e.elts)),
            Expr::Tuple(e) => place!(e.ctx, Tuple, NOTHING; Elts: expressions(e.elts)),
            Expr::Slice(e) => node!(Slice, NOTHING; Lower: optional(e.lower), Upper: optional(e.upper), Step: optional(e.step)),
        }
    }

    #[rustfmt::skip]
    fn pattern(&mut self, field: F, pattern: Pattern) {
        let range = pattern.range();
        macro_rules! node { ($kind:ident, $($rest:tt)*) => { add!(self, $kind, field, range, $($rest)*) } }
        match pattern {
            Pattern::MatchValue(p) => node!(MatchValue, NOTHING; Value: expression(*p.value)),
            Pattern::MatchSingleton(p) => node!(MatchSingleton, self.constant(p.value)),
            Pattern::MatchSequence(p) => node!(MatchSequence, NOTHING; Patterns: patterns(p.patterns)),
            Pattern::MatchMapping(p) => node!(MatchMapping, self.optional_name(p.rest); Items: pattern_entries((p.keys, p.patterns))),
            Pattern::MatchClass(p) => node!(MatchClass, NOTHING; Cls: expression(*p.cls), Patterns: patterns(p.patterns),
                Keywords: pattern_keywords((p.kwd_attrs, p.kwd_patterns))),
            Pattern::MatchStar(p) => node!(MatchStar, self.optional_name(p.name)),
            Pattern::MatchAs(p) => node!(MatchAs, self.optional_name(p.name); Pattern: patterns(p.pattern.into_iter().map(|inner| *inner).collect())),
            Pattern::MatchOr(p) => node!(MatchOr, NOTHING; Patterns: patterns(p.patterns)),
        }
    }

    fn parameters(&mut self, ordinary: F, all: ast::Arguments) {
        let with_defaults =
            |list: Vec<ast::ArgWithDefault>| list.into_iter().map(|one| (one.def, one.default));
        let starred = |one: Option<Box<ast::Arg>>| one.map(|one| (*one, None));
        self.parameter_list(F::PosOnlyArgs, with_defaults(all.posonlyargs));
        self.parameter_list(ordinary, with_defaults(all.args));
        self.parameter_list(F::VarArg, starred(all.vararg));
        self.parameter_list(F::KwOnlyArgs, with_defaults(all.kwonlyargs));
        self.parameter_list(F::KwArg, starred(all.kwarg));
    }

    fn parameter_list(&mut self, field: F, list: impl IntoIterator<Item = (ast::Arg, Option<Box<Expr>>)>) {
        for (arg, default) in list {
            let range = default.as_ref().map_or(arg.range, |default| self.through(arg.range, default));
            add!(self, Arg, field, range, self.name(arg.arg); Annotation: optional(arg.annotation), Default: optional(default));
        }
    }

    fn type_params(&mut self, field: F, all: Vec<ast::TypeParam>) {
        for one in all {
            let head = one.range();
            let (kind, name, bound) = match one {
                ast::TypeParam::TypeVar(t) => (K::TypeVar, t.name, t.bound),
                ast::TypeParam::ParamSpec(t) => (K::ParamSpec, t.name, None),
                ast::TypeParam::TypeVarTuple(t) => (K::TypeVarTuple, t.name, None),
            };
            let default = self.asides.remove(&self.tokens.get(self.tokens.at(head.end().into())).start);
            let (range, name) =
                (default.as_ref().map_or(head, |default| self.through(head, default)), self.name(name));
            self.node(kind, field, range, name, |tree| {
                tree.optional(F::Annotation, bound);
                tree.expressions(F::Default, Vec::from_iter(default));
            });
        }
    }

    /// From `head` to the end of `value` and of any parentheses around it.
    fn through(&self, head: TextRange, value: &Expr) -> TextRange {
        let last = self.tokens.with_parentheses(
            self.tokens.at(head.start().into()),
            self.tokens.at(u32::from(value.end()) - 1),
        );
        range(head.start().into()..self.tokens.get(last).end)
    }

    /// The string that a constant stands in for.
    fn string_behind(&mut self, constant: &ast::ExprConstant) -> Option<Expr> {
        constant.value.as_float().and_then(|_| self.asides.remove(&constant.start().into()))
    }

    /// `a[*b]` indexes with a tuple.
    fn index(&mut self, field: F, index: Expr) {
        match index {
            Expr::Starred(_) => add!(self, Tuple, field, index.range(), NOTHING; Elts: expression(index)),
            _ => self.expression(field, index),
        }
    }

    /// The parser misplaces a subject with commas, and overlooks the comma of `match a,:`.
    fn subject(&mut self, field: F, (subject, statement): (Expr, TextRange)) {
        let (tokens, first) = (self.tokens, self.tokens.at(statement.start().into()) + 1);
        let colon = tokens.level_from(first).find(|at| tokens.get(at + 1).is_layout()).unwrap_or(first);
        let items = match subject {
            Expr::Tuple(tuple) if tuple.range == statement => tuple.elts,
            _ if tokens.text(colon - 1) == "," => vec![subject],
            _ => return self.expression(field, subject),
        };
        add!(self, Tuple, field, range(tokens.get(first).start..tokens.get(colon - 1).end), NOTHING; Elts: expressions(items));
    }

    fn keywords(&mut self, field: F, all: Vec<ast::Keyword>) {
        for one in all {
            add!(self, Keyword, field, one.range, self.optional_name(one.arg); Value: expression(one.value));
        }
    }

    fn aliases(&mut self, field: F, all: Vec<ast::Alias>) {
        for one in all {
            // `import os.path` binds `os`, which therefore needs a symbol.
            if let Some((package, _)) = one.name.split_once('.') {
                self.name(package);
            }
            add!(self, Alias, field, one.range, self.name(one.name); AsName: identifiers((Vec::from_iter(one.asname), one.range)));
        }
    }

    /// The names, with commas between them, that end `within`.
    fn identifiers(&mut self, field: F, (names, within): (Vec<ast::Identifier>, TextRange)) {
        let first = self.tokens.at(u32::from(within.end()) - 1) + 2 - 2 * names.len();
        for (name, token) in names.into_iter().zip((first..).step_by(2)) {
            add!(self, Identifier, field, range(self.tokens.get(token).span()), self.name(name));
        }
    }

    fn handlers(&mut self, field: F, all: Vec<ast::ExceptHandler>) {
        for ast::ExceptHandler::ExceptHandler(one) in all {
            add!(self, ExceptHandler, field, one.range, self.optional_name(one.name); Type: optional(one.type_), Body: block(one.body));
        }
    }

    fn with_items(&mut self, field: F, all: Vec<ast::WithItem>) {
        for item in all {
            group!(self, WithItem, field, 0, NOTHING; Value: expression(item.context_expr), Target: optional(item.optional_vars));
        }
    }

    fn cases(&mut self, field: F, all: Vec<ast::MatchCase>) {
        for case in all {
            group!(self, MatchCase, field, 1, NOTHING; Pattern: pattern(case.pattern), Guard: optional(case.guard), Body: block(case.body));
        }
    }

    fn generators(&mut self, field: F, all: Vec<ast::Comprehension>) {
        for clause in all {
            let (kind, lead) =
                if clause.is_async { (K::AsyncComprehension, 2) } else { (K::Comprehension, 1) };
            self.group(kind, field, lead, NOTHING, |tree| {
                tree.expression(F::Target, clause.target);
                tree.expression(F::Iter, clause.iter);
                tree.expressions(F::Ifs, clause.ifs);
            });
        }
    }

    fn comparisons(&mut self, field: F, (ops, operands): (Vec<ast::CmpOp>, Vec<Expr>)) {
        for (op, right) in ops.into_iter().zip(operands) {
            let words = if op.is_is_not() || op.is_not_in() { 2 } else { 1 };
            group!(self, Comparison, field, words, operator(Op::Eq, op as usize); Right: expression(right));
        }
    }

    fn entries(&mut self, field: F, (keys, values): (Vec<Option<Expr>>, Vec<Expr>)) {
        for (key, value) in keys.into_iter().zip(values) {
            match key {
                Some(key) => {
                    group!(self, DictEntry, field, 0, NOTHING; Key: expression(key), Value: expression(value))
                }
                None => group!(self, DictEntry, field, 1, NOTHING; Value: expression(value)),
            }
        }
    }

    fn pattern_entries(&mut self, field: F, (keys, patterns): (Vec<Expr>, Vec<Pattern>)) {
        for (key, value) in keys.into_iter().zip(patterns) {
            group!(self, DictEntry, field, 0, NOTHING; Key: expression(key), Value: pattern(value));
        }
    }

    fn pattern_keywords(&mut self, field: F, (names, patterns): (Vec<ast::Identifier>, Vec<Pattern>)) {
        for (name, value) in names.into_iter().zip(patterns) {
            group!(self, Keyword, field, 2, self.name(name); Value: pattern(value));
        }
    }
}

/// Each family of [`Op`] is in the parser's own order, so an operator is an offset from its first.
fn operator(first: Op, offset: usize) -> Scalar {
    Scalar::Op(Op::all()[first as usize + offset])
}

fn binary(op: ast::Operator) -> Scalar {
    operator(Op::Add, op as usize)
}

fn access(context: ast::ExprContext) -> Access {
    match context {
        ast::ExprContext::Load => Access::Load,
        ast::ExprContext::Store => Access::Store,
        ast::ExprContext::Del => Access::Del,
    }
}
