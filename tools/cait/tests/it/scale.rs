//! Long programs get the right answer within the step limit, or an error.

use pedalier_cait::{Pattern, PatternError};

use crate::{summary, tree};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn search(pattern: &str, code: &str) -> Result<String, PatternError> {
    Ok(summary(&Pattern::new(pattern)?.search(&tree(code)).all()?))
}

#[test]
fn failure_is_not_retried_for_every_alignment() {
    let code = "last(1)\n".to_owned() + &lines(12_000, |_| "a = b".into());
    assert_eq!(search("_a_ = ___\n_b_ = ___\n_c_ = ___\nlast()", &code).unwrap(), "");
    assert_eq!(search("__a__\n__b__\npass\n___ = 1", &code).unwrap(), "");
    assert_eq!(search("_a_ = ___\nlast(_a_)", &(code + "last(c)")).unwrap(), "");
    let wide = format!("f(0, {})", "x, ".repeat(5_000));
    assert_eq!(search("f(_a_, _b_, _a_, ___, 0)", &wide).unwrap(), "");
}

#[test]
fn bound_names_are_looked_up_rather_than_scanned_for() {
    let code = lines(600, |n| format!("v{n} = {n}")) + &lines(600, |n| format!("print(v{n} + w)"));
    let pattern = "_a_ = ___\n_b_ = ___\nprint(_a_ + _b_)";
    assert_eq!(search(pattern, &(code + "print(v599 + v598)")).unwrap(), "v598,v599");
}

#[test]
fn limits_are_errors_and_never_answers() {
    let code = lines(500, |n| format!("v{n} = 0"));
    assert_eq!(search("_a_ = 0\n_b_ = 0", &code), Err(PatternError::TooManyMatches));
    assert!(Pattern::new("_a_ = 0\n_b_ = 0").unwrap().search(&tree(&code)).first().unwrap().is_some());

    let long = lines(1_500, |n| format!("f({n}, {})", "0, ".repeat(50)));
    assert_eq!(search("__e__\npass\n__e__", &long), Err(PatternError::TooManySteps));
}
