//! The closest solutions, put into the student's own names and the student's own file.

use std::ops::Range;
use std::sync::Arc;

use pedalier_ast_errors::{Diff, Shape, Solution, Solutions};
use pedalier_source::{Field, Kind, Node, Variable, VariableId};
use rustc_hash::FxHashMap;

use crate::exercise::{Exercise, dependencies};
use crate::text::{Change, Outline, changes_between, span};

/// A program that should pass, and the way to it from the student's.
pub(crate) struct Donor {
    pub outline: Outline,
    pub changes: Vec<Change>,
}

impl Donor {
    fn new(student: &Outline, code: &str) -> Option<Donor> {
        let outline = Outline::parse(code)?;
        Some(Donor { changes: changes_between(student, &outline), outline })
    }
}

/// The closest whole solutions, and the reference in case that none of them passes.
pub(crate) fn programs(
    student: &Outline,
    exercise: &Exercise,
    solutions: &Solutions,
    count: usize,
) -> Vec<Donor> {
    let Ok(shape) = Shape::new(student.tree.clone()) else { return Vec::new() };
    let donor = |(solution, diff): (&Solution, Diff<'_>)| {
        Donor::new(student, &translate(solution.shape.tree().root(), &shape, &diff))
    };
    let mut closest = solutions.closest(&shape, count);
    let reference = exercise
        .reference
        .as_ref()
        .filter(|reference| closest.iter().all(|(other, _)| other.name != reference.name));
    closest.extend(reference.map(|reference| (reference, Diff::new(&shape, &reference.shape))));
    closest.into_iter().filter_map(donor).collect()
}

/// The student's program with one function replaced by its closest versions, and their helpers.
pub(crate) fn functions(
    student: &Outline,
    exercise: &Exercise,
    name: &str,
    versions: &Solutions,
    count: usize,
) -> Vec<Donor> {
    let own = definition(student, name).or_else(|| misnamed(student, exercise));
    let shape = match own {
        Some(def) => Shape::of_function(student.tree.clone(), def.id()).ok(),
        None => Shape::parse("").ok(),
    };
    let Some(shape) = shape else { return Vec::new() };
    let end = student.text().len();
    let place = own.map_or(end..end, span);
    let donor = |(solution, diff): (&Solution, Diff<'_>)| {
        let def = solution.shape.tree().node(solution.shape.root());
        let (mut grafts, mut added) = (Vec::new(), String::from(if own.is_some() { "" } else { "\n" }));
        for helper in dependencies(def).into_iter().filter(|helper| *helper != def) {
            let namesake =
                helper.name().filter(|_| helper.kind().is_def()).and_then(|name| definition(student, name));
            match namesake {
                Some(mine) if exercise.is_tested(mine.name()?) => {}
                Some(mine) if Some(mine) != own => {
                    grafts.push((span(mine), translate_function(student, mine, &solution.shape, helper)?))
                }
                _ if student.tree.root().children().any(|mine| mine.same_code(helper)) => {}
                _ => added.extend([helper.text(), "\n"]),
            }
        }
        grafts.push((place.clone(), added + &translate(def, &shape, &diff)));
        Donor::new(student, &splice(student.text(), 0..end, grafts))
    };
    versions.closest(&shape, count).into_iter().filter_map(donor).collect()
}

/// The top-level function that a name stands for once the program has run.
pub(crate) fn definition<'o>(program: &'o Outline, name: &str) -> Option<Node<'o>> {
    program.tree.root().list(Field::Body).filter(|def| def.kind().is_def() && def.name() == Some(name)).last()
}

