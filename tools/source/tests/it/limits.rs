use pedalier_source::limits::{MAX_OPEN_BRACKETS, MAX_SOURCE_BYTES, MAX_TREE_DEPTH};
use pedalier_source::{Node, Tree};

/// Runs on a stack far smaller than any usual thread's.
fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(128 * 1024).spawn(work).unwrap().join().unwrap();
}

/// Each way to make a tree about `levels` deep without brackets.
fn chains(levels: usize) -> Vec<String> {
    let chain = |start: &str, link: &str, end: &str| format!("{start}{}{end}", link.repeat(levels));
    vec![
        chain("1", "+1", ""),
        chain("a", ".b", ""),
        chain("a", "()", ""),
        chain("", "-", "1"),
        chain("", "2**", "1"),
        chain("", "lambda a, b: ", "1"),
        chain("", "1 if a else ", "1"),
        chain("if a: pass\n", "elif a: pass\n", ""),
        chain("f'{", "~", "a}'"),
    ]
}

fn depth(node: Node<'_>) -> usize {
    1 + node.children().map(depth).max().unwrap_or(0)
}

#[test]
fn trees_up_to_the_limits_can_be_parsed_and_walked() {
    on_small_stack(|| {
        let nest = |open: &str, close: &str, levels: usize| {
            format!("{}a{}", open.repeat(levels), close.repeat(levels))
        };
        let nested = [nest("[", "]", MAX_OPEN_BRACKETS) + " = b", nest("f'{", "}'", MAX_OPEN_BRACKETS / 2)];
        for code in chains(MAX_TREE_DEPTH as usize - 10).into_iter().chain(nested) {
            let tree = Tree::parse(&code).unwrap();
            assert!(tree.with_stack(|| depth(tree.root())) >= MAX_OPEN_BRACKETS);
        }
    });
}

#[test]
fn past_a_limit_nobody_is_accused() {
    on_small_stack(|| {
        let indents: String = (0..120).map(|level| " ".repeat(level) + "if a:\n").collect();
        let others = [
            "(".repeat(30_000),
            indents,
            "#".repeat(MAX_SOURCE_BYTES + 1),
            format!("0x{}", "f".repeat(30_000)),
        ];
        for code in chains(20_000).into_iter().chain(others) {
            assert!(Tree::parse(&code).unwrap_err().is_limit(), "{}", &code[..20]);
        }
    });
}

#[test]
fn an_error_after_a_long_chain_is_still_explained() {
    on_small_stack(|| {
        for (code, label) in [
            ("1+".repeat(100_000) + "1)", "unmatched_bracket"),
            ("-".repeat(100_000) + "1 2", "adjacent_values"),
        ] {
            assert_eq!(Tree::parse(&code).unwrap_err().feedback().label, label);
        }
    });
}

#[test]
fn long_flat_programs_are_within_the_limits() {
    assert!(Tree::parse(&"a = [1, 2]\n".repeat(10_000)).is_ok());
    assert!(Tree::parse(&format!("a = [{}]", "-1, ".repeat(20_000))).is_ok());
}

#[test]
fn what_cpython_itself_finds_too_large_is_a_syntax_error() {
    let loops = |levels: usize| {
        (0..levels).map(|level| " ".repeat(level) + "while a:\n").collect::<String>()
            + &" ".repeat(levels)
            + "pass"
    };
    assert!(Tree::parse(&loops(21)).is_ok());
    assert_eq!(Tree::parse(&loops(22)).unwrap_err().feedback().label, "too_many_blocks");
    assert_eq!(Tree::parse(&"9".repeat(4_301)).unwrap_err().feedback().label, "invalid_number");
}
