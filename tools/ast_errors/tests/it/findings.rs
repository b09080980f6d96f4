//! One seeded fault gives one finding, of the right class and on the right line.

use pedalier_ast_errors::FaultClass::{self, *};
use pedalier_ast_errors::Finding;
use pedalier_source::Tree;

use crate::{compare, edit};

const STAR: &str = "\
poser()
for point in range(3):
    avancer(70)
    tourner(144)
couleur(8, 8, 8)
lever()
";

const RINGS: &str = "\
def ring(radius, angle):
    arc(radius, angle)
    haut(radius)
for size in range(1, 5):
    ring(size * 10, 360)
ring(77, 180)
";

const DIGITS: &str = "\
def digit_sum(number, base):
    total = 0
    while number > 0:
        digit = number % base
        total += digit
        number = number // base
    return total
";

const SIGNS: &str = "\
def report(values):
    kept = []
    for value in values:
        if value < 0:
            print('below')
            kept.append(value)
        elif value == 0:
            print('zero')
        else:
            print('above')
    ordered = sorted(kept)
    return ordered
";

const BOX: &str = "\
class Box:
    def __init__(self, size):
        self.size = size
        self.items = []
    def largest(self):
        best = 0
        for item in self.items:
            if item > best:
                best = item
        return best
";

