//! Turns advice into a hint on a failed test whose symptoms it would explain.
//!
//! Symptoms are read only from what the failure already tells the student, so a hint gives away
//! nothing about a hidden case.

use pedalier_core::{Basis, Component, Feedback, Part, Report, message};
use pedalier_source::{Field, Kind, Node, SourceReport, Tree};

use self::Symptom::*;
use crate::look::Look;
use crate::mistake::Weight;
use crate::topics;

/// A way in which a test fails. A crash is named by the label of its feedback.
#[derive(Clone, Copy)]
pub(crate) enum Symptom {
    /// A wrong value or wrong output.
    WrongResult,
    WrongOutput,
    /// The right items in the wrong order.
    WrongOrder,
    /// A wrong result from input with a negative number.
    WrongOnNegatives,
    /// A wrong result from input in which a value occurs twice.
    WrongOnRepeats,
    /// A wrong result from input that makes the two sides of the finding equal.
    WrongOnTie,
    GivesNone,
    Endless,
    /// Any failure on input with an empty collection or string.
    FailsOnEmpty,
    Crash(&'static str),
    /// A crash on the line of the finding.
    CrashHere(&'static str),
    /// The same, on input with an empty collection or string.
    EmptyCrashHere(&'static str),
}

/// TIFA's advice that can explain a failure too.
const FROM_TIFA: [(&str, &[Symptom]); 5] = [
    ("unchanging_condition", &[Endless]),
    ("single_pass_loop", &[WrongResult, GivesNone]),
    ("iteration_problem", &[WrongResult, Crash("type_error")]),
    ("action_after_return", &[WrongResult]),
    ("missing_return", &[GivesNone]),
];

/// How well a symptom singles out its cause. The best come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Close,
    Loose,
}

/// What a failed test shows.
struct Failure<'f> {
    feedback: &'f Feedback,
    /// The call that was tried, or else the lines that were typed in, where they are shown.
    given: Option<Tree>,
}

impl<'f> Failure<'f> {
    fn of(feedback: &'f Feedback) -> Self {
        let typed = || Some(field(&feedback.mistakes, "input")?.replace(" and then ", ", "));
        let given = field(&feedback.mistakes, "call").or_else(typed);
        Failure { feedback, given: given.and_then(|code| Tree::parse_fragment(&code).ok()) }
    }

    fn input(&self) -> impl Iterator<Item = Node<'_>> {
        self.given.iter().flat_map(|given| given.root().descendants())
    }

    fn numbers(&self) -> impl Iterator<Item = i64> {
        let whole = self.input().filter(|part| part.field() != Field::Operand);
        whole.filter_map(|part| part.as_int().or_else(|| part.as_text()?.parse().ok()))
    }

    fn has_empty(&self) -> bool {
        self.input().any(|part| part.is_blank() && part.as_int().is_none())
    }

    fn has_repeats(&self) -> bool {
        let mut items = self.input().filter(|part| part.field() == Field::Elts);
        items.any(|item| item.following().any(|other| other.same_code(item)))
    }

    /// Whether the input has the number that a comparison names, or else has one argument twice.
    fn has_tie(&self, comparison: &Feedback, tree: &Tree) -> Option<bool> {
        let span = comparison.location.as_ref()?.span.clone()?;
        let (_, _, limit) =
            tree.root().find_all(Kind::Compare).find(|node| node.span() == span)?.as_comparison()?;
        let recurs = |one: Node<'_>| self.input().any(|other| other != one && other.same_code(one));
        Some(match limit.as_int() {
            Some(limit) => self.numbers().any(|number| number == limit),
            None => self.input().filter(|part| part.field() == Field::Args).any(recurs),
        })
    }

