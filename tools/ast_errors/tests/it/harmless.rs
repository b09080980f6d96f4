//! Rewrites that give no finding, and their near neighbours that must give one.

use crate::compare;

#[rustfmt::skip]
const HARMLESS: &[(&str, &str)] = &[
    ("def f(a, b):\n    return a - b", "def f(b, a):\n    return b - a"),
    ("def f(a, b):\n    print(a, b)\nf(b=1, a=2)", "def f(y, x):\n    print(y, x)\nf(y=2, x=1)"),
    ("def f():\n    def g():\n        return 1\n    return g", "def f():\n    def h():\n        return 1\n    return h"),
    ("print([x * x for x in xs])", "print([y * y for y in xs])"),
    ("import math\nprint(math.pi)", "import math as m\nprint(m.pi)"),
    ("import os\nfrom a import b, c", "from a import c, b\nimport os"),
    ("for i in xs:\n    go(i)\nfor i in ys:\n    go(i)", "for i in xs:\n    go(i)\nfor j in ys:\n    go(j)"),
    ("n = 0\nn += 1", "n = 0\nn = n + 1"),
    ("n = 0\nn += 1", "n = 0\nn = 1 + n"),
    ("n = 0\nfor x in xs:\n    n += x", "n = 0\nfor x in xs:\n    n = x + n"),
    ("d[k] *= 2", "d[k] = 2 * d[k]"),
    ("print(a < b, a == b)", "print(b > a, b == a)"),
    ("a = b = 1\nprint(a >= b, a != b)", "a = b = 1\nprint(b <= a, b != a)"),
    ("print(a not in b)", "print(not a in b)"),
    ("for i in range(n):\n    go(i)", "for i in range(0, n, 1):\n    go(i)"),
    ("for i in range(4):\n    go()", "for i in range(1, 5):\n    go()"),
    ("print(s[:2], [], 'a')", "print(s[0:2], list(), \"a\")  # a comment"),
    ("def f(x):\n    y = x\n    return y", "'Module.'\ndef f(x: int) -> int:\n    'Function.'\n    y: int = x\n    pass\n    return y"),
    ("def a():\n    b()\ndef b():\n    go()\na()", "def b():\n    go()\ndef a():\n    b()\na()"),
    ("def a():\n    go()\ndef b():\n    stop()\na()\nb()", "def a():\n    go()\na()\ndef b():\n    stop()\nb()"),
    ("class C:\n    def a(self):\n        go()\n    def b(self):\n        stop()", "class C:\n    def b(me):\n        stop()\n    def a(me):\n        go()"),
    ("a = 0\nb = 1\nprint(a, b)", "b = 1\na = 0\nprint(a, b)"),
    ("a = 0\nb = 0\nb += 2\nprint(a, b)", "b = 0\na = 0\nb += 2\nprint(a, b)"),
    ("if a < 1:\n    go()\nelse:\n    stop()", "if a >= 1:\n    stop()\nelse:\n    go()"),
    ("if a:\n    go()\nelse:\n    stop()", "if not a:\n    stop()\nelse:\n    go()"),
    ("def f():\n    if a:\n        return 1\n    return 2", "def f():\n    if a:\n        return 1\n    else:\n        return 2"),
    ("for x in xs:\n    if x:\n        go()", "for x in xs:\n    if x:\n        go()\n    else:\n        continue"),
    ("def f():\n    go()", "def f():\n    go()\n    return None"),
    ("print(0 <= i < len(xs))", "print(len(xs) > i >= 0)"),
    ("print(1 < x < 5)", "print(x > 1 and x < 5)"),
    ("print(n % 3 == 0 or a > b)", "print(b < a or n % 3 == 0)"),
    ("while not n <= 0:\n    go()", "while n > 0:\n    go()"),
    ("def f(self, a):\n    self.a = a\n    self.b = []", "def f(self, a):\n    self.b = []\n    self.a = a"),
    ("class A:\n    size = 1\nclass B:\n    def f(self):\n        A()", "class B:\n    def f(self):\n        A()\nclass A:\n    size = 1"),
    ("for i in xs:\n    for i in ys:\n        go(i)", "for i in xs:\n    for j in ys:\n        go(j)"),
];

