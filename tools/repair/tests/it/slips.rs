//! One slip gets one small edit, even where the solution is nothing like the program.

use pedalier_repair::Repair;

use crate::{TOTAL, cases, grader, repair, total_tests};

/// Seeds each fault into `right`, and expects `right` back under the given title.
fn check(grader: &pedalier_core::Pipeline, right: &str, faults: &[(&str, &str, &str)]) {
    for (good, bad, title) in faults {
        assert!(right.contains(good), "{good}");
        let patch = repair(grader, &right.replacen(good, bad, 1));
        assert_eq!((patch.repaired.as_str(), patch.title.as_str()), (right, *title));
    }
}

#[test]
fn slips_in_a_counting_loop() {
    let grader = grader(total_tests(), Repair::against(["def total(xs):\n    return sum(xs)"]));
    let right = "def total(xs):\n  # add up\n  s = 0\n  for i in range(len(xs)):  # each\n    s += xs[i]\n  return s\n";
    check(
        &grader,
        right,
        &[
            ("s = 0", "s = 1", "Change an assignment"),
            ("s +=", "s -=", "Change `-` to `+`"),
            ("s +=", "s =", "Change an assignment"),
            ("len(xs)", "len(xs) - 1", "Change what a loop goes through"),
            ("xs[i]", "xs(i)", "Change an assignment"),
            ("xs[i]", "ys[i]", "Correct a name"),
            ("return s", "return i", "Use a different variable"),
            ("  return s\n", "", "Add a missing `return`"),
            ("  return s", "    return s", "Move a `return` out of a block"),
            ("def total", "def totl", "Change a function's name or parameters"),
        ],
    );
}

#[test]
fn slips_in_a_loop_that_may_never_end() {
    let tests = cases(&[
        ("digits(7)", "[7]"),
        ("digits(10)", "[0, 1]"),
        ("digits(4821)", "[1, 2, 8, 4]"),
        ("digits(1)", "[1]"),
    ]);
    let grader =
        grader(tests, Repair::against(["def digits(n):\n    return [int(d) for d in reversed(str(n))]"]));
    let right = "def digits(n):\n    found = []\n    while n > 0:\n        found += [n % 10]\n        n //= 10\n    return found\n";
    check(
        &grader,
        right,
        &[
            ("n > 0", "n >= 0", "Change `>=` to `>`"),
            ("n //=", "n /=", "Change `/` to `//`"),
            ("        n //=", "    n //=", "Move a line into a block"),
            ("[n % 10]", "n % 10", "Put a value in a list"),
            ("    found = []\n", "", "Give a variable a starting value"),
        ],
    );
}

#[test]
fn slips_in_a_class() {
    let solution = "class Lamp:\n    def __init__(self, room):\n        self.room = room\n        self.level = 0\n    \
        def up(self, by):\n        self.level = min(9, self.level + by)\n    \
        def label(self):\n        return f'{self.room} at {self.level}'\n";
    let tests = cases(&[
        ("Lamp('hall').label()", "'hall at 0'"),
        ("lamp = Lamp('den')\nlamp.up(4)\nlamp.level", "4"),
        ("lamp = Lamp('den')\nlamp.up(7)\nlamp.up(7)\nlamp.label()", "'den at 9'"),
    ]);
    let grader = grader(tests, Repair::against([solution]));
    let start =
        "class Lamp:\n    def __init__(self, name):\n        self.name = name\n        self.level = 0\n";
    let up = "    def up(self, n):\n        self.level += n\n        if self.level > 9:\n            self.level = 9\n";
    let right =
        format!("{start}    def label(self):\n        return self.name + ' at ' + str(self.level)\n{up}");
    check(
        &grader,
        &right,
        &[
            ("self.level = 0", "level = 0", "Add a missing `self.`"),
            ("str(self.level)", "str(level)", "Add a missing `self.`"),
            ("self.level +=", "self.levle +=", "Change an assignment"),
        ],
    );
    assert_eq!(repair(&grader, &right.replace("level", "lit")).repaired, right);
    // A borrowed method is in the student's names and order.
    let patch = repair(&grader, &format!("{start}    def label(self):\n        pass\n{up}"));
    assert_eq!(
        patch.repaired,
        right.replace("self.name + ' at ' + str(self.level)", "f'{self.name} at {self.level}'")
    );
}

#[test]
fn slips_in_text() {
    let tests =
        cases(&[("answer('Y')", "'Yes please'"), ("answer('n')", "False"), ("answer('y')", "'Yes please'")]);
    let grader = grader(tests, Repair::against(["def answer(s):\n    return s in 'yY' and \"Yes please\""]));
    let right =
        "def answer(key):\n    if key.upper() == \"Y\":\n        return \"Yes please\"\n    return False\n";
    check(
        &grader,
        right,
        &[
            ("\"Y\"", "Y", "Change a condition"),
            ("Yes please", "yes plase", "Change what is returned"),
            ("False", "false", "Change what is returned"),
        ],
    );
}

#[test]
fn a_reset_in_the_loop_is_moved_or_removed_and_not_made_harmless() {
    let grader = grader(total_tests(), Repair::against([TOTAL]));
    let twice = TOTAL.replace("        result +=", "        result = 0\n        result +=");
    let inside = twice.replacen("    result = 0\n", "", 1);
    for (code, title) in [(inside, "Change the order of the lines"), (twice, "Remove a line")] {
        let patch = repair(&grader, &code);
        assert_eq!((patch.repaired.as_str(), patch.title.as_str()), (TOTAL, title));
    }
}

#[test]
fn two_slips_are_mended_together() {
    let grader = grader(total_tests(), Repair::against(["def total(xs):\n    return sum(xs)"]));
    let patch = repair(&grader, "def total(xs):\n    s = 0\n    for x in xs:\n        s += y\n");
    assert_eq!(patch.repaired, "def total(xs):\n    s = 0\n    for x in xs:\n        s += x\n    return s\n");
    assert_eq!(patch.edits.iter().map(|edit| edit.line).collect::<Vec<_>>(), [4, 4]);
}
