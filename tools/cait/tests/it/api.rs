//! Matches, sub-matches and the node helpers.

use pedalier_cait::{CaitNode, CaitReport, Pattern, PatternError};
use pedalier_core::{Feedback, GraderError};
use pedalier_source::{Kind, Literal};

use crate::{report, summary, tree};

const SUM: &str =
    "total = 0\nfor n in numbers:\n    if n:\n        total = total + n\n        last = last + 1\n";

#[test]
fn a_script_can_add_feedback_while_it_holds_matches() -> Result<(), GraderError> {
    let mut report = report(SUM);
    for found in report.find_matches("_acc_ = _acc_ + ___")? {
        report.add(Feedback::new("sum").at(&found));
    }
    assert_eq!(report.feedback().iter().map(Feedback::line).collect::<Vec<_>>(), [Some(4), Some(5)]);
    Ok(())
}

#[test]
fn searches_continue_from_a_match() -> Result<(), GraderError> {
    let report = report(SUM);
    let start = report.find_match("_acc_ = __zero__")?.unwrap();
    assert_eq!(summary(&report.find_matches_from("_acc_ + __step__", &start)?), "total,0,n");
    assert_eq!(summary(&report.find_matches_from("___ + __zero__", &start)?), "");
    let uses = report.find_matches_from("_acc_", &start)?;
    assert_eq!(uses.iter().map(|found| found.occurrences("_acc_").count()).collect::<Vec<_>>(), [1, 2, 2]);
    Ok(())
}

#[test]
fn sub_matches_search_the_whole_capture() -> Result<(), GraderError> {
    let report = report(SUM);
    let each = report.find_match("for _item_ in ___:\n    __body__")?.unwrap();
    let body = each.node("__body__").unwrap();
    assert_eq!(report.find_sub_matches("_a_ = _b_ + _a_", &each, "__body__")?.len(), 1);
    assert_eq!(report.find_sub_matches("if _item_: ___ = ___ + 1", &each, "__body__")?.len(), 1);
    assert_eq!(report.find_sub_matches("_item_ + 1", &each, "__body__")?.len(), 0);
    assert_eq!(summary(&report.find_matches_in("_item_ + 1", body)?), "last");
    assert_eq!(summary(&report.find_matches_in("_a_ = ___\n_b_ = ___", body)?), "total,last");
    assert_eq!(summary(&report.find_matches_in("_a_ = 0", body)?), "");

    let error = GraderError::from(report.find_sub_matches("x", &each, "__bdoy__").unwrap_err());
    assert!(error.to_string().contains("did you mean `__body__`"), "{error}");
    assert_eq!(report.find_matches_in("x", tree("x").root()).unwrap_err(), PatternError::ForeignNode);
    Ok(())
}

#[test]
fn a_match_sorts_its_placeholders_into_tables() -> Result<(), GraderError> {
    let report = report("class Dog:\n    def bark(me):\n        me.say(1 + 2)");
    let found = report.find_match("class _C_:\n def _f_(_s_):\n  _s_._m_(__e__)")?.unwrap();
    assert!(found.contains("_C_") && !found.contains("_D_"));
    let names = [("_C_", "Dog"), ("_f_", "bark"), ("_s_", "me"), ("_m_", "say")];
    assert_eq!(found.names().collect::<Vec<_>>(), names);
    assert_eq!(found.functions().collect::<Vec<_>>(), [names[1], names[3]]);
    assert_eq!(
        found.captures().map(|(name, node)| (name, node.kind())).collect::<Vec<_>>(),
        [("__e__", Kind::BinOp)]
    );
    assert_eq!(found.call("_m_").map(|call| call.line()), Some(3));
    assert_eq!(found.call("_s_"), None);
    Ok(())
}

#[test]
fn a_broken_program_has_no_matches_but_a_broken_pattern_is_an_error() {
    let report = report("for in");
    assert!(report.find_matches("___").unwrap().is_empty());
    assert!(matches!(report.find_match("for in"), Err(PatternError::Syntax { .. })));
    assert_eq!(Pattern::new("  # nothing\n").unwrap_err(), PatternError::Empty);
}

#[test]
fn nodes_know_what_they_contain() {
    let tree = tree("a.b + f('c', 2)");
    let node = tree.root();
    assert_eq!(["a", "b", "c", "f"].map(|name| node.has_name(name)), [true, false, false, true]);
    let constants = [Literal::Int(2), Literal::Float(2.0), Literal::Str("c"), Literal::Str("a")];
    assert_eq!(constants.map(|constant| node.has_constant(constant)), [true, false, true, false]);
}

#[test]
fn top_level_names_know_their_types() -> Result<(), GraderError> {
    let mut report = report("x = []\nx = 'a'\ndef f():\n    y = 1");
    report.apply(pedalier_tifa::Tifa::default())?;
    let found = report.find_matches("_v_ = ___")?;
    let (x, y) = (found[0].node("_v_").unwrap(), found[2].node("_v_").unwrap());
    assert_eq!(x.get_data_type(&report), Some(pedalier_tifa::Type::Str));
    assert_eq!(["list", "int"].map(|name| x.was_type(&report, name)), [Some(true), Some(false)]);
    assert_eq!(x.get_data_state(&report).map(|state| (state.set, state.read)), Some((true, false)));
    assert_eq!(y.get_data_state(&report), None);
    Ok(())
}

#[test]
fn numeric_conditions_are_compared_by_meaning() {
    for (code, condition, same) in [
        ("1 < t < 5", "x > 1 and x < 5", true),
        ("1 < t < 5", "x > 1", false),
        ("t + 0 > 5", "x > 5", true),
        ("t >= 5", "x > 5", false),
        ("t >= 6", "5 < x", true),
        ("t > -5", "x > -6", false),
        ("not (t < 0 or t > 9)", "0 <= x <= 9", true),
        ("t % 2", "x % 2 == 1", true),
        ("t and 6 / t > 2", "0 < x < 3", true),
        ("f(t) > 5", "f(t) > 5", false),
        ("t in 5", "t in 5", false),
        ("t > 'a'", "x > 0", false),
    ] {
        let tree = tree(code);
        let node = tree.root().children().next().unwrap();
        assert_eq!(node.numeric_logic_check(1.0, condition), Ok(same), "{code} against {condition}");
    }
    assert!(tree("x").root().numeric_logic_check(1.0, "x >").is_err());
}
