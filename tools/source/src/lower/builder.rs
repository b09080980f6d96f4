//! Appends nodes in pre-order, and finds the spans that the parser leaves out or gets wrong.

use rustpython_parser::ast;
use rustpython_parser::text_size::TextRange;
use unicode_normalization::UnicodeNormalization;

use crate::grammar::Asides;
use crate::lex::Tokens;
use crate::limits::MAX_TREE_DEPTH;
use crate::slips::Fault;
use crate::tree::{Access, Field, Kind, NodeData, Scalar, Symbol, Symbols, Tree};

pub(super) struct Builder<'a> {
    pub tokens: &'a Tokens<'a>,
    pub asides: Asides,
    pub nodes: Vec<NodeData>,
    symbols: Symbols,
    parent: u32,
    depth: u32,
    deepest: u32,
    /// Where the tree first went past the depth limit.
    too_deep: Option<u32>,
}

impl<'a> Builder<'a> {
    pub fn new(tokens: &'a Tokens<'a>, asides: Asides) -> Self {
        let nodes = Vec::with_capacity(tokens.all.len());
        let symbols = Symbols::with_capacity_and_hasher(14, Default::default());
        Builder { tokens, asides, nodes, symbols, parent: 0, depth: 0, deepest: 0, too_deep: None }
    }

    pub fn finish(self) -> Result<Tree, Fault> {
        match self.too_deep {
            Some(offset) => {
                Err(Fault::limit(offset, MAX_TREE_DEPTH as usize, "levels of nesting or chaining"))
            }
            None => Ok(Tree::new(self.tokens.source.into(), self.nodes, self.symbols, self.deepest)),
        }
    }

    pub fn node(
        &mut self,
        kind: Kind,
        field: Field,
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
        if self.depth <= MAX_TREE_DEPTH {
            children(self);
        } else {
            self.too_deep.get_or_insert(self.nodes[parent as usize].start.max(start));
        }
        self.depth -= 1;
        self.nodes[index].after = self.nodes.len() as u32;
        self.parent = parent;
    }

    /// A node that covers its children with their parentheses, and `lead` tokens before them.
    pub fn group(
        &mut self,
        kind: Kind,
        field: Field,
        lead: usize,
        scalar: Scalar,
        children: impl FnOnce(&mut Self),
    ) {
        let index = self.nodes.len();
        self.node(kind, field, TextRange::default(), scalar, children);
        let siblings =
            std::iter::successors(self.nodes.get(index + 1), |child| self.nodes.get(child.after as usize));
        let Some(last) = siblings.last() else { return };
        let tokens = self.tokens;
        let (mut first, last) =
            (tokens.at(self.nodes[index + 1].start), tokens.at(last.end.saturating_sub(1)));
        while first > 0 && tokens.text(first - 1) == "(" && (lead > 0 || tokens.partner(first - 1) < last) {
            first -= 1;
        }
        first = first.saturating_sub(lead);
        let last = tokens.with_parentheses(first, last);
        (self.nodes[index].start, self.nodes[index].end) = (tokens.get(first).start, tokens.get(last).end);
    }

    fn intern(&mut self, text: String) -> Symbol {
        Symbol(self.symbols.insert_full(text).0 as u32)
    }

    pub fn name(&mut self, name: impl Into<String>) -> Scalar {
        let name: String = name.into();
        // Python treats names that look alike as the same name.
        Scalar::Name(self.intern(if name.is_ascii() { name } else { name.nfkc().collect() }))
    }

    pub fn optional_name(&mut self, name: Option<ast::Identifier>) -> Scalar {
        name.map_or(Scalar::Nothing, |name| self.name(name))
    }

    pub fn constant(&mut self, value: ast::Constant) -> Scalar {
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
}
