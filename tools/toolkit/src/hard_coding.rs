//! The `prevent_hard_coding` rule.

use std::sync::Arc;

use pedalier_core::{Context, Feedback, GraderError, Label, Part, Rule, TestCalls, message};
use pedalier_source::{Field, Kind, Node, Op, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calls::{enclosing_function, own_nodes};
use crate::code::{Code, is_bare_string, is_boilerplate, string};
use crate::origin::{Origin, assigned, calls, origins};
use crate::rule::{label, static_rule};
use crate::usage::literal::{expression, is_literal, number, parse_literal};

pub(crate) const HARD_CODED: Label = label(
    "hard_coded_answer",
    "The answer is typed in",
    "The program states an answer instead of working it out, so it is right only for the examples.",
);

/// Forbids typing in an answer instead of working it out.
///
/// It finds one of the `answers` printed or returned as it stands, and a function that the
/// grader's tests call which only looks up their visible arguments.
///
/// ```
/// let rule = pedalier_toolkit::PreventHardCoding::new().answer("5050");
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PreventHardCoding {
    /// The results that must be worked out, as Python literals.
    #[serde(default)]
    answers: Vec<String>,
    #[serde(flatten)]
    rule: Rule,
    #[serde(skip)]
    parsed: Arc<Parsed>,
}

#[derive(Debug, Default)]
struct Parsed {
    answers: Vec<Tree>,
    calls: Vec<Tree>,
}

static_rule!(PreventHardCoding, "prevent_hard_coding", "The answer is worked out");

impl PreventHardCoding {
    /// Forbids a function that only looks up the arguments of the visible tests.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also forbids printing or returning this Python literal as it stands.
    #[must_use]
    pub fn answer(mut self, literal: impl Into<String>) -> Self {
        self.answers.push(literal.into());
        self
    }

    fn check(&mut self, context: &Context) -> Result<(), GraderError> {
        let answers =
            self.answers.iter().map(|answer| parse_literal(answer)).collect::<Result<Vec<_>, _>>()?;
        let visible = context.announced::<TestCalls>().into_iter().flat_map(|calls| &calls.visible);
        let calls: Vec<_> = visible.filter_map(|call| Tree::parse(call).ok()).collect();
        if answers.is_empty() && calls.is_empty() {
            return Err(
                GraderError::new("it has nothing to look for").fix("give `answers`, or add a `unit_test`")
            );
        }
        self.parsed = Arc::new(Parsed { answers, calls });
        Ok(())
    }

    fn breach(&self, code: &Code) -> Option<Feedback> {
        // The wording must not tell a student who guessed that the guess is right.
        let (node, mistake) = match self.typed_answer(code) {
            Some(node) => (node, "The result on {line} is typed in, not worked out."),
            None => {
                (self.lookup(code)?, "The check on {line} picks out one example and gives a fixed result.")
            }
        };
        let feedback = HARD_CODED.feedback().at(code.locate(node));
        let feedback = feedback.mistake(message!(mistake, line = Part::Line(node.line())));
        Some(
            feedback
                .constraint("Your code must work out the result, so that it is right for other values too."),
        )
    }

    fn typed_answer<'t>(&self, code: &'t Code) -> Option<Node<'t>> {
        let root = code.main().root();
        let prints: Vec<_> =
            root.find_all(Kind::Call).filter(|call| calls(code, *call, &["print"])).collect();
        let is_lone = |one: &Node<'_>| {
            enclosing_function(*one).is_some_and(|f| own_nodes(f, Kind::Return).count() == 1)
        };
        let returns = root.find_all(Kind::Return).filter(is_lone);
        let shown = |print: &Node<'t>| print.list(Field::Args).flat_map(pieces).collect::<Vec<_>>();
        let computes_nothing = prints.iter().flat_map(shown).all(|piece| fixed(piece).is_some());
        // Beside the result of one of the student's functions, a literal is what they expect of it.
        let is_demonstration = prints.iter().flat_map(shown).any(|piece| is_own_result(code, piece));
        let printed = prints.iter().flat_map(shown).filter(|_| !is_demonstration);
        let outputs = printed.chain(returns.filter_map(|one| one.child(Field::Value)));
        let is_answer = |value: &Node<'_>| self.is_answer(*value, computes_nothing);
        outputs
            .filter(|output| always_runs(*output) && code.answers_for(*output))
            .filter_map(fixed)
            .find(is_answer)
    }

    /// Whether a literal is one of the answers, or, if `in_words`, text that has one as a word.
    fn is_answer(&self, value: Node<'_>, in_words: bool) -> bool {
        self.parsed.answers.iter().filter_map(expression).any(|answer| {
            let written = string(answer).unwrap_or(answer.text());
            let is_word = |text: &str| {
                text.split_whitespace().any(|word| word.trim_matches(['$', '.', ',', '!', '%']) == written)
            };
            answer.same_code(value)
                || number(answer).is_some() && number(answer) == number(value)
                || string(value).is_some_and(|text| text == written || in_words && is_word(text))
        })
    }

    /// The first check of a function that does nothing but compare with the visible examples.
    fn lookup<'t>(&self, code: &'t Code) -> Option<Node<'t>> {
        let functions =
            code.main().root().children().filter(|node| node.kind().is_def() && code.answers_for(*node));
        functions.into_iter().find_map(|function| {
            let calls = self.parsed.calls.iter().flat_map(|call| call.root().find_all(Kind::Call));
            let own = calls.filter(|call| call.child(Field::Func).and_then(Node::name) == function.name());
            let arguments: Vec<_> = own.flat_map(|call| call.list(Field::Args)).collect();
            let is_example = |node: Node<'_>| arguments.iter().any(|argument| argument.same_code(node));
            let body = || function.list(Field::Body).flat_map(Node::descendants);
            let is_table = body().all(|node| match node.kind() {
                Kind::Compare => {
                    node.list(Field::Comparisons).all(|link| link.op() == Some(Op::Eq))
                        && node.descendants().any(is_example)
                }
                Kind::DictEntry => node.children().next().is_some_and(is_example),
                Kind::Subscript => node.child(Field::Value).is_some_and(|table| table.is(Kind::Dict)),
                Kind::Name => {
                    matches!(node.field(), Field::Slice) || node.ancestors().any(|up| up.is(Kind::Compare))
                }
                Kind::Expr => node.children().all(is_bare_string),
                Kind::If | Kind::IfExp | Kind::Return | Kind::BoolOp | Kind::Comparison | Kind::Pass => true,
                _ => is_literal(node),
            });
            let checks = || body().filter(|node| matches!(node.kind(), Kind::Compare | Kind::DictEntry));
            let is_result = |node: &Node<'_>| !node.ancestors().any(|up| up.is(Kind::Compare));
            let gives_answer = || body().filter(is_result).any(|node| self.is_answer(node, false));
            let is_asked = || body().any(|node| node.is(Kind::Name));
            checks().next().filter(|_| is_table && is_asked() && (checks().count() >= 2 || gives_answer()))
        })
    }
}

