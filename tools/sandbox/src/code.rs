//! The instructor's code: statements, and then perhaps an expression whose value is wanted.

use std::ops::Range;
use std::sync::Arc;

use pedalier_core::GraderError;
use pedalier_core::words::shorten;
use pedalier_source::{Field, Kind, Node, Tree};

use crate::process::{Mode, Pool, Step};
use crate::{Value, args};

/// Builtins that tests call, and whose names beginners also give to variables.
const BUILTINS: &str = "abs all any bool dict float id int iter len list map max min next range round set \
    sorted str sum tuple type";

/// Modules that people use without importing them.
pub(crate) const COMMON_MODULES: [&str; 8] = ["math", "random", "sys", "os", "re", "json", "csv", "datetime"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    statements: String,
    expression: String,
}

impl Code {
    pub fn parse(text: &str) -> Result<Code, GraderError> {
        let tree = Tree::parse(text.trim()).map_err(|error| {
            GraderError::new(format!(
                "`{}` is not valid Python: {}",
                shorten(text.trim(), 60),
                error.feedback().mistakes
            ))
        })?;
        let last = tree.root().list(Field::Body).last().filter(|last| last.is(Kind::Expr));
        let end = tree.text().len() as u32;
        let expression = last.map_or(end..end, Node::span);
        Ok(Code {
            statements: with_fallbacks(&tree, 0..expression.start),
            expression: with_fallbacks(&tree, expression),
        })
    }

    pub fn has_value(&self) -> bool {
        !self.expression.is_empty()
    }

    /// The step for code that is run once.
    pub fn step(&self) -> Step {
        Step::new("evaluate", args![&self.statements, &self.expression])
    }

    /// The steps for code that is run on every submission, and so is worth compiling once.
    pub fn compiled_steps(pool: &Arc<Pool>, all: &[&Code]) -> Result<Vec<Step>, GraderError> {
        let pieces: Vec<_> = all.iter().flat_map(|code| code.pieces()).flatten().collect();
        let mut compiled = pool.compile_if_reused(&pieces)?.into_iter();
        let step = |code: &&Code| {
            Step::new(
                "evaluate",
                code.pieces().map(|piece| Value::from(piece.and_then(|_| compiled.next()))).into(),
            )
        };
        Ok(all.iter().map(step).collect())
    }

    fn pieces(&self) -> [Option<(&str, Mode)>; 2] {
        [(&self.statements, Mode::Statements), (&self.expression, Mode::Expression)]
            .map(|(source, mode)| (!source.is_empty()).then_some((source.as_str(), mode)))
    }
}

/// A part of the code, with each name that has a [`fallback`] replaced by it.
fn with_fallbacks(tree: &Tree, part: Range<u32>) -> String {
    let names = tree.root().find_all(Kind::Name).filter(|name| part.contains(&name.span().start));
    let mut changes: Vec<_> = names.filter_map(|name| Some((name.span(), fallback(name)?))).collect();
    changes.sort_by_key(|(span, _)| span.start);
    let mut text = tree.text()[part.start as usize..part.end as usize].trim_end().to_owned();
    for (span, new) in changes.into_iter().rev() {
        text.replace_range((span.start - part.start) as usize..(span.end - part.start) as usize, &new);
    }
    text
}

/// The code runs among the student's variables, which may have taken the name of a builtin, and
/// need not include a module. This gives Python's own where the student's name cannot be meant.
fn fallback(node: Node<'_>) -> Option<String> {
    let (name, parent) = (node.name()?, node.parent()?);
    let is_class = |call: Node<'_>| {
        call.child(Field::Func).and_then(Node::as_name) == Some("isinstance")
            && call
                .list(Field::Args)
                .nth(1)
                .is_some_and(|classes| classes.span().contains(&node.span().start))
    };
    let is_builtin = BUILTINS.split(' ').any(|builtin| builtin == name);
    let new = if is_builtin && (node.field() == Field::Func || node.ancestors().any(is_class)) {
        format!("({name} if __builtins__.callable({name}) else __builtins__.{name})")
    } else if COMMON_MODULES.contains(&name) && parent.is(Kind::Attribute) {
        format!("({name} if '{name}' in __builtins__.globals() else __import__('{name}'))")
    } else {
        return None;
    };
    // An f-string may show its own text, and a pattern takes only a plain name.
    let is_verbatim = |outer: Node<'_>| outer.is(Kind::JoinedStr) || outer.field() == Field::Pattern;
    (node.variable()?.bindings.is_empty() && !node.ancestors().any(is_verbatim)).then_some(new)
}
