//! `pedalier diff`.

use serde_json::{Value, json};

use crate::support::Desk;

fn desk(answer: &str) -> Desk {
    let desk = Desk::new();
    desk.write("answer.py", answer)
        .write("solutions/far.py", "print('hello')\n")
        .write("solutions/near.py", "for i in range(4):\n    left(90)\nstop()\n");
    desk
}

fn json_of(answer: &str, options: &str) -> Value {
    let run = desk(answer).run(&format!("diff answer.py solutions --format json{options}"));
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn json_has_every_layer_for_the_closest_solution() {
    let found = json_of("for k in range(4):\n    left(45)\nstop()\n", " --tagged-functions left,right");
    assert!(found["solution"].as_str().unwrap().ends_with("near.py"));
    assert_eq!([&found["distance"], &found["tags"]], [&json!(1), &json!(["F_CALL_LEFT_ERROR"])]);
    assert_eq!(found["primary"][0]["context"], "Module > For > Body: > Call: left > Const: 45");
    assert_eq!(
        [&found["findings"][0]["class"], &found["findings"][0]["line"]],
        [&json!("FUNCTION_CALL_PARAMETER_ERROR"), &json!(2)]
    );
}

#[test]
fn text_puts_the_programs_side_by_side_and_marks_the_finding() {
    let run = desk("for k in range(4):\n    up()  # \u{1b}[2J\n    left(90)\nstop()\n")
        .run("diff answer.py solutions");
    let rows: Vec<Vec<&str>> =
        run.stdout.lines().map(|row| row.split('│').map(str::trim).collect()).collect();
    assert_eq!(rows[2], [r"[1]    2     up()  # \x1b[2J", ""]);
    assert_eq!(rows[3], ["3     left(90)", "2     left(90)"]);
    assert!(run.stdout.contains("[1] LOOP_BODY_EXTRA_INSTRUCTIONS"));
}

#[test]
fn an_invalid_name_is_a_finding_and_other_syntax_errors_are_refused() {
    assert_eq!(json_of("2nd = 1\n", "")["findings"][0]["class"], "VARIABLE_INVALID_NAME");
    let run = desk("if x\n    go()\n").run("diff answer.py solutions");
    assert!(run.status == 2 && run.stderr.contains("answer.py: line 1"), "{}", run.stderr);
}

#[test]
fn programs_and_solutions_may_declare_their_encoding() {
    let desk = Desk::new();
    desk.write("answer.py", b"# coding: latin-1\nprint('caf\xe9')\n").write("plain.py", "print('café')\n");
    for files in ["answer.py plain.py", "plain.py answer.py"] {
        assert!(desk.run(&format!("diff {files}")).stdout.contains("No findings"), "{files}");
    }
}
