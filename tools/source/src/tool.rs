//! The `source` tool.

use std::sync::Arc;

use pedalier_core::{Category, GraderError, Label, Report, Tool, ToolResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Tree;

pub(crate) const SYNTAX_ERROR: Label = Label {
    name: "syntax_error",
    title: "Python cannot read this line",
    category: Category::Syntax,
    about: "A line breaks Python's grammar, so nothing runs.",
    wrong: "x = = 1\n",
    repaired: "x = 1\n",
};

/// Every kind of feedback that this tool gives.
pub fn labels() -> Vec<Label> {
    vec![SYNTAX_ERROR]
}

/// Parses the main file, and explains why if it cannot. Every grader starts with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {}

pedalier_core::tool_schema!("source" => Source);

#[typetag::serde(name = "source")]
impl Tool for Source {
    fn name(&self) -> &'static str {
        "source"
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        match Tree::parse(report.submission().code().unwrap_or_default()) {
            Ok(tree) => report.set_result(self.name(), Program(Arc::new(tree))),
            Err(error) => report.add(error.feedback().clone()),
        }
        Ok(())
    }
}

/// The result of [`Source`]: the main file's tree. It is saved as its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Program(pub Arc<Tree>);

#[typetag::serde(name = "source")]
impl ToolResult for Program {}

impl From<Program> for String {
    fn from(program: Program) -> String {
        program.0.text().to_owned()
    }
}

impl TryFrom<String> for Program {
    type Error = crate::ParseError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Tree::parse(&text).map(|tree| Program(Arc::new(tree)))
    }
}

/// Reads [`Source`]'s result from a report.
pub trait SourceReport {
    /// The main file's tree, unless it could not be parsed.
    fn tree(&self) -> Option<Arc<Tree>>;
}

impl SourceReport for Report {
    fn tree(&self) -> Option<Arc<Tree>> {
        self.result::<Program>().map(|program| program.0.clone())
    }
}