/// A function that neither the tests nor another function call, so may be a missing one misspelt.
fn misnamed<'o>(program: &'o Outline, exercise: &Exercise) -> Option<Node<'o>> {
    let defs = program.tree.root().list(Field::Body).filter(|def| def.kind().is_def());
    let is_helper = |def: Node<'_>| {
        let mut reads =
            def.variable().into_iter().flat_map(|name| &name.reads).map(|read| program.tree.node(*read));
        reads.any(|read| !def.contains(read) && read.ancestors().any(|outer| outer.kind().is_def()))
    };
    defs.filter(|def| !exercise.is_tested(def.name().unwrap_or_default()) && !is_helper(*def)).last()
}

fn translate_function(
    student: &Outline,
    mine: Node<'_>,
    solution: &Shape,
    theirs: Node<'_>,
) -> Option<String> {
    let own = Shape::of_function(student.tree.clone(), mine.id()).ok()?;
    let other = Shape::of_function(Arc::clone(solution.tree()), theirs.id()).ok()?;
    Some(translate(theirs, &own, &Diff::new(&own, &other)))
}

/// A part of a solution, with each variable named as the student's that has the same role.
fn translate(part: Node<'_>, student: &Shape, diff: &Diff<'_>) -> String {
    let tree = part.tree();
    let uses = |variable: &Variable| {
        variable.bindings.iter().chain(&variable.reads).map(|id| tree.node(*id)).collect::<Vec<_>>()
    };
    let is_plain = |variable: &Variable| {
        let can_rename = |node: Node<'_>| {
            matches!(node.kind(), Kind::Name | Kind::Arg)
                && part.contains(node)
                && node.text().starts_with(variable.name(tree))
        };
        !variable.bindings.is_empty() && uses(variable).into_iter().all(can_rename)
    };
    let mut variables: Vec<&Variable> = part.descendants().filter_map(Node::variable).collect();
    variables.sort_by_key(|variable| variable.id);
    variables.dedup_by_key(|variable| variable.id);
    // Names in separate functions cannot clash, so each belongs to its outermost one.
    let home =
        |variable: &Variable| tree.scopes().outwards(variable.scope).filter(|scope| scope.0 != 0).last();
    let clash = |a: &Variable, b: &Variable| home(a).zip(home(b)).is_none_or(|(a, b)| a == b);

    let mut names: FxHashMap<VariableId, String> = FxHashMap::default();
    let is_free = |names: &FxHashMap<_, String>, variable: &Variable, name: &str| {
        !variables
            .iter()
            .any(|other| names.get(&other.id).is_some_and(|taken| taken == name) && clash(variable, other))
    };
    for fixed in variables.iter().filter(|variable| !is_plain(variable)) {
        names.insert(fixed.id, fixed.name(tree).to_owned());
    }
    for (mine, theirs) in diff.variables() {
        let name = student.tree().scopes().variable(mine).name(student.tree());
        if !names.contains_key(&theirs) && is_free(&names, tree.scopes().variable(theirs), name) {
            names.insert(theirs, name.to_owned());
        }
    }
    let mut renames = Vec::new();
    for variable in &variables {
        let old = variable.name(tree);
        if !names.contains_key(&variable.id) {
            let mut choices =
                std::iter::once(old.to_owned()).chain((2..).map(|number| format!("{old}{number}")));
            let name = choices.find(|name| is_free(&names, variable, name)).unwrap_or_default();
            names.insert(variable.id, name);
        }
        if let Some(name) = names.get(&variable.id).filter(|name| *name != old) {
            renames.extend(
                uses(variable)
                    .into_iter()
                    .map(|node| (span(node).start..span(node).start + old.len(), name.clone())),
            );
        }
    }
    splice(tree.text(), span(part), renames)
}

/// A stretch of text, with some parts of it replaced.
fn splice(text: &str, whole: Range<usize>, mut parts: Vec<(Range<usize>, String)>) -> String {
    parts.sort_by_key(|(span, _)| span.start);
    parts.dedup_by_key(|(span, _)| span.start);
    let (mut result, mut done) = (String::new(), whole.start);
    for (span, new) in parts {
        result.extend([&text[done..span.start], &new]);
        done = span.end;
    }
    result + &text[done..whole.end]
}
