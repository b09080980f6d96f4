//! The ways in which a test fails.
//!
//! They are read only from what the failure already tells the student, so a hint gives away nothing
//! about a hidden case.

use pedalier_core::{Component, Feedback, Part};
use pedalier_source::{Field, Kind, Node, Tree};

use self::Symptom::*;
use super::Candidate;
use super::reach::Reach;
use crate::look::Look;

/// A way in which a test fails. A crash is named by the label of its feedback.
#[derive(Clone, Copy)]
pub(crate) enum Symptom {
    /// A wrong value or wrong output.
    WrongResult,
    /// The right lines of output, with others among them.
    ExtraOutput,
    /// The right items in the wrong order.
    WrongOrder,
    ExtraLineBreaks,
    MissingLineBreaks,
    /// A number that would be right if one of the given numbers were added or multiplied in.
    LacksGivenNumber,
    /// A wrong result from input with a negative number.
    WrongOnNegatives,
    /// A wrong result from input in which a value occurs twice.
    WrongOnRepeats,
    /// A wrong result from input that makes the two sides of the finding equal.
    WrongOnTie,
    /// A wrong result from typed lines that are mostly numbers.
    WrongOnNumerals,
    GivesNone,
    /// A crash on a `None`.
    UsesNone,
    Endless,
    /// Any failure on input with an empty collection or string.
    FailsOnEmpty,
    Crash(&'static str),
    /// A crash on the line of the finding.
    CrashHere(&'static str),
    /// The same, on input with an empty collection or string.
    EmptyCrashHere(&'static str),
}

/// How well a symptom singles out its cause. The best come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    Close,
    Loose,
}

/// What a failed test shows.
pub(super) struct Failure<'t> {
    program: &'t Tree,
    label: String,
    /// Its line in the program.
    line: Option<u32>,
    mistake: Component,
    /// The call that was tried, or else the lines that were typed in, where they are shown.
    given: Option<Tree>,
    pub reach: Reach<'t>,
}

impl<'t> Failure<'t> {
    pub fn of(feedback: &Feedback, program: &'t Tree) -> Self {
        let mistake = feedback.mistakes.clone();
        let parse = |code: String| Tree::parse_fragment(&code).ok();
        let before = field(&mistake, "before").unwrap_or_default();
        let call = field(&mistake, "call").and_then(|call| parse(format!("{before}\n{call}")));
        let typed = || parse(field(&mistake, "input")?.replace(" and then ", ", "));
        Failure {
            program,
            label: feedback.label.to_string(),
            line: feedback.location.as_ref().filter(|place| place.file.is_none()).map(|place| place.line),
            reach: Reach::of(program, call.as_ref()),
            given: call.or_else(typed),
            mistake,
        }
    }

    /// How well a finding explains it, if it does.
    pub fn fit(&self, candidate: &Candidate<'t>) -> Option<Fit> {
        let shown = candidate.symptoms.iter().filter(|symptom| self.shows(**symptom, candidate));
        let fit = |symptom: &Symptom| match symptom {
            FailsOnEmpty | CrashHere(_) | EmptyCrashHere(_) => Fit::Exact,
            Endless if self.line == Some(candidate.line) => Fit::Exact,
            Endless | GivesNone | UsesNone | Crash(_) | LacksGivenNumber | ExtraLineBreaks
            | MissingLineBreaks => Fit::Close,
            _ => Fit::Loose,
        };
        shown.map(fit).min().filter(|_| self.reach.includes(candidate.function))
    }

    fn shows(&self, symptom: Symptom, candidate: &Candidate<'t>) -> bool {
        let (label, is_wrong) = (self.label.as_str(), self.is_wrong());
        let is_here = self.line == Some(candidate.line);
        let says = |words| self.mistake.to_string().contains(words);
        let line_breaks = |side| field(&self.mistake, side).map(|value| value.matches("\\n").count());
        match symptom {
            WrongResult => is_wrong || label == "hidden_test_failed" && !candidate.is_suspect,
            ExtraOutput => {
                label == "wrong_output" && says("extra:") && !says("expected:") && !says("missing:")
            }
            WrongOrder => is_wrong && says("wrong order"),
            ExtraLineBreaks => is_wrong && line_breaks("actual") > line_breaks("expected"),
            MissingLineBreaks => is_wrong && line_breaks("actual") < line_breaks("expected"),
            LacksGivenNumber => is_wrong && self.lacks_given_number() == Some(true),
            WrongOnNegatives => is_wrong && self.numbers().any(|number| number < 0.0),
            WrongOnRepeats => is_wrong && self.has_repeats(),
            WrongOnTie => is_wrong && self.has_tie(candidate) == Some(true),
            WrongOnNumerals => {
                is_wrong && 2 * self.numbers().count() > self.input().filter_map(Node::as_text).count()
            }
            GivesNone => label == "returned_nothing" && self.reach.uses_result_of(candidate.function),
            UsesNone => !is_wrong && says("NoneType") && self.reach.uses_result_of(candidate.function),
            Endless => matches!(label, "too_slow" | "limit_passed"),
            FailsOnEmpty => self.has_empty(),
            Crash(kind) => label == kind,
            CrashHere(kind) => label == kind && is_here,
            EmptyCrashHere(kind) => label == kind && is_here && self.has_empty(),
        }
    }

    fn is_wrong(&self) -> bool {
        matches!(self.label.as_str(), "wrong_result" | "wrong_output" | "failed_assertion")
    }

    fn input(&self) -> impl Iterator<Item = Node<'_>> {
        self.given.iter().flat_map(|given| given.root().descendants())
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let whole = self.input().filter(|part| part.field() != Field::Operand);
        whole.filter_map(|part| part.as_number().or_else(|| part.as_text()?.parse().ok()))
    }

    fn has_empty(&self) -> bool {
        self.input().any(|part| part.is_blank() && part.as_number().is_none())
    }

    fn has_repeats(&self) -> bool {
        let mut items = self.input().filter(|part| part.field() == Field::Elts);
        items.any(|item| item.following().any(|other| other.same_code(item)))
    }

    fn lacks_given_number(&self) -> Option<bool> {
        let value = |side| field(&self.mistake, side)?.parse::<f64>().ok();
        let (expected, actual) = (value("expected")?, value("actual")?);
        Some(self.numbers().any(|number| actual + number == expected || actual * number == expected))
    }

    /// Whether the input has the number that a comparison names, or else has one argument twice.
    fn has_tie(&self, comparison: &Candidate<'_>) -> Option<bool> {
        let span = comparison.finding.location.as_ref()?.span.clone()?;
        let compared = self.program.root().find_all(Kind::Compare).find(|node| node.span() == span)?;
        let recurs = |one: Node<'_>| self.input().any(|other| other != one && other.same_code(one));
        Some(match compared.as_comparison()?.2.as_number() {
            Some(limit) => self.numbers().any(|number| number == limit),
            None => {
                self.input().filter(|part| part.field() == Field::Args && !part.is(Kind::Name)).any(recurs)
            }
        })
    }
}

/// The text in a field of a message, or of a phrase within it.
fn field(message: &Component, wanted: &str) -> Option<String> {
    message.fields().into_iter().find_map(|(name, part)| match part {
        Part::Code(text) | Part::Text(text) | Part::Block(text) if name == wanted => Some(text.into_owned()),
        Part::Phrase(phrase) => field(&phrase, wanted),
        _ => None,
    })
}
