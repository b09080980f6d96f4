//! Turns the parser's tree into ours, consuming it.

use rustpython_parser::ast::{self, Expr, Pattern, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;
use unicode_normalization::UnicodeNormalization;

use crate::tree::{Access, Field as F, Kind as K, NodeData, Op, Scalar, Symbol, Symbols, Tree};

pub(crate) fn lower(text: &str, body: Vec<Stmt>) -> Tree {
    let nodes = Vec::with_capacity(text.len() / 4 + 1);
    let mut tree = Builder { nodes, symbols: Symbols::default(), parent: 0, depth: 0, deepest: 0 };
    let whole = TextRange::up_to((text.len() as u32).into());
    tree.node(K::Module, F::Root, whole, Scalar::Nothing, |tree| tree.block(F::Body, body));
    Tree::new(text.into(), tree.nodes, tree.symbols, tree.deepest)
}

struct Builder {
    nodes: Vec<NodeData>,
    symbols: Symbols,
    parent: u32,
    depth: u32,
    deepest: u32,
}

impl Builder {
    fn node(
        &mut self,
        kind: K,
        field: F,
        range: TextRange,
        scalar: Scalar,
        children: impl FnOnce(&mut Self),
    ) {
        let index = self.nodes.len();
        let parent = std::mem::replace(&mut self.parent, index as u32);
        let (start, end) = (range.start().into(), range.end().into());
        self.nodes.push(NodeData { kind, field, access: Access::Load, parent, after: 0, start, end, scalar });
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        children(self);
        self.depth -= 1;
        self.nodes[index].after = self.nodes.len() as u32;
        self.parent = parent;
    }

    /// A node that the parser gives no span: it covers its children.
    fn group(&mut self, kind: K, field: F, scalar: Scalar, children: impl FnOnce(&mut Self)) {
        let index = self.nodes.len();
        self.node(kind, field, TextRange::default(), scalar, children);
        let (group, inside) = self.nodes[index..].split_first_mut().expect("the node was just added");
        (group.start, group.end) = (inside[0].start, inside.iter().map(|node| node.end).max().unwrap_or(0));
    }

    fn intern(&mut self, text: String) -> Symbol {
        Symbol(self.symbols.insert_full(text).0 as u32)
    }

    fn name(&mut self, name: impl Into<String>) -> Scalar {
        let name: String = name.into();
        // Python treats names that look alike as the same name.
        Scalar::Name(self.intern(if name.is_ascii() { name } else { name.nfkc().collect() }))
    }

    fn optional_name(&mut self, name: Option<ast::Identifier>) -> Scalar {
        name.map_or(Scalar::Nothing, |name| self.name(name))
    }

    fn constant(&mut self, value: ast::Constant) -> Scalar {
        match value {
            ast::Constant::None => Scalar::None,
            ast::Constant::Bool(value) => Scalar::Bool(value),
            ast::Constant::Str(text) => Scalar::Str(self.intern(text)),
            ast::Constant::Bytes(bytes) => {
                Scalar::Bytes(self.intern(bytes.into_iter().map(char::from).collect()))
            }
            ast::Constant::Int(value) => i64::try_from(&value)
                .map_or_else(|_| Scalar::BigInt(self.intern(value.to_string())), Scalar::Int),
            ast::Constant::Float(value) => Scalar::Float(value),
            ast::Constant::Complex { imag, .. } => Scalar::Imaginary(imag),
            // Only an optimiser makes constant tuples; the parser never does.
            ast::Constant::Ellipsis | ast::Constant::Tuple(_) => Scalar::Ellipsis,
        }
    }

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

const NOTHING: Scalar = Scalar::Nothing;

impl Builder {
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
            Stmt::Match(s) => node!(Match, NOTHING; Subject: expression(*s.subject), Cases: cases(s.cases)),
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
            Expr::NamedExpr(e) => node!(NamedExpr, NOTHING; Target: expression(*e.target), Value: expression(*e.value)),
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
            Expr::Constant(e) => node!(Constant, self.constant(e.value)),
            Expr::Attribute(e) => place!(e.ctx, Attribute, self.name(e.attr); Value: expression(*e.value)),
            Expr::Subscript(e) => place!(e.ctx, Subscript, NOTHING; Value: expression(*e.value), Slice: expression(*e.slice)),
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
            let range = default.as_ref().map_or(arg.range, |default| arg.range.cover(default.range()));
            add!(self, Arg, field, range, self.name(arg.arg); Annotation: optional(arg.annotation), Default: optional(default));
        }
    }

    fn type_params(&mut self, field: F, all: Vec<ast::TypeParam>) {
        for one in all {
            match one {
                ast::TypeParam::TypeVar(t) => {
                    add!(self, TypeVar, field, t.range, self.name(t.name); Annotation: optional(t.bound))
                }
                ast::TypeParam::ParamSpec(t) => add!(self, ParamSpec, field, t.range, self.name(t.name)),
                ast::TypeParam::TypeVarTuple(t) => {
                    add!(self, TypeVarTuple, field, t.range, self.name(t.name))
                }
            }
        }
    }

    fn keywords(&mut self, field: F, all: Vec<ast::Keyword>) {
        for one in all {
            add!(self, Keyword, field, one.range, self.optional_name(one.arg); Value: expression(one.value));
        }
    }

    fn aliases(&mut self, field: F, all: Vec<ast::Alias>) {
        for one in all {
            add!(self, Alias, field, one.range, self.name(one.name); AsName: identifiers((Vec::from_iter(one.asname), one.range)));
        }
    }

    fn identifiers(&mut self, field: F, (names, range): (Vec<ast::Identifier>, TextRange)) {
        names.into_iter().for_each(|name| add!(self, Identifier, field, range, self.name(name)));
    }

    fn handlers(&mut self, field: F, all: Vec<ast::ExceptHandler>) {
        for ast::ExceptHandler::ExceptHandler(one) in all {
            add!(self, ExceptHandler, field, one.range, self.optional_name(one.name); Type: optional(one.type_), Body: block(one.body));
        }
    }

    fn with_items(&mut self, field: F, all: Vec<ast::WithItem>) {
        for item in all {
            self.group(K::WithItem, field, NOTHING, |tree| {
                tree.expression(F::Value, item.context_expr);
                tree.optional(F::Target, item.optional_vars);
            });
        }
    }

    fn cases(&mut self, field: F, all: Vec<ast::MatchCase>) {
        for case in all {
            self.group(K::MatchCase, field, NOTHING, |tree| {
                tree.pattern(F::Pattern, case.pattern);
                tree.optional(F::Guard, case.guard);
                tree.block(F::Body, case.body);
            });
        }
    }

    fn generators(&mut self, field: F, all: Vec<ast::Comprehension>) {
        for clause in all {
            let kind = if clause.is_async { K::AsyncComprehension } else { K::Comprehension };
            self.group(kind, field, NOTHING, |tree| {
                tree.expression(F::Target, clause.target);
                tree.expression(F::Iter, clause.iter);
                tree.expressions(F::Ifs, clause.ifs);
            });
        }
    }

    fn comparisons(&mut self, field: F, (ops, operands): (Vec<ast::CmpOp>, Vec<Expr>)) {
        for (op, right) in ops.into_iter().zip(operands) {
            add!(self, Comparison, field, right.range(), operator(Op::Eq, op as usize); Right: expression(right));
        }
    }

    fn entries(&mut self, field: F, (keys, values): (Vec<Option<Expr>>, Vec<Expr>)) {
        for (key, value) in keys.into_iter().zip(values) {
            self.group(K::DictEntry, field, NOTHING, |tree| {
                key.into_iter().for_each(|key| tree.expression(F::Key, key));
                tree.expression(F::Value, value);
            });
        }
    }

    fn pattern_entries(&mut self, field: F, (keys, patterns): (Vec<Expr>, Vec<Pattern>)) {
        for (key, value) in keys.into_iter().zip(patterns) {
            add!(self, DictEntry, field, key.range().cover(value.range()), NOTHING; Key: expression(key), Value: pattern(value));
        }
    }

    fn pattern_keywords(&mut self, field: F, (names, patterns): (Vec<ast::Identifier>, Vec<Pattern>)) {
        for (name, value) in names.into_iter().zip(patterns) {
            add!(self, Keyword, field, value.range(), self.name(name); Value: pattern(value));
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
