//! What holds for any two programs.

use pedalier_ast_errors::{Diff, Edit, MAX_RIVALS, Shape, Solutions, TAGGED_FUNCTIONS};
use pedalier_source::Tree;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::compare;

/// A function whose statements all differ in meaning, and whose order always matters.
fn program() -> impl Strategy<Value = String> {
    let (a, b) = ("xx", "yy");
    let simple = prop_oneof![
        (0..3).prop_map(|n| format!("go({n})")),
        Just(format!("go({a})")),
        Just(format!("stop({b}, {a} - 1)")),
        Just(format!("{a} -= read()")),
        Just(format!("{b} = read({a})")),
    ];
    let indent =
        |block: Vec<String>| block.join("\n").lines().map(|line| format!("\n    {line}")).collect::<String>();
    let statement = simple.prop_recursive(3, 12, 3, move |inner| {
        let block = || prop::collection::vec(inner.clone(), 1..3).prop_map(indent);
        prop_oneof![
            (2..4, block()).prop_map(|(n, body)| format!("for _ in range({n}):{body}")),
            block().prop_map(move |body| format!("while {a} < {b}:{body}")),
            block().prop_map(move |body| format!("if {a} > 0:{body}")),
            (block(), block()).prop_map(move |(body, other)| format!("if {b}:{body}\nelse:{other}")),
        ]
    });
    prop::collection::vec(statement, 1..5).prop_map(move |body| format!("def f({a}, {b}):{}", indent(body)))
}

/// Another program that shares most of its lines with `code`.
fn mutated(code: &str, first: usize, second: usize, how: u8) -> String {
    let mut lines: Vec<String> = code.lines().map(String::from).collect();
    let [first, second] = [first, second].map(|index| 1 + index % (lines.len() - 1));
    match how {
        0 => lines.swap(first, second),
        1 => lines.insert(first, lines[second].clone()),
        2 => lines[first].insert_str(0, "    "),
        3 => lines[first] = lines[first][4..].to_owned(),
        _ => lines[first] = lines[second].clone(),
    }
    lines.join("\n")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn renaming_changes_nothing(code in program()) {
        let renamed = code.replace("xx", "zz").replace("yy", "xx");
        let found = compare(&renamed, &code, |diff| (diff.distance(), diff.findings(), diff.primary()));
        prop_assert_eq!(found, (Some(0), Vec::new(), Some(Vec::new())));
    }

    #[test]
    fn any_other_difference_has_a_finding_on_a_line_of_the_program(
        solution in program(), other in program(), first: usize, second: usize,
    ) {
        let students = (0..5).map(|how| mutated(&solution, first, second, how)).chain([other]);
        let tree = Tree::parse(&solution).unwrap();
        for student in students.filter(|code| Tree::parse(code).is_ok_and(|own| !own.root().same_code(tree.root()))) {
            let (findings, primary, tags) = compare(&student, &solution, |diff| (diff.findings(), diff.primary(), diff.tags(&TAGGED_FUNCTIONS)));
            prop_assert!(!findings.is_empty() && primary.is_some_and(|all| !all.is_empty()) && tags.is_some(), "{student}");
            prop_assert!(findings.iter().all(|finding| (1..=student.lines().count() as u32).contains(&finding.line())));
        }
    }

    #[test]
    fn the_edits_add_up_to_the_distance(student in program(), solution in program()) {
        let (edits, distance) = compare(&student, &solution, |diff| (diff.edits().unwrap(), diff.distance()));
        prop_assert_eq!(Some(edits.iter().filter(|edit| !matches!(edit, Edit::Keep(..))).count()), distance);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 25, rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn lower_bounds_never_skip_a_closer_solution(student in program(), code in prop::collection::vec(program(), MAX_RIVALS + 2)) {
        let (student, solutions) = (Shape::parse(&student).unwrap(), Solutions::load(&Default::default(), &[], &code).unwrap());
        let mut all: Vec<_> = solutions.all().iter().map(|one| Diff::new(&student, &one.shape).distance()).collect();
        all.sort();
        let found: Vec<_> = solutions.closest(&student, 2).iter().map(|(_, diff)| diff.distance()).collect();
        prop_assert_eq!(&found, &all[..2]);
    }
}
