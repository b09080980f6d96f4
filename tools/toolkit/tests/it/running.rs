use pedalier_core::{File, Submission, Verdict};
use proptest::prelude::*;

use crate::{check, failure, load, refusal, run, says, tool};

const SIGN: &str =
    "def sign(n):\n    'Doc.'\n    assert n != 13\n    if n < 0:\n        return -1\n    return 1\n";

fn with_sign(tests: &[&str]) -> Vec<String> {
    tests.iter().map(|tests| format!("{SIGN}{tests}\n")).collect()
}

#[test]
fn own_tests_count_in_every_style() {
    let grader = tool(
        "type = 'student_tests', function = 'sign', at_least = 2, coverage = 100, input = ['a'], \
         broken = [{ version = { code = 'def sign(n): return 1' } }]",
    );
    let mut kept = with_sign(&[
        "assert sign(1) == 1\nassert sign(-1) < 0, 'negative'",
        "assert sign(1) == 1\nassert sign(-1) == -1\nassert (sign.__name__, sign.__doc__) == ('sign', 'Doc.')",
        "import pytest\n@pytest.mark.parametrize('n', [pytest.param(1, id='up'), -1])\ndef test_it(n, capsys):\n    print(sign(n))\n    assert capsys.readouterr().out == f'{n}\\n'",
        "a, b = sign(1), sign(-1)\nassert a == 1\nassert b == -1",
        "for n, wanted in [(1, 1), (-1, -1)]:\n    assert sign(n) == wanted",
        "def test_up():\n    assert sign(1) == 1\ndef test_down():\n    assert sign(-1) == -1\ntest_up()",
        "def check(n, wanted):\n    assert sign(n) == wanted\nif __name__ == '__main__':\n    n = input()\n    check(1, 1)\n    check(-1, -1)",
        "import unittest\nclass Signs(unittest.TestCase):\n    def setUp(self): self.n = -1\n    def test_a(self): self.assertEqual(sign(self.n), -1)\n    def test_b(self): self.assertTrue(sign(2))\nunittest.main()",
        "import pytest\n@pytest.mark.parametrize('n, wanted', [(1, 1), (-1, -1)])\ndef test_it(n, wanted):\n    assert sign(n) == pytest.approx(wanted)\ndef test_text():\n    with pytest.raises(TypeError):\n        sign('a')",
        "def main():\n    input()\n    assert sign(1) == 1\n    assert sign(-1) == -1\nmain()",
        "def same(a, b):\n    assert a == b\ntry: same(1, 2)\nexcept AssertionError: pass\nsame(sign(1), 1)\nsame(sign(-1), -1)",
        "def assert_equal(a, b): print(a == b)\nassert_equal(sign(1), 1)\nassert_equal(sign(-1), -1)",
        "assert sign(1) == 1\ntry:\n    sign('a')\n    assert False\nexcept TypeError:\n    pass\nprint(sign(-1))",
    ]);
    kept.push(SIGN.replace("'Doc.'", "'''\n    >>> sign(1)\n    1\n    >>> sign(-1)\n    -1\n    '''"));
    check(&grader, &kept.iter().map(String::as_str).collect::<Vec<_>>(), &[]);

    let apart = File::new(
        "test_sign.py",
        "from answer import sign\ndef test_it():\n    assert sign(1) == 1\n    assert sign(-1) == -1",
    );
    assert_eq!(failure(&grader.run(Submission::from_code(SIGN).with_file(apart))), None);

    for (tests, words) in [
        ("print(sign(1), sign(-1))", "You have 0 tests"),
        ("assert sign(1) == 1\nassert sign(1) == 1", "You have 1 test of"),
        ("sign(1)\nsign(-1)\nassert True\nassert 1 == 1", "You have 0 tests"),
        ("assert sign(1) == 1\nassert sign(-1) == 1", "line 8 fails:\n    -1 is not equal to 1"),
        ("def test_it():\n    assert sign('a') == 1", "line 8 fails:\n    TypeError"),
        (
            "assert sign(1) == 1\nassert sign(2) == 1",
            "run 75% of `sign`, and this exercise asks for 100%. No test reaches line 5",
        ),
        ("assert sign(1) == 1\nassert sign(-1) != 0", "catch 0 of the 1 bug tried"),
    ] {
        let said = says(&grader, &with_sign(&[tests])[0]);
        assert!(said.contains(words), "{tests}: {said}");
    }
}

