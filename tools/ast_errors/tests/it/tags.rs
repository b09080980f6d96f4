//! Every rule of the typology.

use pedalier_ast_errors::TAGGED_FUNCTIONS;

use crate::compare;

/// The student's program, the solution, and all the tags.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("print(k + 2)", "print(k + 1)", "EXP_ERROR_OPERANDS EXP_ERROR_OPERATION F_CALL_PRINT_ERROR_ARG"),
    ("print(k + 1)", "print(k)", "EXP_ERROR_OPERANDS EXP_ERROR_OPERATION F_CALL_PRINT_ERROR_ARG"),
    ("print(k)", "print(k + 1)", "EXP_ERROR_OPERANDS EXP_ERROR_OPERATION F_CALL_PRINT_ERROR_ARG"),
    ("print(k - 1)", "print(k + 1)", "EXP_ERROR_OPERATION EXP_ERROR_OPERATOR F_CALL_PRINT_ERROR_ARG"),
    ("print('Hello')", "print('Hello1')", "F_CALL_PRINT_ERROR_ARG"),
    ("go()", "go()\nx = y + 1", "EXP_ERROR_ASSIGNMENT_MISSING"),
    ("go()\nx = y + 1", "go()", "EXP_ERROR_ASSIGNMENT_UNNECESSARY"),
    ("x = 1", "x = 2", "VA_DECLARATION_INITIALIZATION_ERROR"),
    ("x = y - 1", "x = y + 1", "VA_EXPRESSION_ASSIGNMENT_TO_VARIABLE_ERROR"),
    ("x = y", "x = y + 1", "VA_EXPRESSION_ASSIGNMENT_TO_VARIABLE_ERROR"),
    ("x = y + 1", "x = y", "VA_EXPRESSION_ASSIGNMENT_TO_VARIABLE_ERROR"),

    ("n = 9\nfor k in range(4):\n    avancer(n)", "x = 9\nfor k in range(5):\n    avancer(x)", "LO_FOR_NUMBER_ITERATION_ERROR_UNDER2"),
    ("for k in range(3):\n    go()", "for k in range(5):\n    go()", "LO_FOR_NUMBER_ITERATION_ERROR"),
    ("while n < 4:\n    go()", "while n < 5:\n    go()", "LO_WHILE_NUMBER_ITERATION_ERROR_UNDER2"),
    ("while n < 3:\n    go()", "while n < 5:\n    go()", "LO_WHILE_NUMBER_ITERATION_ERROR"),
    ("while n > 5:\n    go()", "while n < 5:\n    go()", "LO_CONDITION_ERROR"),
    ("for k in xs:\n    go()", "while xs:\n    go()", "LO_FOR_UNNECESSARY LO_WHILE_MISSING"),
    ("while xs:\n    go()", "for k in xs:\n    go()", "LO_FOR_MISSING LO_WHILE_UNNECESSARY"),
    ("for k in xs:\n    go()\na()\nb()\nc()", "a()\nb()\nc()\nfor k in xs:\n    go()", "LO_FOR_MISPLACED"),
    ("for k in xs:\n    go()", "for k in xs:\n    go()\n    haut(1)", "F_CALL_MISSING_HAUT LO_BODY_ERROR LO_BODY_MISSING_NOT_PRESENT_ANYWHERE"),
    ("while xs:\n    go()", "while xs:\n    go()\n    stop()", "F_CALL_MISSING LO_BODY_MISSING_NOT_PRESENT_ANYWHERE"),
    ("for k in xs:\n    go()\n    bas(1)", "for k in xs:\n    go()", "F_CALL_UNNECESSARY_BAS LO_BODY_ERROR"),
    ("while xs:\n    gauche(1)", "while xs:\n    gauche(2)", "F_CALL_GAUCHE_ERROR LO_BODY_ERROR"),
    ("for k in xs:\n    go()\nx = k", "for k in xs:\n    go()\n    x = k", "EXP_ERROR_ASSIGNMENT_MISPLACED LO_BODY_ERROR LO_BODY_MISPLACED"),
    (
        "couleur(255,0,0)\nfor k in range(6): arc(k+1,90)\navancer(4)\nfor k in range(3): arc(3-k,180)",
        "for k in range(6): arc(k+1,90)\ncouleur(255,0,0)\navancer(4)\nfor k in range(3): arc(3-k,180)",
        "F_CALL_INCORRECT_POSITION_COULEUR",
    ),
    ("go()\nstop()", "go()", "F_CALL_UNNECESSARY"),
    ("a = b = 1\navancer(a)\ngo(a, b)", "a = b = 1\navancer(b)\ngo(a, b)", ""),

    ("if a < 1:\n    go()", "if a <= 1:\n    go()", "CS_CONDITION_ERROR EXP_ERROR_CONDITIONAL_BRANCH"),
    ("if a:\n    go()", "if a and b:\n    go()", "CS_CONDITION_MISSING"),
    ("if a and b:\n    go()", "if a:\n    go()", "CS_CONDITION_UNNECESSARY"),
    ("go()", "if a:\n    go()", "CS_CONDITION_MISSING CS_MISSING"),
    ("if a:\n    go()", "go()", "CS_CONDITION_UNNECESSARY CS_UNNECESSARY"),
    ("if a:\n    go()", "if a:\n    go()\n    stop()", "CS_BODY_ERROR F_CALL_MISSING"),
    ("if x:\n    go()\na()\nb()\nc()", "a()\nb()\nc()\nif x:\n    go()", "CS_BODY_MISPLACED"),

    ("go()", "def f():\n    pass\ngo()", "F_DEFINITION_MISSING"),
    ("def f():\n    pass\ngo()", "go()", "F_DEFINITION_UNNECESSARY"),
    ("def g():\n    go()", "def f():\n    go()", "FUNCTION_DEFINITION_NAME_ERROR"),
    ("def f():\n    go()", "def f(a):\n    go()", "FUNCTION_DEFINITION_MISSING_PARAMETER"),
    ("def f(a):\n    go()", "def f():\n    go()", "FUNCTION_DEFINITION_UNNECESSARY_PARAMETER"),
    ("def f():\n    go()", "def f():\n    go()\n    return 1", "FUNCTION_DEFINITION_BODY_ERROR FUNCTION_DEFINITION_MISSING_RETURN F_DEFINITION_ERROR_RETURN"),
    ("def f():\n    go()\n    return 1", "def f():\n    go()", "FUNCTION_DEFINITION_BODY_ERROR F_DEFINITION_ERROR_RETURN"),
    ("def f():\n    return a, b", "def f():\n    return a, b, c", "FUNCTION_DEFINITION_BODY_ERROR F_DEFINITION_ERROR_RETURN"),
    ("def f(a): go(a)", "def f(a): go(a)\nf(1)", "DECLARED_FUNCTION_CALL_MISSING F_CALL_MISSING"),
    ("def f(a): go(a)\nf(1)", "def f(a): go(a)", "DECLARED_FUNCTION_CALL_UNNECESSARY F_CALL_UNNECESSARY"),
    ("def f(a): go(a)\nf(1, 2)", "def f(a): go(a)\nf(1)", "DECLARED_FUNCTION_CALL_INCORRECT_NUMBER_OF_PARAMETERS"),
    ("def f(a): go(a)\nf(2)", "def f(a): go(a)\nf(1)", "DECLARED_FUNCTION_CALL_INCORRECT_PARAMETER"),
    ("def f(a): go(a)\nf(1)\nb()\nc()", "def f(a): go(a)\nb()\nc()\nf(1)", "DECLARED_FUNCTION_CALL_INCORRECT_POSITION"),
];

