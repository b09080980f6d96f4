//! The `pattern` tool, as a grader file gives it.

use pedalier_core::{GraderError, PipelineBuilder, Report, Submission, Verdict};
use pedalier_source::Source;
use serde_json::{Value, json};

fn grade(mut tool: Value, code: &str) -> Result<Report, GraderError> {
    tool["type"] = "pattern".into();
    let mut tools = PipelineBuilder::default();
    tools.add_standard(Box::new(Source::default()));
    tools.add_tool(serde_json::from_value(tool).map_err(GraderError::new)?);
    Ok(tools.build()?.run(Submission::from_code(code)))
}

#[test]
fn messages_quote_bindings_as_plain_code() {
    let tool =
        json!({"pattern": "if ___:\n _v_ = __e__", "mistake": "{_v_} is `{__e__}` on {line}", "at": "_v_"});
    let report = grade(tool, "if a:\n    b = '{_v_}'").unwrap();
    let feedback = &report.feedback()[0];
    assert_eq!(feedback.mistakes.to_string(), "`b` is `'{_v_}'` on line 2");
    assert_eq!((&*feedback.tool, feedback.line()), ("cait", Some(2)));
}

#[test]
fn a_rule_is_broken_when_found_or_when_missing() {
    for (when, exact, code, correct) in [
        ("found", false, "f(1)", false),
        ("found", true, "f(1)", true),
        ("found", false, "g()", true),
        ("missing", false, "f(1)", true),
        ("missing", false, "g()", false),
    ] {
        let report = grade(json!({"pattern": "f()", "when": when, "exact": exact}), code).unwrap();
        assert_eq!(Verdict::of(&report).unwrap().correct, correct, "{when} in {code}");
    }
}

#[test]
fn pythons_own_names_are_literal_where_programs_have_them() {
    for code in ["print(__name__)", "super().__init__()", "class A:\n    __repr__ = __str__"] {
        assert!(grade(json!({"pattern": code}), code).unwrap().has("pattern_found"), "{code}");
    }
}

#[test]
fn a_special_methods_name_captures_where_it_cannot_mean_the_method() {
    let rule = json!({"pattern": "for _x_ in __iter__: pass", "mistake": "Not over {__iter__}."});
    let report = grade(rule, "for n in range(3):\n    print(n)").unwrap();
    assert_eq!(report.feedback()[0].mistakes.to_string(), "Not over `range(3)`.");

    for (pattern, code, is_found) in [
        ("_xs_[__index__] = _xs_[__index__]", "a[i + 1] = a[i + 1]", true),
        ("_xs_[__index__] = _xs_[__index__]", "a[i] = a[j]", false),
        ("return __call__", "def f():\n    return g()", true),
        ("__repr__ = __str__", "class A:\n    __repr__ = __str__", true),
        ("__repr__ = __str__", "a = b", false),
        ("__init__(___)", "print(1)", false),
        ("__len__", "print(1)", false),
        ("___.__len__()", "a.sort()", false),
        ("def __iter__(___): pass", "def f(a):\n    return a", false),
        ("print(__name__)", "print(a)", false),
    ] {
        let report = grade(json!({"pattern": pattern}), code).unwrap();
        assert_eq!(report.has("pattern_found"), is_found, "{pattern} in {code}");
    }
}

#[test]
fn it_is_silent_without_a_tree() {
    let report = grade(json!({"pattern": "f()", "when": "missing"}), "f(").unwrap();
    assert!(report.feedback().iter().all(|feedback| feedback.tool == "source"));
}

#[test]
fn faults_are_found_before_grading() {
    for (tool, words) in [
        (json!({"pattern": "_acc_ = 0", "hint": "{_ac_}"}), "did you mean `_acc_`"),
        (json!({"pattern": "_acc_ = 0", "at": "__e__"}), "no placeholder `__e__`"),
        (json!({"pattern": "_acc_ = 0", "when": "missing", "hint": "{_acc_}"}), "stands for nothing"),
        (json!({"pattern": "_acc_ = 0", "title": "{_acc_}"}), "cannot quote"),
        (json!({"pattern": "x = 1\ny = = 2"}), "2 | y = = 2"),
        (json!({"pattern": ""}), "empty"),
        (json!({"pattern": "x", "mistak": "?"}), "mistak"),
    ] {
        let error = grade(tool, "").unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
