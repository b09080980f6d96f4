//! Explains an exception.

use pedalier_core::words::{near_miss, shorten};
use pedalier_core::{Component, Feedback, Part, Priority, Report, TestCalls, message};
use pedalier_source::{Access, Field, Kind, Node, SourceReport, Tree};

use super::causes::{CAUSES, fit};
use super::labels::{CALL_DOES_NOT_FIT, NOT_DEFINED_FOR_TEST, RUNTIME_ERROR};
use super::{Failure, MAX_SHOWN, Subject, own_frames, place};
use crate::code::COMMON_MODULES;
use crate::{Exception, Frame};

/// Builtins whose names beginners misspell.
const COMMON_BUILTINS: [&str; 16] = [
    "print",
    "input",
    "range",
    "len",
    "int",
    "float",
    "str",
    "list",
    "sorted",
    "round",
    "enumerate",
    "sum",
    "open",
    "True",
    "False",
    "None",
];

/// Types that a student cannot add a method to.
const PLAIN_TYPES: &str = "NoneType bool int float str list tuple set dict function method generator";

pub(super) fn explain(error: &Exception, subject: Subject<'_>, report: &Report) -> Feedback {
    let frames = own_frames(&error.frames, report);
    let frame = if error.is("RecursionError") { most_repeated(&frames) } else { frames.last().copied() };
    let tree = report.tree();
    // Python words a RecursionError by where its stack happened to run out.
    let text = if error.is("RecursionError") { "maximum recursion depth exceeded" } else { &error.message };
    let said =
        Part::block(shorten(format!("{}: {text}", error.class).trim_end_matches([':', ' ']), MAX_SHOWN));
    let Some(frame) = frame else {
        return test_cannot_start(error, subject, tree.as_deref(), report).unwrap_or_else(|| {
            RUNTIME_ERROR
                .failure()
                .mistake(message!(
                    "{subject} stopped with this error:{error}",
                    subject = subject.phrase(),
                    error = said
                ))
                .hint("Check that your code returns the kind of value that the test goes on to use.")
        });
    };
    let code = tree.as_deref().filter(|_| frame.file.is_none()).map(|tree| (tree, frame.line));
    let is_deliberate = code.is_some_and(|(tree, line)| {
        on_line(tree, line, Kind::Raise)
            .filter_map(|raise| raise.child(Field::Exc))
            .any(|raised| raised.text().starts_with(&error.class))
    });
    let mut feedback = match known_cause(error) {
        Some(feedback) if !is_deliberate || error.is("NotImplementedError") => feedback,
        _ if is_deliberate => RUNTIME_ERROR
            .failure()
            .mistake("Your own `raise` statement ran, and nothing caught the exception.")
            .hint("Check the condition that leads to it."),
        _ => RUNTIME_ERROR.failure().hint("Read Python's message, and print the values that the line uses."),
    };
    if let Some(hint) = closer_hint(error, subject, code) {
        feedback.hints = hint;
    }
    feedback.at(frame).mistake(message!(
        "{subject} stopped on {line} with this error:{error}",
        subject = subject.phrase(),
        line = place(frame),
        error = said,
    ))
}

/// The recursive call, rather than whichever line was running when the stack ran out.
fn most_repeated<'f>(frames: &[&'f Frame]) -> Option<&'f Frame> {
    frames.iter().rev().copied().max_by_key(|frame| frames.iter().filter(|other| *other == frame).count())
}

fn known_cause(error: &Exception) -> Option<Feedback> {
    let text = shorten(&error.message, MAX_SHOWN);
    let lineage = std::iter::once(&error.class).chain(&error.bases);
    let of_class = lineage.flat_map(|name| CAUSES.iter().filter(move |(class, ..)| class == name));
    let mut causes = of_class.flat_map(|(_, label, causes)| causes.iter().map(move |cause| (label, cause)));
    causes.find_map(|(label, (wordings, mistake, hint))| {
        let found = wordings.iter().find_map(|wording| fit(wording, &text))?;
        let filled = |template: &'static str| Component::Message {
            message: template.into(),
            fields: found
                .iter()
                .zip(["1", "2", "3", "4"])
                .map(|(text, name)| (name.into(), Part::from(*text)))
                .collect(),
        };
        Some(label.failure().mistake(filled(mistake)).hint(filled(hint)))
    })
}

