//! The taxonomy layer: from paired statements to one finding for each fault.

mod cause;
mod changed;
mod class;
mod counts;
mod moved;
mod unpaired;

use pedalier_core::{Component, Feedback, Location, Part, message, words};
use pedalier_source::ParseError;
use serde::{Deserialize, Serialize};

use cause::Cause;
pub use class::FaultClass;
pub(crate) use moved::misplaced;

use crate::align::Alignment;
use crate::shape::{Item, Sort, Statement, is_needless_jump};

/// The most characters of a student's code that stand for a name in a message.
const LONGEST_NAME: usize = 40;

/// One fault: its class, its place in the student's program, and words that show no solution code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    class: FaultClass,
    location: Location,
    /// What is wrong.
    pub mistake: Component,
    /// The idea that the student may have wrong.
    pub misconception: Component,
    /// What to try.
    pub hint: Component,
}

impl Finding {
    /// The finding behind a syntax error, if it is an invalid name.
    pub fn of_syntax_error(error: &ParseError) -> Option<Finding> {
        let feedback = error.feedback();
        Some(Finding {
            class: *FaultClass::all().iter().find(|class| class.label().name == feedback.label)?,
            location: feedback.location.clone()?,
            mistake: feedback.mistakes.clone(),
            misconception: feedback.misconceptions.clone(),
            hint: feedback.hints.clone(),
        })
    }

    /// Its class in the taxonomy.
    pub fn class(&self) -> FaultClass {
        self.class
    }

    /// The student's line at fault or, for something missing, the nearest one.
    pub fn line(&self) -> u32 {
        self.location.line
    }

    /// The finding as feedback that rests on analysis.
    pub fn feedback(self) -> Feedback {
        let feedback = self.class.label().feedback().at(self.location);
        feedback.mistake(self.mistake).misconception(self.misconception).hint(self.hint)
    }
}

/// A finding before it is put into words.
#[derive(Clone)]
pub(crate) struct Fault<'s> {
    cause: Cause,
    location: Location,
    name: &'s str,
}

impl<'s> Fault<'s> {
    /// A fault on the first line of a statement.
    fn at(cause: Cause, statement: Statement<'s>) -> Self {
        let node = statement.source();
        let (line, span) = (node.line(), node.span());
        let line_end = node.tree().line_start(line) + node.tree().line_text(line).len() as u32;
        Fault {
            cause,
            location: Location { line, span: Some(span.start..span.end.min(line_end)), file: None },
            name: "",
        }
    }

    fn at_line(cause: Cause, line: u32) -> Self {
        Fault { cause, location: line.into(), name: "" }
    }

    /// Narrows the place to one expression.
    fn within(mut self, site: Item<'s>) -> Self {
        if site.source().kind().is_expression() {
            self.location = site.source().into();
        }
        self
    }

    fn named(self, name: &'s str) -> Self {
        Fault { name, ..self }
    }

    pub fn finding(&self) -> Finding {
        let word = |template: &'static str| match template.contains('{') {
            true => message!(
                template,
                name = words::shorten(self.name, LONGEST_NAME),
                line = Part::Line(self.location.line)
            ),
            false => template.into(),
        };
        let words = self.cause.words();
        Finding {
            class: self.cause.class(),
            location: self.location.clone(),
            mistake: word(words.mistake),
            misconception: word(words.misconception),
            hint: word(words.hint),
        }
    }

    /// Whether it is about one place, so that mending it is a small step.
    pub fn is_local(&self) -> bool {
        !matches!(
            self.cause,
            Cause::OtherTask
                | Cause::OtherApproach
                | Cause::OtherKindOfLoop
                | Cause::Unrolled
                | Cause::Inlined
        )
    }
}

struct Finder<'a, 's> {
    alignment: &'a Alignment<'s>,
    faults: Vec<Fault<'s>>,
    /// The student's statements whose differences are harmless, or follow from a fault already found.
    explained: Vec<bool>,
    /// The same for the solution's.
    accounted: Vec<bool>,
}