/// A solution, a piece of it, what the student has instead, and the finding's class and line.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str, FaultClass, u32)] = &[
    (DIGITS, "total = 0", "total = 1", VariableDeclarationInitializationError, 2),
    (SIGNS, "kept = []", "kept = ''", VariableDeclarationInitializationError, 2),
    (SIGNS, "    kept = []\n", "", VariableDeclarationInitializationError, 5),
    (DIGITS, "        total += digit\n", "", VariableMissingIncrement, 3),
    (DIGITS, "total += digit", "total = digit", VariableMissingIncrement, 5),
    (DIGITS, "    total = 0\n    while number > 0:\n", "    while number > 0:\n        total = 0\n", VariableMissingIncrement, 3),
    (SIGNS, "        if value <", "        kept = []\n        if value <", VariableMissingIncrement, 4),
    (SIGNS, "        else:\n            print('above')\n", "", ConditionalMissingBranch, 7),
    (SIGNS, "        elif value == 0:\n            print('zero')\n", "", ConditionalMissingBranch, 4),
    (SIGNS, "elif", "if", ConditionalMissingBranch, 7),
    (SIGNS, "'zero')\n        else:\n            print('above'", "'above')\n        else:\n            print('zero'", ConditionalMisplacedInstructions, 7),
    (SIGNS, "            kept.append(value)\n        elif value == 0:\n", "        elif value == 0:\n            kept.append(value)\n", ConditionalMisplacedInstructions, 7),
    (DIGITS, "(number, base)", "(number)", FunctionDefinitionError, 1),
    (DIGITS, "(number, base)", "(number, base, more)", FunctionDefinitionError, 1),
    (DIGITS, "(number, base)", "(base, number)", FunctionDefinitionError, 1),
    (RINGS, "def ring", "def rnig", FunctionDefinitionError, 1),
    (DIGITS, "    return total\n", "", FunctionDefinitionError, 6),
    (DIGITS, "return total", "print(total)", FunctionDefinitionError, 7),
    (DIGITS, "return total", "return digit", FunctionDefinitionError, 7),
    (STAR, "8, 8, 8", "8, 9, 8", FunctionCallParameterError, 5),
    (RINGS, "77, 180", "180, 77", FunctionCallParameterError, 6),
    (RINGS, "77, 180", "77", FunctionCallParameterError, 6),
    (SIGNS, "ordered = sorted(kept)", "sorted(kept)", FunctionCallParameterError, 11),
    (RINGS, "size * 10", "10", LoopIteratorUsageError, 5),
    (RINGS, "range(1, 5)", "range(4)", LoopIteratorUsageError, 4),
    (SIGNS, "in values", "in values[1:]", LoopIteratorUsageError, 3),
    (STAR, "range(3)", "range(4)", LoopOffByOneError, 2),
    (STAR, "range(3)", "range(1, 3)", LoopOffByOneError, 2),
    ("for i in range(len(xs) - 1):\n    print(i)", " - 1", "", LoopOffByOneError, 1),
    (STAR, "range(3)", "range(30)", LoopWrongIterationCount, 2),
    (DIGITS, "number > 0", "number > 9", LoopStartConditionError, 3),
    (DIGITS, "        number = number // base\n", "", LoopUpdateConditionError, 3),
    (DIGITS, "number // base", "number - base", LoopUpdateConditionError, 6),
    (STAR, "    tourner(144)\n", "", LoopBodyMissingInstructions, 2),
    (STAR, "    tourner", "tourner", LoopBodyInstructionsMovedOut, 4),
    (STAR, "avancer", "reculer", LoopBodyIncorrectInstructionsNear, 3),
    (SIGNS, "append", "remove", LoopBodyIncorrectInstructionsNear, 6),
    (STAR, "    avancer(70)\n    tourner(144)\n", "    tourner(144)\n    avancer(70)\n", LoopBodyIncorrectInstructionsNear, 3),
    (STAR, "    tourner", "    bas(2)\n    tourner", LoopBodyExtraInstructions, 4),
    (STAR, "couleur", "    couleur", LoopBodyExtraInstructions, 5),
    (DIGITS, "    return", "        return", LoopBodyExtraInstructions, 7),
    (SIGNS, "value < 0", "value <= 0", ExpressionBooleanConditionError, 4),
    (SIGNS, "value < 0", "0 < value", ExpressionBooleanConditionError, 4),
    ("if 1 < x < 5:\n    go()", "5", "9", ExpressionBooleanConditionError, 1),
    ("if not x:\n    go()", "x", "y(3)", ExpressionBooleanConditionError, 1),
    ("def f(n):\n    return n > 0 and n < 9", "<", "<=", ExpressionBooleanConditionError, 2),
    ("done = tries > 3", "3", "4", ExpressionBooleanConditionError, 1),
    ("go()\nif x:\n    stop()", "\nif x:\n    stop()", "", ProgramIncomplete, 1),
    ("def has(xs, x):\n    print(xs[0] == x)\n    return xs[1] < x", "xs, x", "x", FunctionDefinitionError, 1),
    (BOX, "        self.items = []\n", "", VariableDeclarationInitializationError, 2),
    (BOX, "(self, size)", "(size)", FunctionDefinitionError, 2),
    (BOX, "    best = 0\n        for item in self.items:\n", "    for item in self.items:\n            best = 0\n", VariableMissingIncrement, 7),
    ("for k in xs:\n    go(k)\nfor k in ys:\n    stop(k)", "for k in ys:\n    ", "    for k in ys:\n        ", LoopBodyExtraInstructions, 3),
    (DIGITS, "number % base", "number / base", ExpressionAssignmentError, 4),
    ("a = input()\nb = input()\nword = a + b", "a + b", "b + a", ExpressionAssignmentError, 3),
    ("a[i] = x", "i", "j", ExpressionAssignmentError, 1),
    (STAR, "for point in range(3):\n    avancer(70)\n    ", "avancer(70)\n", ProgramDecompositionStrategyError, 2),
    (STAR, "for point in range(3):\n", "point = 0\nwhile point < 3:\n    point += 1\n", ProgramDecompositionStrategyError, 3),
    (STAR, "couleur(8, 8, 8)\nlever()", "lever()\ncouleur(8, 8, 8)", ProgramDecompositionStrategyError, 5),
    (STAR, STAR, DIGITS, ProgramRequirementsMisunderstood, 1),
    (STAR, "lever()", "lever()\nprint('done')", ProgramRequirementsMisunderstood, 7),
    (STAR, "couleur(8, 8, 8)\nlever()\n", "", ProgramIncomplete, 4),
    (STAR, STAR, "# to do\n", ProgramIncomplete, 1),
    (STAR, "for point in range(3):\n    avancer(70)\n    ", "avancer(70)\ntourner(144)\navancer(70)\ntourner(144)\navancer(70)\n", ProgramNotOptimized, 2),
    (RINGS, "for size in range(1, 5):\n    ring(size * 10, 360)", "ring(10, 360)\nring(20, 360)\nring(30, 360)\nring(40, 360)", ProgramNotOptimized, 4),
    ("def hop():\n    haut(1)\n    bas(1)\nhop()\ndroite(2)\nhop()", "def hop():\n    haut(1)\n    bas(1)\nhop()\ndroite(2)\nhop()", "haut(1)\nbas(1)\ndroite(2)\nhaut(1)\nbas(1)", ProgramNotOptimized, 1),
];

