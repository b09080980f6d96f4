//! Longer stories for the tests that make an object, use it, and then look at it.

use fastrand::Rng;
use indexmap::IndexSet;
use pedalier_sandbox::TestCase;
use pedalier_source::{Field, Kind, Node, Tree};
use rustc_hash::FxHashSet;

use super::Question;
use crate::limits::MAX_PROBES;

/// The most steps that are added to a test.
const MOST_ADDED: usize = 4;

/// A test such as `jar = Jar()`, `jar.add(2)`, `jar.coins`.
struct Script<'c> {
    case: &'c TestCase,
    /// The variable that its first statement sets, and what makes that value.
    subject: (String, String),
    statements: Vec<String>,
}

impl<'c> Script<'c> {
    fn read(case: &&'c TestCase) -> Option<Self> {
        let tree = Tree::parse(case.call.as_deref()?).ok()?;
        let first = tree.root().child(Field::Body)?;
        let (name, maker) =
            (first.child(Field::Targets)?.as_name()?, first.child(Field::Value)?.child(Field::Func)?);
        let is_plain = first.following().count() > 0 && first.following().all(|step| step.is(Kind::Expr));
        let statements = tree.root().children().map(Node::text).map(str::to_owned).collect();
        is_plain.then(|| Script { case, subject: (name.to_owned(), maker.text().to_owned()), statements })
    }
}

/// The tests, with steps from others on the same subject put in before their last.
pub(super) fn questions<'c>(tests: &[&'c TestCase]) -> Vec<Question<'c>> {
    let scripts: Vec<_> = tests.iter().filter_map(Script::read).collect();
    let (mut rng, mut known) = (Rng::with_seed(0), FxHashSet::default());
    let lengthened = scripts.iter().cycle().take(MAX_PROBES).map(|script| {
        let alike = scripts.iter().filter(|other| other.subject == script.subject);
        let steps: IndexSet<&str> =
            alike.flat_map(|other| &other.statements[1..]).map(String::as_str).collect();
        let mut statements: Vec<&str> = script.statements.iter().map(String::as_str).collect();
        for _ in 0..rng.usize(1..=MOST_ADDED) {
            statements.insert(rng.usize(1..statements.len()), steps[rng.usize(..steps.len())]);
        }
        Question { like: script.case, call: Some(statements.join("\n")), typed: script.case.input.clone() }
    });
    lengthened.filter(|question| known.insert(question.call.clone())).collect()
}
