use pedalier_source::{Field, Kind, Literal, Tree};

fn texts(code: &str, kind: Kind) -> Vec<String> {
    Tree::parse(code).unwrap().root().find_all(kind).map(|node| node.text().to_owned()).collect()
}

#[test]
fn nodes_span_their_own_code() {
    let cases: [(&str, Kind, &[&str]); 15] = [
        ("(a) < (b) is  not c", Kind::Comparison, &["< (b)", "is  not c"]),
        (
            "[a for (b) in (c) if (d) for e, f in g]",
            Kind::Comprehension,
            &["for (b) in (c) if (d)", "for e, f in g"],
        ),
        ("(a async for a in b)", Kind::AsyncComprehension, &["async for a in b"]),
        ("{(1): (2), **(b)}", Kind::DictEntry, &["(1): (2)", "**(b)"]),
        ("with ((a) as (b), c): pass", Kind::WithItem, &["(a) as (b)", "c"]),
        ("def f(a: int = (1), *b): pass", Kind::Arg, &["a: int = (1)", "b"]),
        ("def f():\n    global a, bc", Kind::Identifier, &["a", "bc"]),
        ("import a.b as c", Kind::Identifier, &["c"]),
        ("print((a := (1)))", Kind::NamedExpr, &["a := (1)"]),
        ("match a, b:\n    case (1): pass", Kind::Tuple, &["a, b"]),
        ("match a,:\n    case 1: pass", Kind::Tuple, &["a,"]),
        ("match a:\n    case (P(x=1)): pass", Kind::MatchCase, &["case (P(x=1)): pass"]),
        ("match a:\n    case P(x=1): pass", Kind::Keyword, &["x=1"]),
        ("type A[T: int = (bool), U = T] = T", Kind::TypeVar, &["T: int = (bool)", "U = T"]),
        ("f'''é\r\n{a!r:>{b}} {c['k']}'''", Kind::FormattedValue, &["{a!r:>{b}}", "{b}", "{c['k']}"]),
    ];
    for (code, kind, expected) in cases {
        assert_eq!(texts(code, kind), expected, "{code}");
    }
}

#[test]
fn an_fstring_has_the_parts_that_cpython_gives_it() {
    let tree = Tree::parse(r#""a" f"\t{{{d["k"] = }" "}" f"{e:.{p}f}""#).unwrap();
    let whole = tree.root().find_all(Kind::JoinedStr).next().unwrap();
    let parts: Vec<_> = whole.children().map(|part| (part.literal(), part.name())).collect();
    let text = |text| (Some(Literal::Str(text)), None);
    assert_eq!(parts, [text("a\t{d[\"k\"] = "), (None, Some("r")), text("}"), (None, None)]);
    assert_eq!(whole.children().last().unwrap().child(Field::FormatSpec).unwrap().children().count(), 3);
}

#[test]
fn literals_have_their_values() {
    for (code, value) in [
        ("0xF_f", Literal::Int(255)),
        ("0B11", Literal::Int(3)),
        ("1_0.5e1", Literal::Float(105.0)),
        ("09j", Literal::Imaginary(9.0)),
        ("18446744073709551616", Literal::BigInt("18446744073709551616")),
        (r#"'\x41\N{BULLET}' r"\n" '\q'"#, Literal::Str("A•\\n\\q")),
        (r"b'\xff' B'a'", Literal::Bytes("ÿa")),
        ("''", Literal::Str("")),
    ] {
        let tree = Tree::parse(code).unwrap();
        assert_eq!(tree.root().find_all(Kind::Constant).next().unwrap().literal(), Some(value));
    }
}

#[test]
fn soft_keywords_are_names_elsewhere() {
    assert_eq!(
        texts("match(case)\ntype[a]: b = 1\ncase = type", Kind::Name).join(" "),
        "match case type a b case type"
    );
}