#[rustfmt::skip]
const HARMFUL: &[(&str, &str)] = &[
    ("def f(a, b):\n    return a - b", "def f(a, b):\n    return b - a"),
    ("avancer(1)", "reculer(1)"),
    ("print(1 < read() < 5)", "print(1 < read() and read() < 5)"),
    ("print(1 < x < 5)", "print(1 < x or x < 5)"),
    ("print(1 < x <= 5)", "print(1 <= x < 5)"),
    ("print(i < n and xs[i] > 0)", "print(xs[i] > 0 and i < n)"),
    ("print(x != None and x > 0)", "print(x > 0 and x != None)"),
    ("print(n != 0 and a / n > 1)", "print(a / n > 1 and n != 0)"),
    ("print(a or b)", "print(b or a)"),
    ("def f(self):\n    self.a = 1\n    self.b = self.a", "def f(self):\n    self.b = self.a\n    self.a = 1"),
    ("def f(self):\n    self.a = 1\n    self.b = self.g()", "def f(self):\n    self.b = self.g()\n    self.a = 1"),
    ("def f(p, q):\n    p.next = q\n    q.next = p.last", "def f(p, q):\n    q.next = p.last\n    p.next = q"),
    ("class A:\n    size = 1\nclass B(A):\n    size = 2", "class B(A):\n    size = 2\nclass A:\n    size = 1"),
    ("class A:\n    size = 1\nclass B:\n    part = A", "class B:\n    part = A\nclass A:\n    size = 1"),
    ("def f():\n    return 1\ndef f():\n    return 2", "def f():\n    return 2\ndef f():\n    return 1"),
    ("def f(self, n):\n    self.top.next = n\n    self.top = n", "def f(self, n):\n    self.top = n\n    self.top.next = n"),
    ("def f(self):\n    self.a += 1\n    self.b = self.a", "def f(self):\n    self.b = self.a\n    self.a += 1"),
    ("class A:\n    def f(self):\n        return 1\n    g = f", "class A:\n    g = f\n    def f(self):\n        return 1"),
    ("print(a < b < c)", "print(a < b or b < c)"),
    ("print(a < b and c < d or e < f)", "print(a < b and (c < d or e < f))"),
    ("a = 1\nb = 2\nprint(a, b)", "a = 1\na = 2\nprint(a, a)"),
    ("a = 1\nprint(a)", "b = 1\nprint(a)"),
    ("class C:\n    size = 1", "class C:\n    width = 1"),
    ("s = ''\nfor c in t:\n    s += c", "s = ''\nfor c in t:\n    s = c + s"),
    ("print(a < b)", "print(b < a)"),
    ("print(1, 1.0, '1')", "print(1.0, 1, '1')"),
    ("print(s[1:])", "print(s[:1])"),
    ("print(s[::-1])", "print(s[0::-1])"),
    ("print(f'{x!r:>4}')", "print(f'{x!s:>4}')"),
    ("print(x, end='')", "print(x, sep='')"),
    ("def f(*a):\n    go(a)", "def f(**a):\n    go(a)"),
    ("for i in range(4):\n    go(i)", "for i in range(1, 5):\n    go(i)"),
    ("for i in xs:\n    for j in ys:\n        go(j)\n    go(i)", "for i in xs:\n    for i in ys:\n        go(i)\n    go(i)"),
    ("def a():\n    go()\na()", "a()\ndef a():\n    go()"),
    ("a = 1\nb = a\na = 2\nprint(a, b)", "a = 1\na = 2\nb = a\nprint(a, b)"),
    ("try:\n    go()\n    ok = True\nexcept E:\n    stop()", "try:\n    ok = True\n    go()\nexcept E:\n    stop()"),
    ("try:\n    go()\nexcept A:\n    stop()", "try:\n    go()\nexcept B:\n    stop()"),
    ("try:\n    go()\nfinally:\n    stop()", "try:\n    go()\n    stop()\nfinally:\n    pass"),
    ("match x:\n    case [a]:\n        go(a)", "match x:\n    case [*a]:\n        go(a)"),
    ("if a:\n    go()\nstop()", "if a:\n    go()\nelse:\n    stop()"),
    ("def f():\n    if a:\n        return\n    else:\n        go()\n        stop()", "def f():\n    if a:\n        return\n    else:\n        stop()\n    go()"),
    ("for x in xs:\n    if x:\n        continue\n    go()", "for x in xs:\n    if x:\n        pass\n    go()"),
    ("for x in xs:\n    go()\nelse:\n    stop()", "for x in xs:\n    go()\n    stop()"),
];

fn assert_findings(pairs: &[(&str, &str)], expected: bool) {
    let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    let misses: Vec<_> =
        both_ways.filter(|(a, b)| compare(a, b, |diff| diff.findings().is_empty()) == expected).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn harmless_rewrites_give_no_finding() {
    assert_findings(HARMLESS, false);
}

#[test]
fn rewrites_that_change_the_meaning_give_one() {
    assert_findings(HARMFUL, true);
}

#[test]
fn a_harmless_rewrite_is_matched_even_if_another_solution_is_closer() {
    for (student, solution) in HARMLESS {
        let code = [format!("{student}\nx"), solution.to_string()];
        let solutions = pedalier_ast_errors::Solutions::load(&Default::default(), &[], &code).unwrap();
        let shape = pedalier_ast_errors::Shape::parse(student).unwrap();
        assert_eq!(solutions.best(&shape).unwrap().0.name, "solution 2", "{student}");
    }
}
