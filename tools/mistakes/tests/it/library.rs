//! Every entry finds its wrong program and accepts its repaired one.

use std::collections::BTreeSet;

use pedalier_core::{Category, Submission, Verdict};
use pedalier_mistakes::{MAX_FINDINGS_PER_MISTAKE, Mistakes, labels};

use crate::{check, pipeline, shown};

#[test]
fn wrong_programs_are_flagged() {
    let missed: Vec<_> = labels()
        .into_iter()
        .filter(|label| !check(label.wrong).has(label.name))
        .map(|label| label.name)
        .collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn repaired_programs_are_left_alone() {
    for label in labels() {
        let report = check(label.repaired);
        assert!(!report.has(label.name) && shown(&report).is_empty(), "{}: {:?}", label.name, shown(&report));
    }
}

#[test]
fn every_message_is_whole() {
    assert_eq!(labels().iter().map(|label| label.name).collect::<BTreeSet<_>>().len(), labels().len());
    for label in labels() {
        for found in check(label.wrong).feedback().iter().filter(|found| found.label == label.name) {
            assert!(found.line().is_some(), "{}", label.name);
            for text in [&found.mistakes, &found.misconceptions, &found.hints].map(ToString::to_string) {
                assert!(!text.is_empty() && !text.contains("{_") && !text.contains("{code}"), "{text}");
            }
        }
    }
}

#[test]
fn only_certain_mistakes_cost_marks() {
    let verdict = |code| Verdict::of(&check(code)).unwrap().correct;
    assert!(!verdict("a = input()\nif a == 'x' or 'y':\n    print(a)"));
    assert!(verdict("def add(n, bag=[]):\n    bag.append(n)\n    return bag"));
    assert!(labels().iter().all(|label| matches!(label.category, Category::Mistakes | Category::Style)));
}

#[test]
fn topics_can_be_chosen() {
    let code = "def f(a, bag=[]):\n    bag.append(a)\n    if a == 1 or 2:\n        return bag";
    let tool = serde_json::from_str(r#"{"type": "mistakes", "topics": ["functions"]}"#).unwrap();
    assert_eq!(shown(&pipeline(vec![tool]).unwrap().run(Submission::from_code(code))), ["mutable_default"]);

    let error = pipeline(vec![Box::new(Mistakes::topics(["fuctions"]))]).unwrap_err();
    assert!(error.to_string().contains("did you mean `functions`"), "{error}");
    assert!(pipeline(vec![Box::new(Mistakes::topics([""; 0]))]).is_err());
}

#[test]
fn a_repeated_mistake_is_reported_a_few_times() {
    let code = "a = input()\n".to_owned() + &"if a == 'x' or 'y':\n    print(a)\n".repeat(50);
    assert_eq!(shown(&check(&code)).len(), MAX_FINDINGS_PER_MISTAKE);
}
