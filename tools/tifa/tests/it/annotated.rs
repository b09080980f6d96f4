//! Programs that mark each finding on its line, as `# label` or `# label: words in the message`.
//! Any finding that is not marked fails, and so does any mark that is not found.

use crate::{check, words};

fn mismatches(name: &str, code: &str) -> Vec<String> {
    let report = check(code);
    let mut found: Vec<_> = report.feedback().iter().collect();
    let mut wrong = Vec::new();
    for (line, text) in (1..).zip(code.lines()) {
        for mark in text.split(" # ").skip(1) {
            let (label, said) = mark.split_once(": ").unwrap_or((mark, ""));
            let is_it = |one: &&pedalier_core::Feedback| {
                one.line() == Some(line) && one.label == label && words(one).contains(said)
            };
            match found.iter().position(is_it) {
                Some(index) => _ = found.remove(index),
                None => wrong.push(format!("{name}, line {line}: missed {mark}")),
            }
        }
    }
    wrong.extend(
        found
            .iter()
            .map(|one| format!("{name}, line {:?}: unmarked {}: {}", one.line(), one.label, words(one))),
    );
    wrong
}

fn verify(file: &str) {
    let cases = file.split("## ").skip(1).map(|case| case.split_once('\n').unwrap());
    let wrong: Vec<String> = cases.flat_map(|(name, code)| mismatches(name, code)).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn working_programs_are_left_alone() {
    verify(include_str!("cases/working.txt"));
}

#[test]
fn values_that_a_program_guards_against_are_left_alone() {
    verify(include_str!("cases/guarded.txt"));
}

#[test]
fn contradicting_an_annotation_is_only_advice() {
    let code = "from dataclasses import dataclass\n@dataclass\nclass Pet:\n    name: int\n\
        def shout(word: int) -> int:\n    return word.upper()\nprint(shout(Pet('tib').name))\n";
    let report = check(code);
    assert_eq!(crate::errors(&report), []);
    for label in ["field_type_mismatch", "parameter_type_mismatch", "multiple_return_types"] {
        assert!(report.has(label), "{label}");
    }
}

#[test]
fn names_and_modules() {
    verify(include_str!("cases/names.txt"));
}

#[test]
fn types() {
    verify(include_str!("cases/types.txt"));
}

#[test]
fn advice() {
    verify(include_str!("cases/advice.txt"));
}

#[test]
fn each_label_fires_on_its_example_and_not_on_the_repair() {
    for label in pedalier_tifa::labels() {
        assert!(check(label.wrong).has(label.name), "{}", label.name);
        assert_eq!(check(label.repaired).feedback(), [], "{}", label.name);
    }
}

#[test]
fn errors_arrive_in_the_order_that_the_program_meets_them() {
    let report = check("def unused():\n    return a\ndef late():\n    return b\nprint(c)\nlate()\n");
    assert_eq!(crate::errors(&report).iter().map(|error| error.1).collect::<Vec<_>>(), [5, 4, 2]);
}
