use std::collections::BTreeSet;

use pedalier_core::Component;
use pedalier_source::{Tree, labels};

use crate::{invalid_programs, valid_programs};

#[test]
fn valid_python_is_accepted_with_any_line_ends() {
    for (program, end) in valid_programs().flat_map(|program| ["\n", "\r\n", "\r"].map(|end| (program, end)))
    {
        for text in [program.replace('\n', end), format!("\u{feff}{}", program.trim_end())] {
            Tree::parse(&text).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
        }
    }
}

#[test]
fn a_doubled_brace_after_a_field_in_a_format_is_text() {
    Tree::parse(r#"f"{a:{b}{{}""#).unwrap();
    Tree::parse(r#"f"{a:{{}""#).unwrap_err();
}

#[test]
fn unusual_layout_is_accepted() {
    for text in [
        "if a:\n  \tb\n  \tc\n",
        "if a:\n\t\\\n b\n",
        "a\n\x0c\n \t# c\nb\n  ",
        "\\\n\na",
        "a = (\n\t1,\n 2)",
    ] {
        Tree::parse(text).unwrap_or_else(|error| panic!("{error} in {text:?}"));
    }
}

#[test]
fn each_slip_is_named_on_its_line() {
    for (label, line, code) in invalid_programs() {
        let error = Tree::parse(&code).expect_err(&code);
        assert_eq!((&*error.feedback().label, error.line()), (label, Some(line)), "{code}");
    }
}

#[test]
fn every_field_of_a_message_is_filled() {
    let examples = labels().into_iter().map(|label| label.wrong.to_owned());
    for code in invalid_programs().map(|(.., code)| code).chain(examples) {
        let Err(error) = Tree::parse(&code) else { continue };
        for component in [&error.feedback().mistakes, &error.feedback().hints] {
            let Component::Message { message, fields } = component else { panic!("no words for {code}") };
            let places = message.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
            // `{total}` is an example of an f-string.
            for place in places.filter(|place| *place != "total" && place.starts_with(char::is_lowercase)) {
                assert!(
                    place.contains(':') || fields.iter().any(|(name, _)| name == place),
                    "{place} in {code}"
                );
            }
            assert!(!component.to_string().contains("`` "), "an empty field in {code}");
        }
    }
}

#[test]
fn labels_are_unique_and_their_examples_true() {
    assert_eq!(labels().iter().map(|label| label.name).collect::<BTreeSet<_>>().len(), labels().len());
    for label in labels().into_iter().filter(|label| !label.wrong.is_empty() && label.name != "blank_source")
    {
        assert_eq!(Tree::parse(label.wrong).expect_err(label.name).feedback().label, label.name);
        Tree::parse(label.repaired).expect(label.name);
    }
}

#[test]
fn the_cause_is_underlined_and_the_fix_given() {
    for (code, underlined, fix) in [
        ("if a => 3: pass", "=>", "`>=`"),
        ("print(len(a)\nb = 1", "(", "`)`"),
        ("2nd_place = 3", "2nd_place", "`place_2`"),
        ("é = 1\nfirst name = é", "first name", "`first_name`"),
        ("def f(a, class): pass", "class", "`my_class`"),
        ("whlie a:\n    pass", "whlie", "`while`"),
        ("ifa > 1:\n    pass", "ifa", "`if a`"),
        ("with open(a) b:\n    pass", "b", "as file"),
        ("with open(a) as my file:\n    pass", "my file", "`my_file`"),
        ("with b = open(a):\n    pass", "=", "as file"),
        ("def f(a) > int:\n    pass", ">", "-> float"),
        ("print(a, sep'-')", "sep", "`sep='-'`"),
        ("a = 6 ÷ 2", "÷", "`/`"),
    ] {
        let error = Tree::parse(code).unwrap_err();
        let span = error.feedback().location.clone().and_then(|location| location.span).unwrap();
        assert_eq!(&code[span.start as usize..span.end as usize], underlined);
        assert!(error.feedback().hints.to_string().contains(fix), "{}", error.feedback().hints);
    }
}

#[test]
fn a_fragment_need_not_stand_alone() {
    for code in ["return ___", "break", "yield _x_", "await _x_", "nonlocal _x_", "*_rest_"] {
        assert!(Tree::parse_fragment(code).is_ok() && Tree::parse(code).is_err(), "{code}");
    }
    assert!(Tree::parse_fragment("return +").is_err());
}
