use pedalier_core::Verdict;

use crate::{check, load, run, says, tool};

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
fn a_call_is_judged_by_what_it_draws_itself() {
    let corner = "from turtle import *\ndef corner(n):\n    fd(n)\n    lt(90)\n    fd(n)\n";
    check(
        &tool(&format!("type = 'turtle_test', call = 'corner(50)', solution = {{ code = {corner:?} }}")),
        &[corner, &format!("{corner}corner(80)\ndone()")],
        &[&format!("{corner}corner(50)\ndef corner(n): pass")],
    );
}
