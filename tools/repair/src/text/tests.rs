use proptest::prelude::*;

use super::{Outline, Step, changes_between};

fn outline(code: &str) -> Outline {
    Outline::parse(code).unwrap_or_else(|| panic!("this does not parse:\n{code}"))
}

fn merged(old: &str, new: &str) -> String {
    let old = outline(old);
    old.apply(changes_between(&old, &outline(new)).iter().flat_map(|change| &change.steps))
}

#[test]
fn no_steps_leave_any_layout_as_it_is() {
    for code in [
        "# top\n\nx = 1  # one: 1\n\n\n# end",
        "if a: b; c  # both\nelif (d):\n\te\nelse:  # last\n\n\tf\n",
        "@cache\ndef f(a,  # why: so\n      b=':') -> int:\n  '''doc\n  more'''\n  return (a +\n    b)\n",
        "try:\n    a\nexcept E as e:\n    b\nelse:\n    c\nfinally:\n    d\n",
        "match a:\n    case [1, b] if b:\n        c\n    case _: d\n",
        "class A:\n    x: int\nwith a as b, c:\n    é = lambda: 'ü'\n",
    ] {
        assert_eq!(outline(code).apply([]), code);
    }
}

#[test]
fn changes_keep_comments_and_spacing() {
    let old = "def f(a):\n\t'''Doc.'''\n\tfor x in a :  # each\n\t\tif x<0: return x\n\t\t# none\n\t\treturn None\n";
    let new =
        "def f(a):\n    n = 0\n    for x in a:\n        if x <= 0:\n            return x\n    return n\n";
    let both = "def f(a):\n\t'''Doc.'''\n\tn = 0\n\tfor x in a :  # each\n\t\tif x<=0: return x\n\t\t# none\n\treturn n\n";
    assert_eq!(merged(old, new), both);
}

#[test]
fn a_block_on_its_headers_line_is_spread_when_it_grows() {
    assert_eq!(merged("if a: b\n", "if a:\n  b\n  c\n"), "if a:\n    b\n    c\n");
}

#[test]
fn removing_a_branch_leaves_a_valid_chain() {
    let program = outline("if a:\n    b\nelif c:\n    d\nelse:\n    e\n");
    let without =
        |rows: &[usize]| program.apply(&rows.iter().map(|row| Step::Remove(*row)).collect::<Vec<_>>());
    assert_eq!(without(&[0, 1]), "if c:\n    d\nelse:\n    e\n");
    assert_eq!(without(&[0, 1, 2, 3]), "e\n");
    assert_eq!(without(&[1, 5]), "if a:\n    pass\nelif c:\n    d\n");
}

fn expression() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(&["a", "b", "1", "'s'", "f'{a}'", "[]"][..]).prop_map(str::to_owned);
    #[rustfmt::skip]
    const FORMS: &[&str] = &[
        "X + Y", "X-Y", "X * Y", "(X) ** Y", "X < Y", "(X)==(Y)", "X not in Y", "X and Y", "X or Y", "(not X)", "-X",
        "(X)[Y]", "(X).m(Y)", "g(X, k=Y)", "(X, Y)", "(X if Y else a)", "g(X for a in Y)", "(lambda a: X)", "a[X:Y]",
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        (prop::sample::select(FORMS), inner.clone(), inner)
            .prop_map(|(form, x, y)| form.replace('X', &x).replace('Y', &y))
    })
}

fn program() -> impl Strategy<Value = String> {
    let forms = prop::sample::select(
        &["a = X", "b += X", "print(X)  # note", "a = X; b = a", "if X: pass", "del a"][..],
    );
    let simple = (forms, expression()).prop_map(|(form, x)| form.replace('X', &x) + "\n");
    #[rustfmt::skip]
    const FORMS: &[&str] = &[
        "PQ", "PQ", "if X:\nIJ", "if X:\nIelse:\nJ", "if a:\nIelif X:\nJ", "while X:\nIQ", "for a in X:\nIelse:\nJ",
        "try:\nIexcept E:\nJ", "def f(a):\nI  return X\nQ",
    ];
    simple.prop_recursive(4, 12, 2, |inner| {
        (prop::sample::select(FORMS), expression(), inner.clone(), inner).prop_map(|(form, x, p, q)| {
            let indented = |block: &str| block.lines().map(|line| format!("  {line}\n")).collect();
            let fill = |letter| match letter {
                'X' => x.clone(),
                'P' => p.clone(),
                'Q' => q.clone(),
                'I' => indented(&p),
                'J' => indented(&q),
                other => other.to_string(),
            };
            form.chars().map(fill).collect()
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: prop::test_runner::RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn all_the_changes_together_give_the_other_program(old in program(), new in program()) {
        let result = merged(&old, &new);
        prop_assert!(outline(&result).tree.root().same_code(outline(&new).tree.root()), "{old}--\n{new}--\n{result}");
    }
}
