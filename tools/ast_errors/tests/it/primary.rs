//! The detectors, their filters and their context paths.

use crate::compare;

fn errors(student: &str, solution: &str) -> Vec<String> {
    let errors = compare(student, solution, |diff| diff.primary()).unwrap();
    errors.iter().map(|error| format!("{} {} @ {}", error.line, error.tag, error.context)).collect()
}

#[test]
fn an_update_has_both_values() {
    let errors = compare("go()\nprint('Hello')", "go()\nprint('Hello1')", |diff| diff.primary()).unwrap();
    let expected = serde_json::json!([{
        "tag": "CONST_VALUE_MISMATCH", "old": "Const: 'Hello'", "new": "Const: 'Hello1'",
        "context": "Module > Call: print > Const: 'Hello'", "line": 2,
    }]);
    assert_eq!(serde_json::to_value(errors).unwrap(), expected);
}

#[test]
fn variables_are_anonymous() {
    assert_eq!(
        errors("n = 9\nfor k in range(4):\n    avancer(n)", "x = 9\nfor k in range(5):\n    avancer(x)"),
        ["2 CONST_VALUE_MISMATCH @ Module > For > Condition: > Call: range > Const: 4"]
    );
    assert_eq!(
        errors("a = 1\nb = 2\ngo(a, b)\ngo(a)", "x = 1\ny = 2\ngo(x, y)\ngo(y)"),
        ["4 VARIABLE_MISMATCH @ Module > Call: go > Var: VAR_0"]
    );
}

#[test]
fn the_parts_of_a_missing_or_unnecessary_call_or_loop_are_filtered_out() {
    let (short, long) = ("go()", "go()\nfor k in range(3):\n    print(k + 1)\nstop(1, 2)");
    assert_eq!(
        errors(short, long),
        ["1 MISSING_FOR_LOOP @ Module > For", "1 MISSING_CALL_STATEMENT @ Module > Call: stop"]
    );
    assert_eq!(
        errors(long, short),
        ["2 UNNECESSARY_FOR_LOOP @ Module > For", "4 UNNECESSARY_CALL_STATEMENT @ Module > Call: stop"]
    );
}

#[test]
fn a_moved_statement_is_one_error_with_its_target_as_context() {
    assert_eq!(
        errors("for k in xs:\n    go()\nx = x + 1", "for k in xs:\n    go()\n    x = x + 1"),
        ["3 INCORRECT_STATEMENT_POSITION_ASSIGN @ Module > For > Body: > Assign"]
    );
}

#[test]
fn a_replaced_node_is_unnecessary_and_missing() {
    assert_eq!(
        errors("a.append(1)", "a.remove(1)"),
        [
            "1 UNNECESSARY_CALL_STATEMENT @ Module > Call: append",
            "1 MISSING_CALL_STATEMENT @ Module > Call: remove"
        ]
    );
    assert!(errors("x = 1", "go(1)").contains(&"1 NODE_TYPE_MISMATCH @ Module > Assign".to_owned()));
}

#[test]
fn nothing_is_dropped() {
    for (student, solution) in [
        ("a[i] = x", "a[j] = x"),
        ("def f():\n    return", "def f():\n    return 1"),
        ("not x", "not y(3)"),
        ("1 < x < 5", "1 < x < 9"),
        ("go(x.a)", "go(x.b)"),
        ("while a:\n    break", "while a:\n    continue"),
    ] {
        assert!(!errors(student, solution).is_empty(), "{student}");
    }
}
