//! What scripts can ask.

use pedalier_core::Report;
use pedalier_source::{Kind, SourceReport};
use pedalier_tifa::{TifaReport, Type};

use crate::check;

#[test]
fn types_are_inferred() {
    for (expression, expected) in [
        ("7 / 2", "float"),
        ("[1, 2.5]", "list[int | float]"),
        ("{w: len(w) for w in input().split()}", "dict[str, int]"),
        ("('a', 1)", "tuple[str, int]"),
        ("tuple('ab')", "tuple[str, ...]"),
        ("list(zip('ab', range(2)))", "list[tuple[str, int]]"),
        ("set(map(float, ['1']))", "set[float]"),
        ("{'a': 1}.get(input())", "None | int"),
        ("open('a.txt')", "file"),
        ("(lambda n: [n])(True)", "list[bool]"),
        ("[]", "list"),
        ("mystery", "Any"),
    ] {
        let found = check(&format!("x = {expression}")).variable("x").unwrap().final_type;
        assert_eq!(found.to_string(), expected, "{expression}");
    }
}

#[test]
fn a_variable_has_a_history() {
    let report = check("age = input()\nage = int(age)\nspare: int\nunread = []\nunread2 = 0\nunread2 += 1");
    let age = report.variable("age").unwrap();
    let history: Vec<_> = age.history.iter().map(|step| (step.line, step.value_type.clone())).collect();
    assert_eq!(history, [(1, Type::Str), (2, Type::Int)]);
    assert!(
        age.was_type("str") && age.was_type("number") && !age.was_type("list") && age.final_type.is("int")
    );
    let flags = |name| report.variable(name).map(|state| (state.set, state.read));
    assert_eq!(flags("spare"), Some((false, false)));
    assert_eq!(flags("unread"), Some((true, false)));
    assert_eq!(flags("unread2"), Some((true, true)));
    assert_eq!(flags("absent"), None);
}

#[test]
fn locals_and_expressions_have_types_even_in_a_saved_report() {
    let report = check("def mean(marks):\n    total = sum(marks)\n    return total / 2\nprint(mean([1, 2]))");
    let saved: Report = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
    for report in [report, saved] {
        let tree = report.tree().unwrap();
        let first = |kind| tree.root().find_all(kind).next().unwrap();
        assert_eq!(report.local_variable("mean", "total").unwrap().final_type, Type::Int);
        assert!(report.variable_at(first(Kind::Arg)).unwrap().was_type("list[int]"));
        assert_eq!(report.type_of(first(Kind::BinOp)), Type::Float);
        assert_eq!(report.variable("total"), None);
    }
}

#[test]
fn a_union_is_neither_of_its_members() {
    let either = check("x = 'a' if input() else 1").variable("x").unwrap().final_type;
    assert!(either.may_be("str") && !either.is("str") && either.is("int | str"));
    assert_eq!(either.in_words(), "a whole number or a string");
}
