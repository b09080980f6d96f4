//! The instructor's code: statements, and then perhaps an expression whose value is wanted.

pub(crate) mod names;

use std::sync::Arc;

use pedalier_core::GraderError;
use pedalier_core::words::shorten;
use pedalier_source::{Field, Kind, Node, Tree};

use self::names::Imports;
use crate::process::{Mode, Pool, Step};
use crate::{Value, args};

#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    statements: String,
    expression: String,
}

impl Code {
    pub fn parse(text: &str) -> Result<Code, GraderError> {
        Code::parse_among(text, None)
    }

    /// With the `imports` of earlier code, what this code imports is kept from the program too.
    pub fn parse_among(text: &str, imports: Option<&mut Imports>) -> Result<Code, GraderError> {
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
        let opening = imports.as_deref().map(|earlier| names::missing_imports(&tree, earlier));
        let changes = names::changes(&tree, imports);
        Ok(Code {
            statements: opening.unwrap_or_default()
                + &names::apply(&changes, tree.text(), 0..expression.start),
            expression: names::apply(&changes, tree.text(), expression),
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
