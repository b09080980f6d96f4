//! The matching rules, as tables of pattern, program and matches.

use pedalier_cait::{Pattern, PatternError};

use crate::{summary, tree};

fn check_with(compile: fn(&str) -> Result<Pattern, PatternError>, rows: &[(&str, &str, &str)]) {
    for (pattern, code, expected) in rows {
        let matches = compile(pattern).unwrap().search(&tree(code)).all().unwrap();
        assert_eq!(summary(&matches), *expected, "{pattern:?} ~ {code:?}");
    }
}

fn check(rows: &[(&str, &str, &str)]) {
    check_with(Pattern::new, rows);
}

#[test]
fn placeholders() {
    check(&[
        ("y = ___", "y = f(1)[2]", "+"),
        ("_a_ = _b_", "p = p", "p,p"),
        ("_a_ = _a_", "p = q", ""),
        ("_a_ = _a_ / _a_2", "p = p / q", "p,q"),
        ("_a_ = _a_ / _a_2", "p = q / q", ""),
        ("_a_ = _b_ / _b_2", "p = p / q", "p,p,q"),
        ("_a2 = 1", "p = 1", ""),
        ("__e__ - __e__", "f(x) - f( x )", "f(x)"),
        ("__e__ - __e__", "f(x) - f(x, y)", ""),
        ("__e__ = __e__", "a[i] = a[i]", "a[i]"),
        ("__e__\nprint(__e__)", "f(x)\nprint(f(x))", "f(x)"),
        ("__name__ == ___", "mode == 'a'", ""),
        ("__name__ == ___", "__name__ == '__main__'", "+"),
        ("__radd__", "x", ""),
        ("x.__init__()", "x.start()", ""),
        ("x.__part__", "x.__part__ + x.y", "+"),
        ("def f(__p__): pass", "def f(p): pass", ""),
        ("_f_()", "a.b()", ""),
        ("___()", "a.b()", "+"),
        ("_o_._m_()", "a.b()", "b,a"),
        ("_f_(_f_)", "a(b)", ""),
        ("async def _f_(*_a_, **_k_): pass", "async def go(*xs, **kw): return", "go,xs,kw"),
        ("class _C_: pass\n_C_()", "class A: x = 1\nB()\nA()", "A"),
        ("f(_k_=1)", "f(a=1)", ""),
        ("import _m_", "import os", ""),
        ("global _g_", "global a", ""),
        ("try: pass\nexcept E as _e_: pass", "try: a\nexcept E as e: b", ""),
        ("match ___:\n case ___: pass", "match a:\n case [1]: b", "+"),
    ]);
}

#[test]
fn searching() {
    check(&[
        ("f(__e__)", "f(f(1), 2)", "f(1) | 2 | 1"),
        ("_v_", "a = b.c(d)", "a | b | d"),
        ("__e__", "a < b", "a < b | a < b | a < b | a | b"),
        ("pass", "if a:\n    b", "+ | +"),
        ("a = 1\nb = 2", "try: c\nexcept:\n a = 1\n b = 2\nfinally:\n a = 1\n c\n b = 2", "+ | +"),
        ("a = 1\nb = 2", "if c:\n a = 1\nelse:\n b = 2", ""),
        ("a = 1\nb = 2", "match c:\n case 1:\n  a = 1\n  b = 2", "+"),
        ("a\nb", "lambda: a", ""),
        ("while ___: pass", "while a:\n b\n c", "+ | +"),
        ("while ___:\n __a__\n __b__", "while t:\n a\n b\n c", "a,b | b,c"),
        ("while ___:\n __a__\n ___", "while t:\n a\n b\n c", "a | a | b"),
    ]);
}

#[test]
fn comparing() {
    check(&[
        ("if ___: b", "if a: c\nelse: b", ""),
        ("if ___: pass\nelse:\n if _t_: pass", "if a: c\nelif b: d", "b"),
        ("return", "return 5", "+"),
        ("try: pass\nexcept: pass", "try: a\nexcept E as e: b", "+"),
        ("a.b", "a.b = 1", ""),
        ("a[0]", "del a[0]", ""),
        ("(_a_, _b_)", "p, q = r, s", "r,s"),
        ("f(1)", "f(0, 1)", "+"),
        ("f(a=1, b=2)", "f(b=2, a=1)", ""),
        ("f(1)", "f(a=1)", ""),
        ("f(**___)", "f(a=1)", ""),
        ("f(**___)", "f(a=1, **k)", "+"),
        ("{**___}", "{1: 2}", ""),
        ("{**_d_}", "{1: 2, **k}", "k"),
        ("{'a': 2}", "{'a': 1, 'b': 2}", ""),
        ("a and c", "a and b and c", "+"),
        ("a > b", "a < b > c", ""),
        ("def f(a=1): pass", "def f(a, b=1): pass", ""),
        ("global a", "global b, a", "+"),
        ("global a, b", "global a", ""),
        ("from . import a", "from .. import a", ""),
        (
            "if ___: f()",
            "if a:\n x = f()\n x += f()\n x: int = f()\n return f()\n assert f()",
            "+ | + | + | +",
        ),
        ("f'{_v_}'", "f'a {b:>3} {c!r}'", "b"),
    ]);
}

#[test]
fn only_addition_and_multiplication_commute() {
    check(&[
        ("_a_ * _b_", "p * q", "p,q | q,p"),
        ("_a_ - _b_", "p - q", "p,q"),
        ("a + (b + c)", "(a + b) + c", ""),
        ("a + (b * c)", "c * b + a", "+"),
        ("a += b", "b += a", ""),
        ("a == b", "b == a", ""),
        ("___[1:] + x", "a[:1] + x", ""),
        ("x[a+b:]", "x[:a+b]", ""),
    ]);
}

#[test]
fn constants_need_equal_type_and_value() {
    let constants = [
        "1",
        "1.0",
        "True",
        "'1'",
        "b'1'",
        "b'2'",
        "1j",
        "2j",
        "...",
        "None",
        "-1",
        "9999999999999999999999",
    ];
    for pattern in constants {
        for code in constants {
            check(&[(
                &format!("x = {pattern}"),
                &format!("x = {code}"),
                if pattern == code { "+" } else { "" },
            )]);
        }
    }
    check(&[("u'a'", "'a'", "+"), ("1", "-1", "+"), ("'_x_'", "'a'", ""), ("a", "'a'", "")]);
}

#[test]
fn exact_patterns_do_not_stretch() {
    check_with(
        Pattern::exact,
        &[
            ("f(_a_, _b_)", "f(p, q); f(p, q, r); f(p, q, k=1)", "p,q"),
            ("_v_ = []", "p = [1]\nq = []", "q"),
            ("return", "return 5", ""),
            ("if _t_: pass", "if a: b\nif c: pass\nif d: pass\nelse: pass", "c"),
            ("if _t_: ___", "if a: b\nif c: d; e", "a"),
            ("_a_ = 1\n_b_ = 2", "z\np = 1\nq = 2\nr = 1\nz\ns = 2", "p,q"),
            ("if ___: f()", "if a: x = f()", ""),
            ("try: ___\nexcept E: ___", "try: a\nexcept E as e: b", ""),
            ("_a_ + 1", "1 + p", "p"),
        ],
    );
}
