use pedalier_core::{File, Submission, Verdict};

use crate::{check, failure, load, refusal, run, says, tool};

#[test]
fn a_forbidden_call_is_seen_through_aliases() {
    let broken = [
        "def f(xs):\n    return sum(xs) #!",
        "add = sum\nplus = add\ndef f(xs):\n    return plus(xs) #!",
        "add, size = sum, len\nadd([1]) #!",
        "import builtins\nbuiltins.sum([1]) #!",
        "import builtins as b\nf = b.sum\nf([1]) #!",
        "from builtins import sum as add\nadd([1]) #!",
        "rows = [[1]]\nlist(map(sum, rows)) #!",
        "max([[1]], key=sum) #!",
        "ways = {'a': sum} #!",
        "def f(xs, add=sum):\n    return add(xs) #!",
        "sum = sum([1, 2]) #!",
        "def f(xs):\n    return sum(xs) #!\nsum = f([1])\nprint(sum)",
        "old = sum\ndef sum(xs):\n    return old(xs) #!",
        "def g(sum):\n    return sum\nprint(sum([1])) #!",
        "class A:\n    def sum(self, xs):\n        return sum(xs) #!",
        "sum = 0\ndel sum\nsum([1]) #!",
        "getattr(__builtins__, 'sum')([1]) #!",
        "__import__('builtins').sum([1]) #!",
        "(sum if True else len)([1]) #!",
        "import numpy as np\nnp.sum([1]) #!",
        "print(f'{sum([1])}') #!",
    ];
    check(&tool("type = 'prevent_call', name = 'sum'"), &[], &broken);
}

#[test]
fn a_students_own_name_is_not_a_forbidden_call() {
    let kept = [
        "sum = 0\nfor x in [1]:\n    sum += x\nprint(sum, [sum], abs(sum))",
        "def f(xs):\n    sum = 0\n    return round(sum)",
        "def sum(xs):\n    return xs[0] + sum(xs[1:]) if xs else 0\nsum([1])",
        "def f(xs):\n    return sum(xs)\ndef sum(xs):\n    return 0",
        "sum = lambda xs: 0\nsum([1])",
        "def add(xs): return 0\nsum = add\nsum([1])",
        "def make():\n    return lambda xs: 0\nsum = make()\nsum([1])",
        "def f(sum):\n    return sum([1])",
        "def start():\n    global sum\n    sum = 0\nstart()\nround(sum)",
        "for x in [1, 2]:\n    if x > 1:\n        round(sum)\n    sum = x",
        "[round(sum) for sum in [1]]",
        "class A:\n    def sum(self): return 0\nA().sum()",
        "class A:\n    def __init__(self): self.sum = 0\nround(A().sum)",
        "# sum(xs)\nprint('sum(xs)', dict(sum=1))",
        "add = sum\nadd = len\nadd([1])",
        "a = b\nb = a\ndef f():\n    return a(), 'sum'",
        "print(sum)",
        "enumerate(sum), abs(sum), map(str, sum)",
    ];
    check(&tool("type = 'prevent_call', name = 'sum'"), &kept, &[]);
}

#[test]
fn calls_are_named_by_module_or_as_methods() {
    let roots = [
        "import math as m\nm.sqrt(2) #!",
        "from math import sqrt as s\ns(2) #!",
        "from math import *\nsqrt(2) #!",
    ];
    let own = "from math import sqrt\ndef sqrt(x): return x\nsqrt(2)";
    check(&tool("type = 'prevent_call', name = 'sqrt'"), &[own, "from math import sqrt"], &roots);
    check(&tool("type = 'prevent_call', name = 'math.sqrt'"), &[own, "import cmath\ncmath.sqrt(2)"], &roots);
    let sorts = ["xs = []\nxs.sort() #!", "list.sort([]) #!", "xs = []\nf = xs.sort\nf() #!"];
    for name in [".sort", "list.sort", "sort()"] {
        let grader = tool(&format!("type = 'prevent_call', name = '{name}'"));
        check(&grader, &["def sort(xs): pass\nsort([])", "sorted([])"], &sorts);
    }
    let types = ["def f(x: int) -> list[int]:\n    return isinstance(x, (int, float)) or type(x) == int"];
    check(&tool("type = 'prevent_call', name = 'int'"), &types, &["map(int, '12') #!"]);
    let given =
        "prelude = 'from math import sqrt as root'\ntool = [{ type = 'prevent_call', name = 'math.sqrt' }]";
    check(&load(given).unwrap(), &[], &["root(2) #!"]);
}

