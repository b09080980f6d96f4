//! The `ensure_starter` rule.

use std::sync::Arc;

use pedalier_core::{Context, Feedback, GraderError, Label, Part, Rule, message};
use pedalier_source::{Field, Kind, Literal, Node, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::{Code, is_bare_string};
use crate::literals::is_literal;
use crate::rule::{label, static_rule};

pub(crate) const CHANGED: Label = label(
    "starter_changed",
    "The given code was changed",
    "A line of the starter code was changed or removed, although the exercise relies on it.",
);

/// Words in a comment that invite the student to change the line.
const INVITATIONS: &[&str] = &["todo", "fixme", "fix me", "your ", "replace", "change", "fill in", "delete"];

/// Requires each statement of the starter code to be kept, wherever it is and however laid out.
///
/// Placeholders need not be kept: `pass`, `...`, `___`, docstrings, `raise NotImplementedError`,
/// `name = None`, a function's lone `return` of a literal, a line whose comment says `TODO` or the
/// like, and a literal that is assigned or returned just under such a comment.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EnsureStarter {
    /// The code to keep, if not the grader's whole `starter`.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(flatten)]
    rule: Rule,
    #[serde(skip)]
    tree: Option<Arc<Tree>>,
}

static_rule!(EnsureStarter, "ensure_starter", "The given code is kept");

impl EnsureStarter {
    /// Requires the grader's starter code to be kept.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requires only this code to be kept.
    #[must_use]
    pub fn code(mut self, code: impl Into<String>) -> Self {
        self.code = Some(code.into());
        self
    }

    fn check(&mut self, context: &Context) -> Result<(), GraderError> {
        let text = self.code.as_ref().unwrap_or(&context.settings.starter);
        let refuse = |problem| GraderError::new(problem).fix("give the lines to keep as `code`");
        let tree = Tree::parse(text).map_err(|_| refuse("the starter code is not valid Python"))?;
        if required(&tree).next().is_none() {
            return Err(refuse("there is no starter code to keep"));
        }
        self.tree = Some(Arc::new(tree));
        Ok(())
    }

    fn breach(&self, code: &Code) -> Option<Feedback> {
        let mut unused: Vec<_> =
            code.main().root().descendants().filter(|node| node.kind().is_statement()).collect();
        // Lines with blanks choose last, so that they do not take the match of an exact line.
        let mut given: Vec<_> = required(self.tree.as_ref()?).collect();
        given.sort_by_key(|given| head(*given).flat_map(Node::descendants).any(is_blank));
        given.retain(|given| {
            let kept = unused.iter().position(|own| same_head(*given, *own));
            kept.map(|index| unused.remove(index)).is_none()
        });
        let lost = *given.iter().min_by_key(|lost| lost.id())?;
        let first_line = lost.text().lines().next().unwrap_or_default();
        let shown = if lost.child(Field::Body).is_some() { first_line } else { lost.text() };
        let feedback = CHANGED
            .feedback()
            .mistake(message!(
                "This line of the given code is changed or gone: {code}",
                code = Part::block(shown)
            ))
            .constraint("Put it back as it was, and write your own code around it.");
        let first_name = |node: Node<'_>| node.descendants().find_map(Node::name).map(str::to_owned);
        let changed =
            unused.iter().find(|own| own.kind() == lost.kind() && first_name(**own) == first_name(lost));
        Some(Feedback { location: changed.map(|own| own.line().into()), ..feedback })
    }
}

fn required(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    tree.root().descendants().filter(|node| node.kind().is_statement() && !is_placeholder(*node))
}

fn is_blank(node: Node<'_>) -> bool {
    node.literal() == Some(Literal::Ellipsis) || node.name().is_some_and(|name| name.starts_with("___"))
}

fn is_placeholder(statement: Node<'_>) -> bool {
    let (tree, line, value) = (statement.tree(), statement.line(), statement.child(Field::Value));
    let comments_above = (1..line).rev().map(|line| tree.line_text(line));
    let is_invited = comments_above.take_while(|text| text.trim_start().starts_with('#')).any(invites);
    let is_stub = value.is_none_or(|value| is_literal(value) && value.size() == 1);
    invites(tree.line_text(line))
        || match statement.kind() {
            Kind::Pass => true,
            Kind::Expr => value.is_some_and(|value| is_blank(value) || is_bare_string(value)),
            Kind::Raise => statement.text().contains("NotImplemented"),
            Kind::Assign | Kind::AnnAssign => {
                is_invited && is_stub || value.and_then(Node::literal) == Some(Literal::None)
            }
            Kind::Return => (is_invited || is_whole_body(statement)) && value.is_none_or(is_literal),
            _ => false,
        }
}

/// Whether a line has a comment that asks the student to write something.
fn invites(line: &str) -> bool {
    let Some(comment) = line.rsplit_once('#').map(|(_, comment)| comment.to_lowercase()) else {
        return false;
    };
    let has = |words: &[&str]| words.iter().any(|word| comment.contains(word));
    has(INVITATIONS) && !has(&["not ", "n't ", "never "])
}

/// Whether a statement is all that a function does, apart from printing and the like.
fn is_whole_body(statement: Node<'_>) -> bool {
    let is_slight = |other: Node<'_>| other == statement || matches!(other.kind(), Kind::Expr | Kind::Pass);
    statement.parent().is_some_and(|parent| parent.kind().is_def() && parent.list(Field::Body).all(is_slight))
}

/// The parts of a statement's first line, without annotations.
fn head(statement: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    statement.children().filter(|child| {
        !child.kind().is_statement()
            && !matches!(child.field(), Field::Annotation | Field::Returns | Field::Handlers | Field::Cases)
    })
}

fn same_head(given: Node<'_>, own: Node<'_>) -> bool {
    let assigns = |node: Node<'_>| matches!(node.kind(), Kind::Assign | Kind::AnnAssign);
    if matches!(given.kind(), Kind::Import | Kind::ImportFrom) {
        return (given.kind(), given.name()) == (own.kind(), own.name())
            && given.children().all(|name| own.children().any(|other| name.same_code(other)));
    }
    (given.kind() == own.kind() || assigns(given) && assigns(own))
        && given.tree().with_stack(|| same_parts(given, own))
}

fn same_parts(given: Node<'_>, own: Node<'_>) -> bool {
    let fits = |(given, own): (Node<'_>, Node<'_>)| {
        is_blank(given) && given.size() == 1 || given.kind() == own.kind() && same_parts(given, own)
    };
    (given.op(), given.literal()) == (own.op(), own.literal())
        && (given.name() == own.name() || is_blank(given))
        && head(given).count() == head(own).count()
        && head(given).zip(head(own)).all(fits)
}