/// The name or attribute that does not exist.
fn missing_name(error: &Exception) -> Option<&str> {
    let wording = match error.class.as_str() {
        "NameError" => "*name '*' is not defined",
        "AttributeError" => "* has no attribute '*'",
        _ => return None,
    };
    fit(wording, &error.message)?.pop().filter(|name| name.len() < MAX_SHOWN)
}

fn similar<'k>(name: &str, known: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    let squeezed = |name: &str| name.replace('_', "").to_lowercase();
    let known = known.filter(|known| !known.starts_with("__"));
    known
        .clone()
        .find(|known| *known != name && squeezed(known) == squeezed(name))
        .or_else(|| near_miss(name, known))
}

/// The student's own name that may be meant as `name`. One that a test uses is meant as it is.
fn misspelling<'t>(name: &str, tree: &'t Tree, report: &Report) -> Option<&'t str> {
    let calls = report.context().announced::<TestCalls>();
    let is_tested = |written: &str| {
        let code = calls.into_iter().flat_map(|calls| calls.visible.iter().chain(&calls.hidden));
        code.flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .any(|word| word == written)
    };
    let binds =
        |node: &Node<'_>| node.kind().is_def() || node.is(Kind::ClassDef) || node.access() == Access::Store;
    let written = tree.root().descendants().filter(binds).filter_map(Node::name);
    similar(name, written).filter(|written| !is_tested(written))
}

/// Whether a visible test assigns this name, for later ones to use.
fn is_set_by_test(name: &str, report: &Report) -> bool {
    let calls = report.context().announced::<TestCalls>().into_iter().flat_map(|calls| &calls.visible);
    let sets = |tree: Tree| {
        let is_target = |node: Node<'_>| node.as_name() == Some(name) && node.field() == Field::Targets;
        tree.root().descendants().any(is_target)
    };
    calls.filter(|code| code.contains('=')).filter_map(|code| Tree::parse(code).ok()).any(sets)
}

fn on_line(tree: &Tree, line: u32, kind: Kind) -> impl Iterator<Item = Node<'_>> {
    tree.root().find_all(kind).filter(move |node| (node.line()..=node.end_line()).contains(&line))
}

/// A hint that draws on the student's own code.
fn closer_hint(error: &Exception, subject: Subject<'_>, code: Option<(&Tree, u32)>) -> Option<Component> {
    if error.is("EOFError") && subject.call.is_some() && subject.input.is_empty() {
        return Some(Component::from(if subject == Subject::IMPORT {
            "The tests call your functions themselves. Move code that asks for input under \
             `if __name__ == \"__main__\":`."
        } else {
            "The test passes values as arguments. Use the function's parameters in place of `input`."
        }));
    }
    let name = missing_name(error)?;
    let is_variable = error.is("NameError");
    if is_variable && code.is_some_and(|(tree, line)| is_member(name, tree, line)) {
        return Some(message!(
            "Inside a method, write `self.{name}` to reach the object's own `{name}`.",
            name = name
        ));
    }
    if is_variable && COMMON_MODULES.contains(&name) {
        return Some(message!("Add `import {name}` at the top of your file.", name = name));
    }
    let meant = similar(name, error.known_names.iter().map(String::as_str))
        .or_else(|| near_miss(name, COMMON_BUILTINS).filter(|_| is_variable))?;
    Some(message!("Did you mean `{meant}`?", meant = meant))
}

/// Whether the class around `line` has a method or attribute of this name.
fn is_member(name: &str, tree: &Tree, line: u32) -> bool {
    let declares = |node: Node<'_>| match node.kind() {
        Kind::Attribute => node.child(Field::Value).and_then(Node::as_name) == Some("self"),
        kind => kind.is_def() && node.parent().is_some_and(|parent| parent.is(Kind::ClassDef)),
    };
    on_line(tree, line, Kind::ClassDef)
        .flat_map(Node::descendants)
        .any(|node| node.name() == Some(name) && declares(node))
}

