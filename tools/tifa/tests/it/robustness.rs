//! Any program gets an answer, and the same one every time.

use pedalier_tifa::MAX_FINDINGS_PER_LABEL;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{check, errors};

fn expression() -> impl Strategy<Value = String> {
    let atoms = &["a", "b", "f", "C", "1", "'s'", "None", "[]", "{}", "()", "input()", "C()", "len"][..];
    let forms = &[
        "[$, @]",
        "($, @)",
        "{$: @}",
        "($ + @)",
        "($ < @)",
        "($ or @)",
        "($ in @)",
        "($)[@]",
        "($)[@:]",
        "f($, @)",
        "($)(@)",
        "($).append(@)",
        "($).v",
        "[$ for a in @]",
        "(lambda a: $)",
        "($ if a else @)",
        "isinstance($, @)",
        "sorted($, key=@)",
        "[*$, @]",
        "map($, @)",
        "range(*$)",
        "(not $)",
    ][..];
    prop::sample::select(atoms).prop_map(str::to_owned).prop_recursive(3, 12, 2, move |inner| {
        (prop::sample::select(forms), inner.clone(), inner)
            .prop_map(|(form, one, other)| form.replace('$', &one).replace('@', &other))
    })
}

fn block() -> impl Strategy<Value = String> {
    let simple = &[
        "a = $",
        "b = $",
        "a, *b = $",
        "a += $",
        "a[b] = $",
        "a.v = $",
        "del a",
        "$",
        "raise $",
        "assert $",
    ][..];
    let compound = &[
        "if $:\n@\nelse:\n@",
        "while $:\n@\n if b: break",
        "for a in $:\n if b: continue\n@",
        "def f(a, b=$):\n@\n return a",
        "class C:\n def __init__(self, a=1):\n  self.v = $\n@",
        "try:\n@\nexcept TypeError as b:\n $\nfinally:\n@",
        "with $ as b:\n@",
        "match $:\n case [a, b] if a:\n  pass\nif b:\n@",
    ][..];
    let simple =
        (prop::sample::select(simple), expression()).prop_map(|(form, value)| form.replace('$', &value));
    simple.prop_recursive(3, 16, 3, move |inner| {
        (prop::sample::select(compound), expression(), prop::collection::vec(inner, 1..4)).prop_map(
            |(form, value, body)| {
                form.replace('$', &value).replace('@', &format!(" {}", body.join("\n").replace('\n', "\n ")))
            },
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_programs_get_the_same_answer_twice(blocks in prop::collection::vec(block(), 1..6)) {
        let code = format!("a = b = []\nclass C: pass\ndef f(a, b): return b\n{}", blocks.join("\n"));
        prop_assert_eq!(check(&code).feedback().to_vec(), check(&code).feedback().to_vec());
    }
}

#[test]
fn work_that_would_explode_is_cut_short_and_later_errors_are_still_found() {
    let loops: String =
        (0..18).map(|depth| format!("{0}for i in input():\n{0} x = [x, i]\n", " ".repeat(depth))).collect();
    let calls: String =
        (0..40).map(|n| format!("def g{}(v): return [g{n}((v,)), g{n}([v])]\n", n + 1)).collect();
    let clauses = format!("print([i {}])\n", "for i in input() ".repeat(300));
    for heavy in [format!("x = 0\n{loops}"), format!("def g0(v): return v\n{calls}print(g40(1))\n"), clauses]
    {
        let last = heavy.lines().count() as u32 + 1;
        assert_eq!(errors(&check(&format!("{heavy}print(1 + 'a')"))), [("incompatible_types", last)]);
    }
}

#[test]
fn findings_are_capped() {
    let code: String = (0..100).map(|n| format!("print(v{n})\n")).collect();
    assert_eq!(errors(&check(&code)).len(), MAX_FINDINGS_PER_LABEL);
}
