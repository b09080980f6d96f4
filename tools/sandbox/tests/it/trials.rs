//! Many candidates against one grader's cases.

use pedalier_core::Submission;
use pedalier_sandbox::{OutputTest, Trials, UnitTest};

use crate::pipeline;

const RIGHT: &str = "def half(n):\n    if n < 0:\n        return 0\n    return n // 2";

#[test]
fn candidates_are_judged_one_by_one() {
    let test = UnitTest::new().hidden("half(-4)", "0").case("half(4)", "2").case("half(0)", "0");
    let pipeline = pipeline(test);
    let mut trials = Trials::new(pipeline.context(), &Submission::from_code("")).unwrap();
    for (code, failure) in [
        ("def half(n): return n // 2", Some(2)),
        ("x = 1", Some(0)),
        ("def half(n) return", Some(0)),
        ("def half(n):\n    while not n: pass\n    return 2", Some(1)),
        ("while True:\n    try: pass\n    except: pass", Some(0)),
        ("import builtins\nbuiltins.max = min\ndef half(n): return max(0, n // 2)", Some(0)),
        ("def half(n): return max(0, n // 2)", None),
        ("import os\ndef half(n): os._exit(0)", Some(0)),
    ] {
        assert_eq!(trials.screen(code).unwrap().first_failure(), failure, "{code}");
        assert_eq!(trials.verify(code).unwrap(), failure.is_none(), "{code}");
        assert!(trials.screen(RIGHT).unwrap().passed());
    }

    let lines = |trial: pedalier_sandbox::Trial| -> Vec<Vec<u32>> {
        trial.cases.into_iter().flatten().map(|case| case.lines.into_iter().collect()).collect()
    };
    assert_eq!(lines(trials.run_all(RIGHT).unwrap()), [[2, 4], [2, 4], [2, 3]]);
    trials.try_first(2);
    assert_eq!(lines(trials.screen("half = lambda n: n // 2").unwrap()), [[1]]);

    trials.limit_steps(50);
    let cut = trials.run_all("def half(n):\n    while n: pass\n    return 0").unwrap().cases;
    let cut: Vec<_> = cut.into_iter().flatten().map(|case| (case.passed, case.was_cut, case.steps)).collect();
    assert_eq!(cut, [(false, true, 51), (true, false, 2), (false, true, 51)]);
}

#[test]
fn programs_get_their_input_and_no_leftovers() {
    let pipeline = pipeline(OutputTest::new().case(["1", "spare"], "2").case(["5"], "6"));
    let mut trials = Trials::new(pipeline.context(), &Submission::from_code("")).unwrap();
    for _ in 0..3 {
        assert!(trials.screen("print(int(input()) + 1)").unwrap().passed());
        assert!(!trials.screen("import sys\nprint(2)\nsys.stdout.close()").unwrap().passed());
        let appends = "open('n', 'a').write(input())\nprint(int(open('n').read()) + 1)";
        assert!(trials.screen(appends).unwrap().passed());
    }
}