/// Every fault, the likeliest cause first.
pub(crate) fn find<'s>(alignment: &Alignment<'s>) -> Vec<Fault<'s>> {
    if alignment.student.size() == 1 && alignment.solution.size() > 1 {
        return vec![Fault::at_line(Cause::NothingYet, 1)];
    }
    let is_needless = |statement: Statement<'_>| is_needless_jump(statement.item().source());
    let explained = alignment
        .student
        .statements()
        .map(|one| is_needless(one) && alignment.wanted(one).is_none_or(is_needless))
        .collect();
    let accounted = alignment.solution.statements().map(is_needless).collect();
    let mut finder = Finder { alignment, faults: Vec::with_capacity(8), explained, accounted };
    finder.restructured();
    finder.missing();
    finder.extra();
    finder.changed();
    finder.moved();

    let mut faults = finder.faults;
    faults.sort_by_key(|fault| (fault.cause.odds(), fault.location.line));
    faults.dedup_by_key(|fault| (fault.cause, fault.location.line));
    far_off(alignment, &faults).map_or(faults, |fault| vec![fault])
}

/// The one fault of a program that has so little in common with the solution that a list of
/// differences would mislead.
fn far_off<'s>(alignment: &Alignment<'s>, faults: &[Fault<'s>]) -> Option<Fault<'s>> {
    if faults.first()?.cause == Cause::Unrolled {
        return None;
    }
    let is_step = |statement: &Statement<'_>| !statement.is(Sort::Function);
    let (mut same, mut alike, mut same_function) = (0, 0, false);
    for (written, wanted) in alignment.pairs() {
        let same_label = alignment.same_label(written.item(), wanted.item());
        if is_step(&written) {
            same += usize::from(alignment.same_head(written, wanted));
            alike += usize::from(same_label);
        } else {
            same_function |= same_label;
        }
    }
    let [steps, wanted_steps] =
        [alignment.student, alignment.solution].map(|shape| shape.statements().filter(is_step).count());
    let shares_little = !same_function && 4 * same + 2 < steps.min(wanted_steps);
    if faults.len() <= 2 && !shares_little || 2 * same >= steps || 4 * alike >= 3 * steps.max(wanted_steps) {
        return None;
    }
    let differs = |written: &Statement<'_>| {
        alignment.wanted(*written).is_none_or(|wanted| !alignment.same_head(*written, wanted))
    };
    let first = alignment.student.statements().filter(differs).min_by_key(|one| one.source().id())?;
    Some(Fault::at(if same_function { Cause::OtherApproach } else { Cause::OtherTask }, first))
}

impl<'s> Finder<'_, 's> {
    fn add(&mut self, fault: Fault<'s>) {
        self.faults.push(fault);
    }

    /// The student's name for one of the solution's variables.
    fn student_name(&self, wanted: usize) -> Option<&'s str> {
        self.alignment.student_role(wanted).map(|role| self.alignment.student.role_name(role))
    }

    /// Whether an assignment of the solution's works out its target from that target's old value.
    fn is_update(&self, wanted: Statement<'_>) -> bool {
        builds_on_itself(wanted, &self.alignment.solution_keys.nodes)
    }
}

fn builds_on_itself(statement: Statement<'_>, hashes: &[u64]) -> bool {
    statement.assignment().is_some_and(|(target, value)| {
        value.descendants().any(|part| hashes[part.index()] == hashes[target.index()])
    })
}

/// Whether a statement gives a variable its first value.
fn is_start(statement: Statement<'_>) -> bool {
    statement.assignment().filter(|(target, _)| target.is(Sort::Var)).is_some_and(|(target, value)| {
        target.source().bindings().next() == Some(target.source())
            && !target.role().is_some_and(|role| value.mentions(role))
    })
}

/// The `while` loop around an assignment that tests the variable it sets.
fn controlled_loop(statement: Statement<'_>) -> Option<Statement<'_>> {
    let role = statement.assigned()?;
    statement
        .loops()
        .find(|outer| outer.is(Sort::While) && outer.condition().is_some_and(|test| test.mentions(role)))
}

/// What an assignment sets, as the student wrote it.
fn target_name(statement: Statement<'_>) -> &str {
    statement.item().children().next().map_or("", |target| target.source().text())
}

/// The name of the function that a statement is, or is in.
fn function_name(statement: Statement<'_>) -> &str {
    let def = std::iter::once(statement).chain(statement.ancestors()).find(|one| one.is(Sort::Function));
    def.and_then(|def| def.source().name()).unwrap_or("the function")
}