const INVALID_NAMES: [(&str, FaultClass); 2] =
    [("go()\nmy-total = 0", VariableInvalidName), ("go()\ndef 2nd(x):\n    pass", FunctionInvalidName)];

fn places(student: &str, solution: &str) -> Vec<(FaultClass, u32)> {
    compare(student, solution, |diff| diff.findings()).iter().map(|one| (one.class(), one.line())).collect()
}

#[test]
fn one_fault_gives_one_finding() {
    let misses = FAULTS.iter().filter_map(|&(solution, old, new, class, line)| {
        let student = edit(solution, old, new);
        let found = places(&student, solution);
        (found != [(class, line)]).then(|| format!("{student}\nwanted {class} on {line}, got {found:?}\n"))
    });
    assert_eq!(misses.collect::<String>(), "");
}

#[test]
fn an_invalid_name_is_a_finding() {
    for (code, class) in INVALID_NAMES {
        let finding = Finding::of_syntax_error(&Tree::parse(code).unwrap_err()).unwrap();
        assert_eq!((finding.class(), finding.line()), (class, 2));
    }
    assert_eq!(Finding::of_syntax_error(&Tree::parse("if x\n    go()").unwrap_err()), None);
}

#[test]
fn every_class_has_a_case() {
    let covered: Vec<_> =
        FAULTS.iter().map(|fault| fault.3).chain(INVALID_NAMES.map(|name| name.1)).collect();
    assert_eq!(FaultClass::all().len(), 23);
    assert!(FaultClass::all().iter().all(|class| covered.contains(class)));
}

#[test]
fn messages_use_the_students_names_and_nothing_of_the_solution() {
    for &(solution, old, new, ..) in FAULTS {
        let student = edit(solution, old, new).replace("total", "mine").replace("kept", "mine");
        for finding in compare(&student, solution, |diff| diff.findings()) {
            let parts = [&finding.mistake, &finding.misconception, &finding.hint].map(ToString::to_string);
            assert!(parts.iter().all(|part| !part.is_empty() && !part.contains('{')), "{parts:?}");
            let text = parts.join(" ");
            let is_keyword = |code: &str| {
                ["return", "def", "if", "else", "for", "in", "while", "range", "pass", "None", "="]
                    .contains(&code)
            };
            let mut quoted = text.split('`').skip(1).step_by(2);
            assert!(
                quoted.all(|code| !code.is_empty() && student.contains(code) || is_keyword(code)),
                "{text}"
            );
        }
    }
}

#[test]
fn two_faults_give_two_findings_with_the_root_cause_first() {
    let student = edit(&edit(RINGS, "range(1, 5)", "range(1, 6)"), "(radius, angle):", "(radius):");
    assert_eq!(places(&student, RINGS), [(FunctionDefinitionError, 1), (LoopOffByOneError, 4)]);
}

#[test]
fn an_extra_variable_does_not_shift_the_others() {
    let student = edit(DIGITS, "    total = 0", "    spare = 0\n    total = 0");
    assert_eq!(places(&student, DIGITS), [(ExpressionAssignmentError, 2)]);
}

#[test]
fn the_first_finding_fits_what_is_on_its_line() {
    let last = "def last(xs):\n    found = 0\n    for x in xs:\n        found = x\n    return found";
    for (solution, old, new, words) in [
        ("import math\ndef root(x):\n    return math.sqrt(x)", "import math\n", "", "missing an `import`"),
        (
            "from math import sqrt\ndef root(x):\n    return sqrt(x)",
            "from math import sqrt\ndef root(x):\n    return sqrt(x)",
            "def root(x):\n    return x / 2",
            "returns the wrong value on line 2",
        ),
        ("if x not in seen:\n    go()", "not in", "in", "is not true for the right values"),
        (DIGITS, "    return", "    if total:\n        return", "The condition on line 7 is not needed"),
        (last, "    found = 0\n", "", "starting value before line 2"),
    ] {
        let findings = compare(&edit(solution, old, new), solution, |diff| diff.findings());
        assert!(findings[0].mistake.to_string().contains(words), "{findings:?}");
    }
}
