//! The matcher agrees with one that tries everything, and garbage does not upset the compiler.

use pedalier_cait::Pattern;
use pedalier_source::{Field, Kind, Node, Op};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::tree;

type Bindings<'t> = Vec<(&'t str, Node<'t>)>;

fn open(node: Node<'_>) -> Option<Node<'_>> {
    let name = if node.is(Kind::Expr) { node.children().next()? } else { node };
    name.as_name()?.starts_with("__").then_some(name)
}

fn bare(node: Node<'_>) -> Node<'_> {
    if node.is(Kind::Expr) { node.children().next().unwrap() } else { node }
}

fn align<'t>(pattern: Node<'t>, node: Node<'t>, mut known: Bindings<'t>) -> Vec<Bindings<'t>> {
    let name = open(pattern).unwrap_or(pattern).name();
    if let Some(name) = name.filter(|name| name.starts_with('_') && *name != "___") {
        let same = |old: Node<'_>| match open(pattern) {
            Some(_) => bare(old).same_code(bare(node)),
            None => old.name() == node.name(),
        };
        if known.iter().any(|(bound, old)| *bound == name && !same(*old)) {
            return Vec::new();
        }
        known.push((name, node));
    }
    if open(pattern).is_some() || pattern.is(Kind::Pass) {
        return vec![known];
    }
    let lenient = pattern.is(Kind::Expr) && matches!(node.kind(), Kind::Assign | Kind::Return);
    let alike = (pattern.kind(), pattern.op(), pattern.literal()) == (node.kind(), node.op(), node.literal())
        && (name == node.name() || name.is_some_and(|name| name.starts_with('_')));
    if !lenient && !alike {
        return Vec::new();
    }
    let (wanted, mut offered): (Vec<_>, Vec<_>) = (pattern.children().collect(), node.children().collect());
    if pattern.op() == Some(Op::Add) {
        let written = sequence(&wanted, &offered, known.clone(), false);
        offered.reverse();
        return [written, sequence(&wanted, &offered, known, false)].concat();
    }
    let mut all = vec![known];
    for run in wanted.chunk_by(|a, b| a.field() == b.field()) {
        let offered: Vec<_> = node.list(run[0].field()).collect();
        all = all.into_iter().flat_map(|known| sequence(run, &offered, known, false)).collect();
    }
    all
}

fn sequence<'t>(
    wanted: &[Node<'t>],
    offered: &[Node<'t>],
    known: Bindings<'t>,
    tied: bool,
) -> Vec<Bindings<'t>> {
    let Some((first, rest)) = wanted.split_first() else { return vec![known] };
    let captures =
        |node: &Node<'_>| node.is(Kind::Expr) && open(*node).is_some_and(|name| name.text() != "___");
    let ties = captures(first) && rest.first().is_some_and(captures);
    let mut all = Vec::new();
    for (index, node) in offered.iter().enumerate().take(if tied { 1 } else { usize::MAX }) {
        for known in align(*first, *node, known.clone()) {
            all.extend(sequence(rest, &offered[index + 1..], known, ties));
        }
    }
    all
}

fn naive<'t>(pattern: Node<'t>, program: Node<'t>) -> Vec<Bindings<'t>> {
    let wanted: Vec<_> = pattern.children().collect();
    let at = |node: Node<'t>| match wanted[..] {
        [only] if only.is(Kind::Pass) && !node.kind().is_statement() => Vec::new(),
        [only] => align(bare(only), node, Vec::new()),
        _ => [Field::Body, Field::OrElse]
            .map(|field| sequence(&wanted, &node.list(field).collect::<Vec<_>>(), Vec::new(), false))
            .concat(),
    };
    program.descendants().flat_map(at).collect()
}

fn code(names: &'static [&str], atoms: &'static [&str], length: usize) -> impl Strategy<Value = String> {
    let atom = prop_oneof![select(names), select(atoms)].prop_map(String::from);
    let expression = atom.prop_recursive(2, 3, 2, |inner| {
        prop_oneof![
            (inner.clone(), select(&["+", "+", "-"][..]), inner.clone())
                .prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            prop::collection::vec(inner, 0..4).prop_map(|args| format!("f({})", args.join(", "))),
        ]
    });
    let simple = prop_oneof![
        3 => (select(names), expression.clone()).prop_map(|(name, value)| format!("{name} = {value}")),
        3 => expression.clone(),
        1 => Just("pass".to_owned()),
    ];
    let block = prop::collection::vec(simple.clone(), 1..length).prop_map(|all| all.join("; "));
    let branch = (expression, block.clone(), prop::option::of(block)).prop_map(|(test, body, other)| {
        format!("if {test}: {body}{}", other.map(|other| format!("\nelse: {other}")).unwrap_or_default())
    });
    prop::collection::vec(prop_oneof![4 => simple, 1 => branch], 1..length).prop_map(|all| all.join("\n"))
}

#[rustfmt::skip]
const GARBAGE: &[&str] = &[
    "___", "_a_", "__e__", "_", "__", "____", "_é_", "_a_1", " ", "\n", "\n ", "\r\n", "\t", "(", ")", "[", "]", "{", "}", ":",
    ",", ".", "=", "+", "*", "'", "f'", "\\", "#", ";", "if ", "def ", "for ", " in ", "pass", "lambda ", "1", "\0", "“",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_500,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_same_matches_in_the_same_order(
        pattern in code(&["_x_", "_y_", "_x_", "a"], &["___", "___", "__e__", "__g__"], 4),
        program in code(&["a", "b", "c"], &["a", "b", "1"], 9),
        // A long block that comes first makes the search switch to its index of names.
        padded in prop::bool::weighted(0.1),
    ) {
        let padding = if padded && pattern.lines().count() > 1 && !pattern.starts_with("__") && !pattern.starts_with("pass") { 4_200 } else { 0 };
        let program = tree(&format!("{}while a:\n {}", "break\n".repeat(padding), program.replace('\n', "\n ")));
        let model = tree(&pattern);
        let mut expected = naive(model.root(), program.root());
        expected.iter_mut().for_each(|known| known.sort_by_key(|(name, _)| *name));
        let found: Vec<_> = Pattern::new(&pattern)?.search(&program).collect::<Result<_, _>>()?;
        let found: Vec<Bindings<'_>> = found.iter().map(|found| {
            let all = |name| found.occurrences(name).map(move |node| (name, node));
            ["__e__", "__g__", "_x_", "_y_"].into_iter().flat_map(all).collect()
        }).collect();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn garbage_is_refused_or_matches_itself(pieces in prop::collection::vec(select(GARBAGE), 0..7)) {
        let text = pieces.concat();
        for compile in [Pattern::new, Pattern::exact] {
            match compile(&text) {
                Ok(pattern) => prop_assert!(pattern.search(&tree(&text)).first()?.is_some()),
                Err(error) => prop_assert!(error.to_string().starts_with("the pattern is")),
            }
        }
    }
}
