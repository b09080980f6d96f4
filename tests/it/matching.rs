//! The `match` command.

use serde_json::json;

use crate::support::{Desk, assert_says};

#[test]
fn matches_are_listed_with_their_bindings() {
    let desk = Desk::new();
    desk.write("a.py", "x = 1\ntotal = n + 1\n");
    let expected =
        json!([{"line": 2, "code": "total = n + 1", "names": {"_v_": "total"}, "captures": {"__e__": "n"}}]);
    assert_eq!(desk.json("match _v_=1+__e__ a.py")[0]["matches"], expected);
    assert_eq!(desk.run("match _v_=1 a.py").stdout, "a.py:1: x = 1  # _v_ = x\n");
}

#[test]
fn a_broken_program_has_no_matches_and_a_broken_pattern_is_refused() {
    let desk = Desk::new();
    desk.write("a.py", "x = = 1\n");
    let run = desk.run("match x a.py");
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    assert_says(&run.stderr, &["a.py: line 1"]);

    let run = desk.run("match f(x a.py");
    assert_eq!(run.status, 2);
    assert_says(&run.stderr, &["not valid Python", "1 | f(x"]);
}

#[test]
fn a_long_listing_says_that_it_is_truncated() {
    let desk = Desk::new();
    desk.write("a.py", "a = 1\n".repeat(200));
    assert_eq!(desk.json("match _a_=1;_b_=1 a.py")[0]["truncated"], true);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let desk = Desk::new();
    desk.write("a.py", "print('\x1b[2J')\n");
    assert_eq!(desk.run("match print() a.py").stdout, "a.py:1: print('\\x1b[2J')\n");
}
