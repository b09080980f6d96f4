//! The `output_test` tool.

use pedalier_core::{Pipeline, Settings};
use pedalier_sandbox::{OutputMatch, OutputTest};

use crate::{assert_says, grade, output, passed, pipeline, pipeline_with, score};

fn greeting() -> OutputTest {
    OutputTest::new().case(["Ada", "2"], "Hello, Ada!\n  2 cats")
}

#[test]
fn any_way_of_reading_and_printing_passes() {
    let pipeline = pipeline(greeting());
    for code in [
        r"print(f'Hello, {input(1)}!  \n  {input()} cats\n\n')",
        r"import sys; sys.stdout.write('Hello, %s!\n  %s cats' % tuple(sys.stdin.read().split())); sys.exit(1)",
        r"import sys; sys.stdout.buffer.write(b'Hello, %s!\r\n  %s cats' % tuple(sys.stdin.buffer.read().split()))",
        r"import sys; print('noise', file=sys.stderr); print('Hello, {}!\n  {} cats'.format(*open(0).read().split())); quit()",
        r"from concurrent.futures import *; pool = ThreadPoolExecutor(); pool.submit(print, 'Hello, Ada!\n  2 cats')",
        "class Cats:\n    def __del__(self): print(f'  {n} cats')\nn, all = 2, [Cats()]\nprint('Hello, Ada!')\nexit()",
        r"import atexit; atexit.register(print, '  2 cats'); print('Hello, Ada!')",
    ] {
        assert_eq!(score(&grade(&pipeline, code)), 1.0, "{code}");
    }
}

#[test]
fn a_difference_is_shown() {
    let pipeline = pipeline(greeting());
    let cases: &[(&str, &[&str])] = &[
        (
            r"print('Hello, Ada!\n2 cats')",
            &["'Ada' and then '2'", "line 2", "expected: ··2·cats\n    printed:  2·cats", "spacing"],
        ),
        (r"print('hello, Ada!\n  2 cats')", &["printed:  hello, Ada!", "capital"]),
        (r"print('Hello Ada\n  2 cats')", &["punctuation"]),
        (r"print('\nHello, Ada!\n  2 cats')", &["extra:    (blank line)"]),
        (r"print('Hello, Ada!')", &["missing:    2 cats"]),
        (r"print('Hello, Ada!\n  2 cats\nNone')", &["extra:    None", "returns nothing"]),
        (r"input('Hello, Ada!'); print('  2 cats')", &["prompt"]),
        ("def main(): print(1)", &["printed nothing", "Hello, Ada!"]),
    ];
    for (code, words) in cases {
        assert_says(&grade(&pipeline, code), "wrong_output", None, words);
    }
    assert_says(
        &grade(&pipeline, "print('Hello, Ada!\\n  2 cats')\n1 / 0"),
        "zero_division_error",
        Some(2),
        &[],
    );
}

#[test]
fn looser_comparisons_are_opt_in() {
    let code = r"print('HELLO,   ada!\n\n2 cats')";
    let passes = |test: OutputTest| score(&grade(&pipeline(test), code)) == 1.0;
    assert!(passes(greeting().ignore_case().ignore_spacing()));
    assert!(!passes(greeting().ignore_case()) && !passes(greeting().ignore_spacing()));
    let part = |compare, expect| OutputTest::new().case([], expect).compare(compare);
    assert!(passes(part(OutputMatch::Contains, "2 cat")) && !passes(part(OutputMatch::Contains, "3 cat")));
    assert!(passes(part(OutputMatch::Regex, r"^\d cats$")) && !passes(part(OutputMatch::Regex, "^cats")));
}

#[test]
fn each_case_starts_afresh() {
    let code = "import os, math\nprint(os.path.exists('log'), math.pi > 3)\nopen('log', 'w')\nmath.pi = 3\nwhile input() == 'loop': pass";
    let test = ["end", "loop", "end"]
        .into_iter()
        .fold(OutputTest::new(), |test, line| test.case([line], "False True"));
    assert_eq!(passed(&grade(&pipeline(test), code)), [true, false, true]);
}

#[test]
fn random_numbers_and_hashes_repeat() {
    let code = "import random\nprint(random.random(), random.Random().random(), set('abcdefgh'))\nrandom.seed()\nprint(random.random())";
    let pipeline = Pipeline::default();
    let first = output(&pipeline, code);
    assert!((0..25).all(|_| output(&pipeline, code) == first) && output(&Pipeline::default(), code) == first);
    assert_eq!(
        output(&pipeline, "import random; random.seed(1); print(random.random())"),
        "0.13436424411240122"
    );
    let preloaded =
        pipeline_with(Settings { prelude: "import random".into(), ..Settings::default() }, Vec::new());
    assert!((0..25).all(|_| output(&preloaded, code) == first));
}

#[test]
fn a_loop_that_hides_the_end_of_the_input_is_told_so() {
    let code = "while True:\n    try:\n        n = int(input())\n        break\n    except: pass";
    let report = grade(&pipeline(OutputTest::new().case(["a"], "")), code);
    assert_says(&report, "too_slow", Some(1), &["kept asking for input", "except ValueError"]);
}