#[test]
fn imported_files_of_the_student_are_read() {
    let grader = tool("type = 'prevent_call', name = 'sum'");
    let with_helper = |main: &str, helper: &str| {
        let report = grader.run(Submission::from_code(main).with_file(File::new("helper.py", helper)));
        failure(&report).map(|found| found.mistakes.to_string())
    };
    let (cheat, honest) = ("def add(xs):\n    return sum(xs)", "def sum(xs):\n    return 0");
    assert_eq!(
        with_helper("import helper", cheat).unwrap(),
        "Your code uses `sum` on line 2 of `helper.py`."
    );
    assert_eq!(with_helper("print(1)", cheat), None);
    for main in
        ["import helper\nhelper.sum([])", "from helper import sum\nsum([])", "from helper import *\nsum([])"]
    {
        assert_eq!(with_helper(main, honest), None, "{main}");
    }
}

#[test]
fn counts_and_their_messages() {
    let grader = tool("type = 'ensure_call', name = 'print', at_least = 2, at_most = 3");
    check(&grader, &["print()\nprint()"], &["print()\nprint()\nprint()\nprint() #!"]);
    assert_eq!(
        says(&grader, "print()"),
        "Your code uses `print` in only 1 place. This exercise asks for that in at least 2 places."
    );
    check(&tool("type = 'ensure_call', name = 'area'"), &["def area(): pass\narea()"], &["def area(): pass"]);
    let reworded = tool("type = 'prevent_call', name = 'sum', mistake = 'No {what} on {line}!'");
    assert!(says(&reworded, "\nsum([])").starts_with("No `sum` on line 2!"));
}

#[test]
fn within_follows_helpers_and_leaves_the_rest() {
    check(
        &tool("type = 'prevent_call', name = 'sum', within = 'f'"),
        &["def f(xs): return 0\nassert f([]) == sum([])"],
        &["def g(xs):\n    return sum(xs) #!\ndef f(xs): return g(xs)", "f = lambda xs: sum(xs) #!"],
    );
}

#[test]
fn without_a_tree_a_rule_is_silent() {
    let report = run(&tool("type = 'prevent_call', name = 'sum', points = 5"), "x = = 1");
    assert!(report.feedback().iter().all(|feedback| feedback.tool == "source"));
    assert_eq!(Verdict::of(&report).unwrap().score, 0.0);
}

#[test]
fn operators() {
    let prevent = |operator: &str| tool(&format!("type = 'prevent_operator', operator = '{operator}'"));
    check(&prevent("*"), &["f(*xs)", "x = 2 ** 3", "from a import *"], &["x = 2 * 3 #!", "x *= 2 #!"]);
    check(&prevent("+="), &["x = x + 1"], &["x += 1 #!"]);
    check(&prevent("-"), &["x = -1", "x = -y"], &["x = y - 1"]);
    check(&prevent("%"), &["'%d' % 3"], &["7 % 3"]);
    check(&prevent("=="), &["if __name__ == '__main__':\n    pass"], &["1 < x == 2"]);
    check(&prevent("|"), &["def f(x: int | None): pass"], &["a | b"]);
    check(&prevent("in"), &["for x in xs: pass"], &["x in xs", "x not in xs"]);
    check(&prevent("<="), &["x <<= 1", "x < 1"], &["x <= 1"]);
    check(
        &tool("type = 'ensure_operator', operator = 'and', at_least = 2"),
        &["a and b and c"],
        &["a and b"],
    );
}

#[test]
fn literals() {
    check(
        &tool("type = 'prevent_literal', value = '5'"),
        &["x = 55", "x = -5", "'5'", "x = True"],
        &["x = 0x5"],
    );
    check(&tool("type = 'ensure_literal', value = '5'"), &["x = 5.0", "x = [5]"], &["x = 6 # 5"]);
    check(&tool("type = 'prevent_literal', value = '[1, -2]'"), &["x = [1, 2]"], &["x = [1,-2]"]);
    check(&tool("type = 'ensure_literal', value = '\"Hi\"'"), &["x = 'Hi'", "x = f'Hi {y}'"], &["'Hi'"]);
    let documented = "def f(x: 'int'):\n    'Doc.'\nif __name__ == '__main__': pass";
    check(&tool("type = 'prevent_literal', kind = 'str'"), &[documented], &["x = ''", "x = f'{y}'"]);
    check(&tool("type = 'prevent_literal', kind = 'tuple'"), &["a, b = b, a"], &["x = (1, 2)"]);
}

