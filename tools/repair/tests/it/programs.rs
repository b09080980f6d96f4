//! Other shapes of exercise: several functions, helpers, classes, and printed output.

use pedalier_repair::Repair;
use pedalier_sandbox::{OutputCase, OutputTest};

use crate::{TOTAL, cases, grader, repair, total_tests, try_repair};

const PRIMES: &str = "\
import math

def divides(d, n):
    return n % d == 0

def is_prime(n):
    return n > 1 and not any(divides(d, n) for d in range(2, math.isqrt(n) + 1))

def count_primes(limit):
    return len([n for n in range(limit + 1) if is_prime(n)])
";

fn primes() -> pedalier_core::Pipeline {
    let tests = cases(&[
        ("count_primes(11)", "5"),
        ("count_primes(30)", "10"),
        ("count_primes(1)", "0"),
        ("is_prime(1)", "False"),
        ("is_prime(2)", "True"),
        ("is_prime(25)", "False"),
        ("is_prime(29)", "True"),
    ]);
    grader(tests, Repair::against([PRIMES]))
}

const OWN_COUNT: &str = "\
def count_primes(top):
    count = 0
    for k in range(top + 1):
        if is_prime(k):
            count += 1
    return count
";

#[test]
fn each_function_gets_its_own_fix() {
    let is_prime = "def is_prime(k):\n    for d in range(2, k):\n        if k % d == 0:\n            return False\n    return k > 1\n";
    let right = format!("{is_prime}\n{OWN_COUNT}");
    let patch =
        repair(&primes(), &right.replace("k % d == 0", "k % d != 0").replace("count = 0", "count = 1"));
    assert_eq!(patch.repaired, right);
}

#[test]
fn a_borrowed_function_brings_its_helpers_and_leaves_the_rest() {
    let patch = repair(&primes(), &format!("def is_prime(number):\n    pass\n\n{OWN_COUNT}"));
    assert!(patch.repaired.ends_with(OWN_COUNT), "{}", patch.repaired);
    assert!(
        patch.repaired.contains("def is_prime(number):\n    return number > 1 and"),
        "{}",
        patch.repaired
    );
}

#[test]
fn a_missing_function_is_added() {
    let patch = repair(&primes(), OWN_COUNT);
    assert!(
        patch.repaired.contains(OWN_COUNT) && patch.repaired.contains("def is_prime("),
        "{}",
        patch.repaired
    );
}

#[test]
fn a_crash_outside_the_function_is_mended() {
    let grader = grader(total_tests(), Repair::against([TOTAL]));
    let patch = repair(&grader, &format!("{TOTAL}print(totl([1]))\n"));
    assert_eq!(patch.repaired, format!("{TOTAL}print(total([1]))\n"));
}

#[test]
fn cases_that_build_on_each_other_keep_their_order() {
    let right = "class Jar:\n    def __init__(self):\n        self.coins = 0\n    def add(self, n):\n        self.coins += n\n        return self.coins\n";
    let tests = cases(&[("jar = Jar()\njar.add(2)", "2"), ("jar.add(3)", "5"), ("jar.coins", "5")]);
    let patch = repair(&grader(tests, Repair::against([right])), &right.replace("+= n", "= n"));
    assert_eq!(patch.repaired, right);
}

#[test]
fn a_program_graded_by_its_output() {
    let case = |input: &str, expected: &str| OutputCase::new(expected).input([input]);
    let tests =
        OutputTest::new().with(case("3", "3\n2\n1\nGo!")).with(case("1", "1\nGo!")).with(case("0", "Go!"));
    let solution = "for n in range(int(input()), 0, -1):\n    print(n)\nprint('Go!')\n";
    let grader = grader(tests, Repair::against([solution]));
    let right =
        "left = int(input('From? '))\nwhile left > 0:\n    print(left)\n    left -= 1\nprint('Go!')\n";
    for (good, bad) in [
        ("int(input('From? '))", "input('From? ')"),
        ("'Go!'", "'go'"),
        ("    left -= 1\n", ""),
        ("print('Go", "    print('Go"),
    ] {
        assert_eq!(repair(&grader, &right.replace(good, bad)).repaired, right);
    }
}

#[test]
fn a_program_whose_value_explodes_is_repaired() {
    let tests = cases(&[("power(2, 5)", "32"), ("power(3, 2)", "9"), ("power(7, 0)", "1")]);
    let grader = grader(tests, Repair::against(["def power(b, n):\n    return b ** n"]));
    let right =
        "def power(b, n):\n    r = 1\n    while n > 0:\n        r = b * r\n        n -= 1\n    return r\n";
    let wrong = right.replace("r = 1", "r = b").replace("b * r", "r * r");
    assert_eq!(repair(&grader, &wrong).repaired, right);
}

#[test]
fn one_slip_is_found_among_hundreds_of_harmless_lines() {
    let extra: String = (0..300).map(|n| format!("    v{n} = str({n})\n")).collect();
    let right = TOTAL.replace("    for", &(extra + "    for"));
    let grader = grader(total_tests(), Repair::against([TOTAL]));
    assert_eq!(repair(&grader, &right.replace("result = 0", "result = 1")).repaired, right);
}

#[test]
fn there_is_no_repair_for_what_is_right_unreadable_blank_or_too_long() {
    let grader = grader(total_tests(), Repair::against([TOTAL]));
    let too_long = "x = 1\n".repeat(pedalier_repair::limits::MAX_STATEMENTS + 1);
    for code in [TOTAL, "def total(xs)\n    return 0", "", "# later", &too_long] {
        assert_eq!(try_repair(&grader, code), None);
    }
}