    fn fit(&self, symptom: Symptom, finding: &Feedback, tree: &Tree) -> Option<Fit> {
        let label = &*self.feedback.label;
        let is_wrong = matches!(label, "wrong_result" | "wrong_output" | "failed_assertion");
        let is_here = self.feedback.location.as_ref().is_some_and(|place| place.file.is_none())
            && self.feedback.line() == finding.line();
        let fits = match symptom {
            WrongResult => is_wrong || label == "hidden_test_failed" && !finding.muted,
            WrongOutput => label == "wrong_output",
            WrongOrder => is_wrong && self.feedback.mistakes.to_string().contains("wrong order"),
            WrongOnNegatives => is_wrong && self.numbers().any(|number| number < 0),
            WrongOnRepeats => is_wrong && self.has_repeats(),
            WrongOnTie => is_wrong && self.has_tie(finding, tree)?,
            GivesNone => label == "returned_nothing",
            Endless => matches!(label, "too_slow" | "limit_passed"),
            FailsOnEmpty => self.has_empty(),
            Crash(kind) => label == kind,
            CrashHere(kind) => label == kind && is_here,
            EmptyCrashHere(kind) => label == kind && is_here && self.has_empty(),
        };
        fits.then_some(match symptom {
            FailsOnEmpty | CrashHere(_) | EmptyCrashHere(_) => Fit::Exact,
            Endless if is_here => Fit::Exact,
            Endless | GivesNone | Crash(_) => Fit::Close,
            _ => Fit::Loose,
        })
    }

    /// The top-level functions that the call cannot get to. Their findings are beside the point.
    fn unreached<'t>(&self, tree: &'t Tree) -> Vec<Node<'t>> {
        let is_called = |def: &Node<'_>| self.input().any(|name| name.as_name() == def.name());
        let (defs, rest): (Vec<_>, Vec<_>) = tree.root().children().partition(|top| top.kind().is_def());
        let (mut reached, mut unreached): (Vec<_>, Vec<_>) = defs.into_iter().partition(is_called);
        if reached.is_empty() {
            return Vec::new();
        }
        reached.extend(rest.into_iter().filter(|top| matches!(top.kind(), Kind::ClassDef | Kind::Assign)));
        while let Some(caller) = reached.pop() {
            reached.extend(unreached.extract_if(.., |def| def.is_read_in(caller)));
        }
        unreached
    }
}

/// The text in a field of a message, or of a phrase within it.
fn field(message: &Component, wanted: &str) -> Option<String> {
    message.fields().into_iter().find_map(|(name, part)| match part {
        Part::Code(text) | Part::Text(text) if name == wanted => Some(text.into_owned()),
        Part::Phrase(phrase) => field(&phrase, wanted),
        _ => None,
    })
}

/// The advice in a report that could explain a failure, the most trusted first.
fn candidates(report: &Report) -> Vec<(Feedback, &'static [Symptom])> {
    let own = |suspects: bool| {
        topics::all().filter_map(move |mistake| match (mistake.weight, suspects) {
            (Weight::Advice(symptoms), false) | (Weight::Suspect(symptoms), true) => {
                Some((mistake.name, symptoms, suspects))
            }
            _ => None,
        })
    };
    let [sure @ .., vague] = FROM_TIFA.map(|(label, symptoms)| (label, symptoms, false));
    let mut all = Vec::new();
    for (label, symptoms, is_suspect) in own(false).chain(sure).chain(own(true)).chain([vague]) {
        let is_one = |found: &&Feedback| {
            found.label == label && found.basis == Basis::Analysis && (is_suspect || !found.muted)
        };
        all.extend(report.feedback().iter().filter(is_one).map(|found| (found.clone(), symptoms)));
    }
    all
}

/// Gives each failed test the one finding that best explains it, if any does.
pub(crate) fn add_hints(report: &mut Report) {
    let candidates = candidates(report);
    let Some(tree) = report.tree().filter(|_| !candidates.is_empty()) else { return };
    for feedback in report.test_failures_mut() {
        let failure = Failure::of(feedback);
        let unreached = failure.unreached(&tree);
        let fitting = candidates.iter().filter_map(|(finding, symptoms)| {
            let line = finding
                .line()
                .filter(|line| !unreached.iter().any(|def| (def.line()..=def.end_line()).contains(line)))?;
            Some((
                symptoms.iter().filter_map(|symptom| failure.fit(*symptom, finding, &tree)).min()?,
                line,
                finding,
            ))
        });
        if let Some((_, line, finding)) = fitting.min_by_key(|(fit, ..)| *fit) {
            let cause = message!(
                "Look at {line}. {mistake}",
                line = Part::Line(line),
                mistake = finding.mistakes.clone()
            );
            feedback.hints.push(cause);
            finding.hints.items().iter().for_each(|hint| feedback.hints.push(hint.clone()));
            feedback.location = feedback.location.take().or_else(|| finding.location.clone());
        }
    }
}