/// The parts that a printed expression is put together from.
fn pieces(argument: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut waiting) = (Vec::new(), vec![argument]);
    while let Some(node) = waiting.pop() {
        let joins_text = node.op() == Some(Op::Add) && node.descendants().any(|part| string(part).is_some());
        match node.kind() {
            Kind::JoinedStr => waiting.extend(node.children()),
            Kind::FormattedValue => waiting.extend(node.child(Field::Value)),
            Kind::BinOp if joins_text => waiting.extend(node.children()),
            Kind::Call if node.child(Field::Func).and_then(Node::as_name) == Some("str") => {
                waiting.extend(node.list(Field::Args));
            }
            _ => found.push(node),
        }
    }
    found
}

/// Whether an output is what a function of the student's gave for some arguments.
fn is_own_result(code: &Code, output: Node<'_>) -> bool {
    let bindings = output.variable().into_iter().flat_map(|variable| &variable.bindings);
    let mut values = bindings.filter_map(|id| assigned(output.tree().node(*id))).chain([output]);
    values.any(|call| {
        let callee = call.child(Field::Func).filter(|_| call.child(Field::Args).is_some());
        callee.is_some_and(|callee| matches!(origins(code, callee)[..], [Origin::Own(_)]))
    })
}

/// The literal that an output is: itself, or that of a variable which serves no other purpose.
fn fixed(output: Node<'_>) -> Option<Node<'_>> {
    let Some(variable) = output.variable() else { return is_literal(output).then_some(output) };
    let ([binding], [_]) = (&variable.bindings[..], &variable.reads[..]) else { return None };
    let binding = output.tree().node(*binding);
    assigned(binding).filter(|value| is_literal(*value) && binding.is(Kind::Name))
}

/// Whether no branch or loop decides if a node runs.
fn always_runs(node: Node<'_>) -> bool {
    let decides = |outer: &Node<'_>| {
        outer.kind().is_loop() || matches!(outer.kind(), Kind::If | Kind::IfExp | Kind::Match | Kind::Try)
    };
    // An earlier `return` makes what follows it a branch too.
    let may_leave =
        |function| own_nodes(function, Kind::Return).any(|one| one.is_before(node) && !one.contains(node));
    node.ancestors().filter(decides).all(is_boilerplate) && !enclosing_function(node).is_some_and(may_leave)
}