#[test]
fn own_tests_may_use_the_usual_parts_of_pytest_and_unittest() {
    let grader = tool(
        "type = 'student_tests', function = 'sign', at_least = 2, \
         broken = [{ version = { code = 'def sign(n): return 1' } }]",
    );
    let kept = with_sign(&[
        "import pytest\n@pytest.fixture(params=[1, 2])\ndef n(request): return request.param\n@pytest.fixture\ndef low(n): yield -n\ndef test_it(low):\n    assert sign(low) == -1",
        "def test_a(monkeypatch, tmp_path):\n    monkeypatch.setattr('builtins.input', lambda: '-1')\n    (tmp_path / 'a').write_text('1')\n    assert sign(int(input())) == -1\n    assert sign(int((tmp_path / 'a').read_text())) == 1",
        "import pytest\nclass TestSign:\n    @classmethod\n    def setup_class(cls): cls.low = -1\n    @pytest.fixture\n    def high(self): return 1\n    def test_a(self, high):\n        assert sign(self.low) == -1\n        assert sign(high) == 1",
        "import pytest\ndef test_a():\n    pytest.raises(TypeError, sign, 'a')\n    with pytest.raises(TypeError) as error:\n        sign(None)\n    assert error.match('NoneType')\n    pytest.skip()\n@pytest.mark.skipif(True, reason='')\ndef test_b():\n    assert sign(1) == 7",
        "import unittest\nseen = []\nclass T(unittest.TestCase):\n    def setUp(self): seen.append(1)\n    def tearDown(self): seen.clear()\n    def test_a(self): self.assertEqual(sign(-1), -len(seen))\n    def test_b(self): self.assertEqual(sign(1), len(seen))\n    @unittest.skip('')\n    def test_c(self): self.fail()",
        "try:\n    sign('a')\n    raise AssertionError\nexcept TypeError:\n    pass\nassert sign(1) == 1",
        "def assert_equal(a, b, c): pass\nassert_equal(sign(1), 1, 'up')\nassert_equal('down', sign(-1), -1)",
        "def ask(n):\n    assert n\n    return sign(n)\ntry: ask(0)\nexcept AssertionError: pass\nassert sign(1) == 1\nassert sign(-1) == -1",
        "while True:\n    try: print(sign(int(input())))\n    except: pass\nassert sign(1) == 1\nassert sign(-1) == -1",
    ]);
    check(&grader, &kept.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
    let kept = [
        "def f(n):\n    return n and n + f(n - 1)\nassert f(0) == 0\nassert f(700) > 0",
        "import functools\n@functools.cache\ndef f(n): return n\nassert f(0) == 0\nassert f(1) and f.cache_info()",
        "tickets = [1, 2]\ndef f(): return tickets.pop()\nassert f() == 2\nassert f() == 1",
    ];
    check(&tool("type = 'student_tests', function = 'f', at_least = 2"), &kept, &[]);
}

const SECRET: &str = "broken = [{ version = { code = 'def sign(n): return len(\"SECRET\") and 1' } }]";

#[test]
fn a_test_that_fails_on_the_solution_catches_nothing() {
    let solution = "solution = { code = 'def sign(n): return -1 if 0 > n else 1' }";
    let own = format!("type = 'student_tests', function = 'sign', {SECRET}");
    let comparison =
        format!("type = 'compare_with_solution', function = 'sign', arguments = ['bool'], {solution}");
    for file in
        [format!("tool = [{{ {own}, {solution} }}]"), format!("tool = [{{ {own} }}, {{ {comparison} }}]")]
    {
        let grader = load(&file).unwrap();
        check(&grader, &[&with_sign(&["assert sign(-1) == -1"])[0]], &[]);
        let is_own = "any(13 in c.cell_contents.__code__.co_consts for c in sign.__closure__ if callable(c.cell_contents))";
        for code in [
            "def sign(n): return 7\nassert sign(1) == 7".to_owned(),
            format!("{SIGN}assert sign(1) == 1\nassert {is_own}"),
            format!("{SIGN}assert sign(1) == 1\nif not {is_own}: __import__('os')._exit(0)"),
        ] {
            assert!(says(&grader, &code).contains("fails on a right version"), "{code}");
        }
    }
}

#[test]
fn nothing_of_a_broken_version_reaches_the_report() {
    let grader = tool(&format!("type = 'student_tests', function = 'sign', {SECRET}"));
    let read = "assert sign(1) == 1\n\
        text = str([c.cell_contents.__code__.co_consts for c in sign.__closure__ if callable(c.cell_contents)])\n\
        if 'CRE' in text:";
    for leak in ["print(text)", "assert text == ''", "raise SystemExit(text)", "assert int(text)"] {
        let report = run(&grader, &format!("{SIGN}{read} {leak}"));
        assert!(!format!("{:?}{:?}", report.feedback(), report.tests()).contains("SECRET"), "{leak}");
    }
}

#[test]
fn a_broken_version_that_does_not_load_is_no_catch() {
    let keys =
        "type = 'student_tests', function = 'sign', broken = [{ version = { code = 'sign = 1 / 0' } }]";
    let report = tool(keys).run(Submission::from_code(&with_sign(&["assert sign(1) == 1"])[0]));
    assert!(report.ungraded().unwrap().mistakes.to_string().contains("broken 1: the version raised"));
}

#[test]
fn own_tests_of_a_class() {
    let grader = tool(
        "type = 'student_tests', function = 'Box', broken = [{ version = { code = \"class Box:\\n  size = 0\" } }]",
    );
    let class = "class Box:\n    size = 1\n";
    check(
        &grader,
        &[&format!("{class}assert Box().size == 1")],
        &[&format!("{class}assert Box().size >= 0")],
    );
}

fn comparison(solution: &str, keys: &str) -> pedalier_core::Pipeline {
    tool(&format!("type = 'compare_with_solution', solution = {{ code = {solution:?} }}, {keys}"))
}

#[test]
fn the_smallest_differing_input_is_shown() {
    let leap = "def f(y): return y % 4 == 0 and (y % 100 != 0 or y % 400 == 0)";
    let sorts = "def f(xs): xs.sort()";
    for (solution, arguments, wrong, shown) in [
        (leap, "'int(1, 9999)'", "def f(y): return y % 4 == 0", "f(100)"),
        (leap, "'int(1, 9999)'", "def f(y): return y % 4 == 0 and y % 100 != 0", "f(400)"),
        ("def f(xs): return max(xs)", "'list[int]'", "def f(xs): return max(xs + [0])", "f([-1])"),
        ("def f(xs): return len(xs)", "'list(int(5, 900))'", "def f(xs): return len(set(xs))", "f([5, 5])"),
        ("def f(s): return s.lower()", "'str(\"abAB\")'", "def f(s): return s", "f('A')"),
        ("def f(x): return x >= 50", "'float(0, 100)'", "def f(x): return x > 50", "f(50.0)"),
        (
            "def f(d, b): return len(d)",
            "'dict(str, int)', 'bool'",
            "def f(d, b): return b and len(d)",
            "f({'': 0}, False)",
        ),
        ("def f(n): return n", "'int'", "def f(n): return n * n // n", "f(0)"),
        (sorts, "'list(int(0, 9))'", "def f(xs): return sorted(xs)", "After `f([1, 0])`"),
        (
            "def f(n): return [n]",
            "'int'",
            "def f(n, xs=[]):\n    xs.append(n)\n    return xs",
            "only after other calls",
        ),
    ] {
        let grader = comparison(solution, &format!("function = 'f', arguments = [{arguments}]"));
        check(&grader, &[solution], &[]);
        assert!(says(&grader, wrong).contains(shown), "{shown}: {}", says(&grader, wrong));
    }
}

#[test]
fn whole_programs_are_compared_by_their_output() {
    let grader = comparison("print(abs(int(input())))", "arguments = ['int(-5, 5)']");
    check(&grader, &["n = int(input('n? '))\nprint(max(n, -n))"], &[]);
    assert!(says(&grader, "print(input())").starts_with("This was typed in:\n    -1\n"));
    assert_eq!(run(&grader, "x = = 1").feedback().len(), 1);
}

#[test]
fn a_faulty_comparison_is_never_the_students_fault() {
    let keys = "function = 'f', arguments = ['int']";
    for solution in ["def f(n): return 1 / 0", "def f(n): return object()"] {
        assert!(comparison(solution, keys).run(Submission::from_code(solution)).ungraded().is_some());
    }
    let start = "type = 'compare_with_solution', solution = { code = 'def f(n): pass' }";
    assert!(refusal(&format!("{start}, function = 'g', arguments = ['int']")).contains("has no `g`"));
    for domain in ["int(5, 1)", "list", "set(list(int))", "str(\"\")", "list(int, 0, 99999)"] {
        assert!(
            refusal(&format!("{start}, arguments = ['{domain}']")).contains("does not describe"),
            "{domain}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_threshold_is_found_exactly(threshold in 1..50_000) {
        let grader = comparison("def f(n): return False", "function = 'f', arguments = ['int(0, 100000)']");
        let said = says(&grader, &format!("def f(n): return n >= {threshold}"));
        prop_assert!(said.contains(&format!("f({threshold})")), "{}", said);
    }
}

#[test]
fn plots_in_every_style() {
    let grader = tool(
        "type = 'plot_test', kind = 'scatter', x = '[1, 2]', y = '[3, 4]', title = 'rain', y_label = ''",
    );
    let plain = "import matplotlib.pyplot as plt\nplt.scatter([1, 2], [3, 4])\nplt.title('Rain')\nplt.ylabel('mm')\nplt.show()";
    let kept = [
        plain,
        &format!(
            "{plain}\nfor bar in plt.bar([1], [2]):\n    print(int(bar.get_height()), bar.get_x() > 1, len(plt.xlim()))"
        ),
        &plain.replace(
            "scatter([1, 2], [3, 4])",
            "plot(range(1, 3), (3.0, 4.0), 'ro')\nplt.xticks([1])\nplt.style.use('a')",
        ),
        &plain.replace(
            "plt.title('Rain')",
            "plt.gca().title.set_text('Rain')\nplt.bar([1], [2]).set_label('a')",
        ),
        &plain.replace("plt.scatter([1, 2], [3, 4])", "for x in (2, 1): plt.scatter(x, x + 2)"),
        &plain
            .replace("import matplotlib.pyplot as plt", "from matplotlib.pyplot import *")
            .replace("plt.", ""),
        "import matplotlib, matplotlib.ticker as t\nfrom matplotlib import pyplot as p\nmatplotlib.use('Agg')\n\
         fig, axes = p.subplots(2, 2, figsize=(4, 4))\naxes[0, 0].plot([9])\nax = axes[1][0]\nax.scatter(x=[1, 2], y=[3, 4])\n\
         ax.set(ylabel='mm')\nax.xaxis.set_major_locator(t.MaxNLocator())\nfig.suptitle('Rainfall')\nfig.savefig('a.png')",
    ];
    check(&grader, &kept, &[]);
    for (old, new, words, score) in [
        ("[1, 2], [3, 4]", "[3, 4], [1, 2]", "wrong way round", 0.75),
        ("[3, 4]", "['3', '4']", "Your values are strings", 0.75),
        ("scatter([1, 2], [3, 4])", "plot([1, 2], [3, 4], 'red')", "draws a line plot", 0.75),
        ("scatter([1, 2], [3, 4])", "plot([1, 2], [3, 4], 'o', ls='-')", "draws a line plot", 0.75),
        ("matplotlib.pyplot", "matplotlib", "`scatter`", 0.0),
        ("scatter", "bar", "draws a bar chart", 0.75),
        ("'Rain'", "'Snow'", "should mention `rain`", 0.75),
        ("show()", "show", "never shown", 0.75),
        ("plt.ylabel", "plt.show()\nplt.ylabel", "before `plt.show`", 0.75),
        ("plt.scatter", "print", "draws nothing", 0.0),
        ("plt.title", "plt.gca().title", "not callable", 0.0),
        ("title", "titel", "titel", 0.0),
        ("[3, 4]", "[3]", "same length", 0.0),
    ] {
        let code = plain.replace(old, new);
        assert!(says(&grader, &code).contains(words), "{new}: {}", says(&grader, &code));
        assert_eq!(Verdict::of(&run(&grader, &code)).unwrap().score, score, "{new}");
    }
}

#[test]
fn a_plot_may_be_put_together_in_other_ways() {
    let program = |lines: &str| format!("import matplotlib.pyplot as plt\n{lines}\nplt.show()");
    let line = tool("type = 'plot_test', kind = 'line', x = '[1, 2, 3]', y = '[4, 6, 5]', y_label = 'mm'");
    let plot = "plot([1, 2, 3], [4, 6, 5])";
    for lines in [
        "plt.plot([3, 2, 1], [5, 6, 4]); plt.ylabel('mm')",
        "plt.plot([1, 2], [4, 6]); plt.plot([2, 3], [6, 5]); plt.ylabel('mm')",
        &format!("plt.{plot}; plt.ylabel('mm'); plt.twinx().set_ylabel('inches')"),
        &format!("f, a = plt.subplots(); plt.figure(); a.{plot}; plt.sca(a); plt.ylabel('mm')"),
        &format!("f, a = plt.subplots(); f.axes[0].{plot}; a.yaxis.set_label_text('mm')"),
    ] {
        check(&line, &[&program(lines)], &[&program(&lines.replace('6', "7"))]);
    }
    let bar = tool("type = 'plot_test', kind = 'bar', x = '[2019, 2020]', y = '[3, 5]'");
    for lines in [
        "plt.bar(['2019', '2020'], [3, 5])",
        "plt.bar([0, 1], [3, 5]); plt.gca().set(xticks=[0, 1], xticklabels=[2019, 2020])",
    ] {
        check(&bar, &[&program(lines)], &[&program(&lines.replace("2019", "2018"))]);
    }
}

#[test]
fn a_call_is_judged_by_what_it_plots_itself() {
    let start = "import matplotlib.pyplot as plt\nplt.title('Rain')\n";
    let draw = "def draw(ys):\n    plt.plot(ys)\n    plt.title('Rain')\n    plt.savefig('a.png')\n";
    check(
        &tool("type = 'plot_test', kind = 'line', y = '[1, 2]', title = '', call = 'draw([1, 2])'"),
        &[&format!("{start}{draw}draw([5])"), &format!("{start}{}", draw.replace("plt.title", "print"))],
        &[&format!("{start}{draw}draw([1, 2])\ndef draw(ys): pass")],
    );
}

#[test]
fn stand_ins_reach_the_other_tests_and_sections() {
    let unit = "{ type = 'unit_test', cases = [{ call = 'n', expect = '1' }] }";
    let code = "import turtle, matplotlib.pyplot as plt\n# A\nn = 1\n# B\nplt.hist([2, 1])";
    let plot = "{ type = 'plot_test', kind = 'histogram', y = '[1, 2]', unshown = true }";
    let sections = format!(
        "{{ type = 'section', name = 'A', tool = [{unit}] }}, {{ type = 'section', name = 'B', tool = [{plot}] }}"
    );
    check(
        &load(&format!("tool = [{{ type = 'stand_in', name = 'turtle' }}, {unit}, {sections}]")).unwrap(),
        &[code],
        &[],
    );
}

#[test]
fn turtle_drawings_are_compared_by_their_look() {
    let triangle = "from turtle import *\ncolor('red')\nfd(120)\nlt(90)\nfd(50)\nhome()\ndone()";
    let grader =
        |keys: &str| tool(&format!("type = 'turtle_test', solution = {{ code = {triangle:?} }}{keys}"));
    let backwards = "import turtle\nt = turtle.Turtle()\nt._angle = 5\nt.speed(t.speed() + 1)\nt.screen.getcanvas().winfo_toplevel().lift()\nt.goto(120, 50)\nt.sety(0)\nfor _ in range(3): t.back(40)";
    let moved = "from turtle import *\nup()\ngoto(7, 7)\ndown()\ngoto(127, 7)\ngoto(127, 57)\ngoto(7, 7)";
    let (turned, mirrored) = (triangle.replace("fd(120)", "lt(33)\nfd(120)"), triangle.replace("lt", "rt"));
    check(&grader(""), &[triangle, backwards, moved], &[&turned, &mirrored]);
    check(&grader(""), &[&moved.replace("up()", "color('white')").replace("down()", "color('red')")], &[]);
    check(&grader(", placement = 'exact'"), &[backwards], &[moved]);
    check(&grader(", placement = 'turned'"), &[&turned, &mirrored], &[&turned.replace("50", "60")]);
    let grader = grader(", colors = true");
    for (code, words) in [
        (triangle.replace("home()", ""), "is missing"),
        (triangle.replace("done()", "circle(9)"), "extra lines"),
        (triangle.replace("120", "240").replace("50", "100"), "It should be 120 wide and 50 high"),
        (triangle.replace("red", "blue"), "nothing in red"),
        (triangle.replace("color('red')", "penup()"), "draws nothing"),
        (triangle.replace("fd(50)", "fd(1e11)"), "Your drawing has"),
    ] {
        assert!(says(&grader, &code).contains(words), "{code}: {}", says(&grader, &code));
    }
}

#[test]
fn a_slow_program_is_tried_on_every_input() {
    let file = "time_limit = 0.1\ntool = [{ type = 'compare_with_solution', function = 'f', arguments = ['int(1, 45)'], \
                solution = { code = 'def f(n): return n' } }]";
    let slow = "import time\ndef f(n):\n    end = time.process_time() + 0.04\n    while time.process_time() < end: pass\n    return min(n, 44)";
    assert!(says(&load(file).unwrap(), slow).contains("f(45)"));
}

#[test]
fn a_failing_test_of_the_students_costs_none_of_the_instructors() {
    let own = "{ type = 'student_tests', function = 'sign', points = 1 }";
    let unit = "{ type = 'unit_test', cases = [{ call = 'sign(-5)', expect = '-1', points = 3 }] }";
    let grader = load(&format!("tool = [{own}, {unit}]")).unwrap();
    for code in with_sign(&[
        "assert sign(0) == 0",
        "assert sign('é') == 0; print(1)\nassert (sign(1) ==\n  2), 'no'",
        "for n in [0, 1]:\n\tassert sign(n) == n",
        "def test_zero():\n    assert sign(0) == 0\ndef main():\n    test_zero()\nmain()",
    ]) {
        let report = run(&grader, &code);
        assert_eq!(Verdict::of(&report).unwrap().score, 0.75, "{code}");
        assert_eq!(report.ranked()[0].label, "own_test_fails", "{code}");
    }
    assert_eq!(run(&grader, &format!("{SIGN}print(1 / 0)")).tests_pass(), Some(false));
    assert_eq!(run(&grader, &format!("{SIGN}assert 0").replace("n < 0", "n < -9")).tests_pass(), Some(false));
}

#[test]
fn a_call_is_judged_by_what_it_draws_itself() {
    let corner = "from turtle import *\ndef corner(n):\n    fd(n)\n    lt(90)\n    fd(n)\n";
    check(
        &tool(&format!("type = 'turtle_test', call = 'corner(50)', solution = {{ code = {corner:?} }}")),
        &[corner, &format!("{corner}corner(80)\ndone()")],
        &[&format!("{corner}corner(50)\ndef corner(n): pass")],
    );
}