/// Explains an exception in the test's own code: the program lacks what the test uses.
fn test_cannot_start(
    error: &Exception,
    subject: Subject<'_>,
    tree: Option<&Tree>,
    report: &Report,
) -> Option<Feedback> {
    let definition = |name: &str| {
        let defines =
            |node: &Node<'_>| (node.kind().is_def() || node.is(Kind::ClassDef)) && node.name() == Some(name);
        tree?.root().descendants().find(defines)
    };
    let located = |feedback: Feedback, name: &str| match definition(name) {
        Some(node) => feedback.at(node.line()),
        None => feedback,
    };
    let owner = fit("'*' object has no attribute *", &error.message).map(|found| found[0]);
    let is_pythons = |class: &str| PLAIN_TYPES.split(' ').any(|plain| plain == class);
    if let Some(name) = missing_name(error).filter(|_| !owner.is_some_and(is_pythons)) {
        if error.is("NameError") && is_set_by_test(name, report) {
            return Some(NOT_DEFINED_FOR_TEST.failure().priority(Priority::Low).mistake(message!(
                "{subject} needs `{name}` from an earlier test, which failed. Fix that one first.",
                subject = subject.phrase(),
                name = name,
            )));
        }
        // A method of another class, or a function after `exit()`, is indented as it should be.
        let home = if error.is("NameError") { Kind::Module } else { Kind::ClassDef };
        let misplaced = definition(name).filter(|node| node.parent().is_some_and(|parent| !parent.is(home)));
        let feedback = NOT_DEFINED_FOR_TEST.failure().mistake(message!(
            "{subject} needs `{name}`, but the test cannot find that in your program.",
            subject = subject.phrase(),
            name = name,
        ));
        return Some(match (tree.and_then(|tree| misspelling(name, tree, report)), misplaced) {
            (Some(written), None) => located(feedback, written)
                .mistake(message!(
                    "Your program has `{written}`, which is spelt differently.",
                    written = written
                ))
                .hint(message!("If that is meant to be `{name}`, rename it.", name = name)),
            (_, Some(node)) if node.parent().is_some_and(|parent| parent.text().starts_with("if __name__")) => {
                feedback.at(node.line()).hint(message!(
                    "The tests skip the `if __name__ == \"__main__\":` block. Move `{name}` above it.",
                    name = name,
                ))
            }
            (_, Some(node)) => feedback.at(node.line()).hint(message!(
                "Check the indentation of `{name}`: a function belongs at the left edge, and a method \
                 directly inside its class.",
                name = name,
            )),
            (None, None) => feedback.hint(match owner {
                Some(class) => message!(
                    "Define `{name}` in the class `{class}`, with exactly that name.",
                    name = name,
                    class = shorten(class, MAX_SHOWN),
                ),
                None if home == Kind::Module && definition(name).is_some() => message!(
                    "Your file ends before it reaches the definition of `{name}`. Look for an `exit()` above it.",
                    name = name,
                ),
                None => message!("Define `{name}`, with exactly that name.", name = name),
            }),
        });
    }
    let wordings = ["*() takes *", "*() missing *", "*() got *"];
    let function =
        wordings.iter().find_map(|wording| fit(wording, &error.message)).filter(|_| error.is("TypeError"))?
            [0];
    let name = function.rsplit('.').next()?;
    let feedback = CALL_DOES_NOT_FIT.failure().mistake(message!(
        "{subject} does not fit the parameters of your `{name}`:{error}",
        subject = subject.phrase(),
        name = shorten(name, MAX_SHOWN),
        error = Part::block(shorten(&error.message, MAX_SHOWN)),
    ));
    Some(located(feedback, name).hint(match definition(name).and_then(Node::parent) {
        Some(parent) if parent.is(Kind::ClassDef) => {
            "A method needs `self` first, and then one parameter for each value in the call."
        }
        None if error.message.ends_with("takes no arguments") => {
            "The class needs a method called `__init__`, with two underscores on each side."
        }
        _ => "Give the `def` line one parameter for each value in the call.",
    }))
}