#[test]
fn constructs() {
    let prevent = |name: &str| tool(&format!("type = 'prevent_construct', name = '{name}'"));
    let ensure = |name: &str| tool(&format!("type = 'ensure_construct', name = '{name}'"));
    check(&prevent("for"), &["[x for x in xs]"], &["x = 1\nfor x in xs: #!\n    pass"]);
    check(&prevent("if"), &["if __name__ == '__main__':\n    pass"], &["a if b else c", "if a: pass"]);
    check(&prevent("else"), &["if a: pass\nelif b: pass"], &["if a: pass\nelse:\n    if b: pass"]);
    check(&ensure("iteration"), &["while a: pass", "{x for x in xs}"], &["map(f, xs)"]);
    let apart = ["for a in b: pass\nfor c in d: pass", "for a in [x for x in b]: pass", "[x for x in b]"];
    check(
        &ensure("nested_loop"),
        &["while a:\n  if a:\n    for b in c: pass", "[b for a in c for b in a]"],
        &apart,
    );
    let recursive = [
        "def f(n):\n    return f(n - 1) #!",
        "def even(n): return odd(n)\ndef odd(n): return even(n)",
        "def f(n):\n    def go(k): return go(k)\n    return go(n)",
        "f = lambda n: f(n)",
        "class A:\n    def f(self): return self.f()",
    ];
    let plain = [
        "def f(): pass\ndef g(): f()\ng()",
        "def f(f): return f()",
        "def total(xs):\n    total = 0\n    return total",
        "class A(B):\n    def __init__(self): super().__init__()",
    ];
    check(&prevent("recursion"), &plain, &recursive);
    check(&ensure("recursion"), &recursive, &plain);
    let doubtful = ["class A:\n    def pop(self): return self.rest.pop()"];
    check(&prevent("recursion"), &doubtful, &[]);
    check(&ensure("recursion"), &doubtful, &[]);
}

#[test]
fn imports() {
    let broken = ["import os.path as p #!", "def f():\n    from os import path #!", "__import__('os') #!"];
    check(&tool("type = 'prevent_import', name = 'os'"), &["import ossify", "from a import os"], &broken);
    let allowed = ["import math", "from typing import Any"];
    check(&tool("type = 'prevent_import', name = '*', except = ['math']"), &allowed, &broken);
    let plots = ["import matplotlib.pyplot as plt", "from matplotlib import pyplot"];
    check(&tool("type = 'ensure_import', name = 'matplotlib.pyplot'"), &plots, &["import matplotlib"]);
}

#[test]
fn regular_expressions_skip_comments() {
    let comments = ["x = 1 # TODO # é", "def f():\n    '''TODO'''"];
    let code = ["# é\n'''a\nb'''\nx = '# TODO' #!", "# one\nTODO = 1 #!"];
    check(&tool("type = 'prevent_regex', pattern = 'TODO'"), &comments, &code);
    check(&tool("type = 'prevent_regex', pattern = 'TODO', comments = true"), &[], &comments);
    check(&tool("type = 'ensure_regex', pattern = '^x = 1$'"), &["y = 0\nx = 1  # one\n"], &["x = 12"]);
}

#[test]
fn faulty_rules_are_refused() {
    for (keys, fix) in [
        ("type = 'prevent_call', name = 'sum, max'", "give one name"),
        ("type = 'prevent_call', name = 'sum', at_lest = 1", "unknown field"),
        ("type = 'prevent_call', name = 'sum', at_least = 1", "raise `at_most`"),
        ("type = 'ensure_construct', name = 'whlie'", "did you mean `while`?"),
        ("type = 'ensure_operator', operator = '&&'", "`and`"),
        ("type = 'ensure_literal', value = 'yes'", "`'yes'`"),
        ("type = 'ensure_literal'", "either `value` or `kind`"),
        ("type = 'ensure_regex', pattern = 'f('", "unclosed group"),
    ] {
        assert!(refusal(keys).contains(fix), "{}", refusal(keys));
    }
}