fn tags(student: &str, solution: &str, functions: &[&str]) -> String {
    compare(student, solution, |diff| diff.tags(functions)).unwrap().join(" ")
}

#[test]
fn each_rule_gives_its_tags_and_no_others() {
    let found = CASES
        .iter()
        .map(|&(student, solution, wanted)| (student, wanted, tags(student, solution, &TAGGED_FUNCTIONS)));
    let misses: Vec<_> = found.filter(|(_, wanted, found)| wanted != found).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn each_listed_function_has_tags_of_its_own() {
    let functions = TAGGED_FUNCTIONS.iter().copied().filter(|name| *name != "print").chain(["forward"]);
    for name in functions {
        let (call, upper) = (format!("{name}(1)"), name.to_uppercase());
        let tags = |student: &str, solution: &str| tags(student, solution, &[name]);
        assert_eq!(tags("go()", &format!("go()\n{call}")), format!("F_CALL_MISSING_{upper}"));
        assert_eq!(tags(&format!("go()\n{call}"), "go()"), format!("F_CALL_UNNECESSARY_{upper}"));
        assert_eq!(tags(&format!("{name}(2)"), &call), format!("F_CALL_{upper}_ERROR"));
        assert_eq!(
            tags(&format!("a()\nb()\n{call}"), &format!("{call}\na()\nb()")),
            format!("F_CALL_INCORRECT_POSITION_{upper}")
        );
        assert_eq!(tags("go()", "go()\nprint()"), "F_CALL_MISSING");
    }
}
