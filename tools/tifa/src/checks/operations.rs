//! Operators and loops that are given the wrong kind of value.

use pedalier_core::{Category, Component, Label, message};
use pedalier_source::{Field, Kind, Op};

use super::{Findings, code};
use crate::Type;
use crate::facts::{Culprit, Failure};
use crate::shape::{self, called_name};
use crate::value::{Family as F, Text, Value};
use crate::walk::special_methods;

pub(super) const LABELS: [Label; 6] = [
    INCOMPATIBLE_TYPES,
    ITERATING_OVER_NON_LIST,
    ITERATING_OVER_EMPTY_LIST,
    TYPE_CHANGES,
    ATTRIBUTE_TYPE_CHANGE,
    TYPE_CHANGE_APPEND,
];

pub(super) const INCOMPATIBLE_TYPES: Label = Label {
    name: "incompatible_types",
    title: "These values do not go together",
    category: Category::Algorithmic,
    about: "An operator or an assignment is given values that it cannot work with, such as a string and a number for `+`.",
    wrong: "goals = 3\nprint('Goals: ' + goals)\n",
    repaired: "goals = 3\nprint('Goals: ' + str(goals))\n",
};

pub(super) fn operands(found: &mut Findings<'_>, failure: &Failure, op: Op) {
    let (node, left) = (found.tree.node(failure.node), failure.fault.subject);
    let symbol = format!("{}{}", op.symbol(), if node.is(Kind::AugAssign) { "=" } else { "" });
    let Some(right) = failure.fault.other else {
        let mistake = message!("`{op}` needs a number, but {it}.", op = symbol, it = found.is_a(left));
        return found.report(&INCOMPATIBLE_TYPES, node, |found, feedback| {
            found.explain(feedback.mistake(mistake), failure, &[left], true, "Use a number here.")
        });
    };
    let (one, other) = (found.family(left), found.family(right));
    let wants_number = one.or(other).meets(F::NUMBER) || !matches!(op, Op::Add | Op::In | Op::NotIn);
    let is_label = op == Op::Add
        && [left, right].iter().any(|side| matches!(side.value, Value::Str(Text::Literal(_) | Text::Any)));
    let mistake = match (left.value, right.value) {
        (Value::Unknown, _) => {
            message!("`{op}` cannot work here, because {it}.", op = symbol, it = found.is_a(right))
        }
        (_, Value::Unknown) => {
            message!("`{op}` cannot work here, because {it}.", op = symbol, it = found.is_a(left))
        }
        _ => message!(
            "`{op}` cannot work here, because {left} and {right}.",
            op = symbol,
            left = found.is_a(left),
            right = found.is_a(right)
        ),
    };
    let place = if node.is(Kind::Comparison) { node.parent().unwrap_or(node) } else { node };
    found.report(&INCOMPATIBLE_TYPES, place, |found, feedback| {
        let suspects =
            if one.is(F::NUMBER) || is_label && one == F::STR { [right, left] } else { [left, right] };
        found.explain(
            feedback.mistake(mistake),
            failure,
            &suspects,
            wants_number && !is_label && !is_in_len(found, left),
            operator_hint(found, op, left, right),
        )
    });
}

/// Whether an operation is the argument of `len`, as in `len(word < 8)`.
fn is_in_len(found: &Findings<'_>, left: Culprit) -> bool {
    found.node(left).parent().and_then(|whole| whole.parent()).and_then(called_name) == Some("len")
}

fn operator_hint(found: &Findings<'_>, op: Op, left: Culprit, right: Culprit) -> Component {
    let (one, other) = (found.family(left), found.family(right));
    let (both, is_update) = (one.or(other), shape::is_update(found.node(left)));
    let is_quoted = |side: Culprit| found.node(side).text().contains(['"', '\'']);
    let has_decimal_comma = |side: Culprit| {
        let text = side.value.object().map_or("", |id| found.tree.node(found.facts.heap[id].site).text());
        text.contains(',') && text.chars().all(|letter| letter.is_ascii_digit() || letter == ',')
    };
    let hint = match op {
        Op::In | Op::NotIn => "Only a string can be found inside a string. Try `str({left})`.",
        Op::Add if one == F::STR && other.is(F::NUMBER) && !is_update && !is_quoted(left) => {
            "To add them as numbers, use `int({left})` or `float({left})`. To join them as text, use `str({right})`."
        }
        Op::Add if one == F::STR && !other.meets(F::STR) => {
            "To join them as text, use `str({right})` or an f-string."
        }
        Op::Add if other == F::STR && !is_update && is_quoted(right) => {
            "To join them as text, use `str({left})` or an f-string."
        }
        Op::Add if other == F::STR && !is_update && one.is(F::NUMBER) => {
            "To join them as text, use `str({left})`. To add them as numbers, use `int({right})`."
        }
        Op::Add if both == F::LIST.or(F::TUPLE) => {
            "Both sides must be lists, or both tuples. Convert one with `list(...)` or `tuple(...)`."
        }
        Op::Add if one == F::LIST => {
            "`+` joins two lists. To add one item, write `[{right}]` or use `append`."
        }
        Op::Add if one == F::TUPLE => {
            "`+` joins two tuples. A tuple of one item needs a comma: `({right},)`."
        }
        Op::Add if other == F::LIST => {
            "Did you mean one item of the list? To join two lists, write `[{left}]`."
        }
        Op::Add if one == F::SET => "Use `add` to put an item in a set, or `|` to join two sets.",
        Op::Mult if both.meets(F::FLOAT) && both.meets(F::SEQUENCE) => {
            "Repeating needs a whole number. Use `//` in place of `/`, or `int(...)`."
        }
        Op::BitXor => "In Python, a power is written `**`.",
        Op::BitAnd | Op::BitOr => "To join two conditions, use `and` or `or`.",
        _ if [left, right].into_iter().any(has_decimal_comma) => {
            "A comma between digits makes a tuple. Write a decimal number with a point, and thousands with no comma."
        }
        _ if is_in_len(found, left) => "Check where the parenthesis of `len(...)` closes.",
        _ if both.is(F::STR.or(F::NUMBER)) => {
            "Turn the string into a number with `int(...)` or `float(...)`."
        }
        _ if both.meets(F::NUMBER) && both.meets(F::SIZED) => {
            "Did you mean one item of the collection, or its `len(...)`?"
        }
        _ if both.meets(F::NONE) => "Start from a real value in place of None, or test for None first.",
        _ if both.meets(F::INSTANCE) => {
            "Use one of the object's attributes, or give its class a `{method}` method."
        }
        _ => "Check what each side holds at this point.",
    };
    let method = special_methods(op)[usize::from(one != F::INSTANCE)];
    message!(hint, method = method, left = code(found.node(left)), right = code(found.node(right)))
}

pub(super) fn not_an_error(found: &mut Findings<'_>, failure: &Failure) {
    let subject = failure.fault.subject;
    found.report(&INCOMPATIBLE_TYPES, found.node(subject), |found, feedback| {
        let hint = match found.family(subject) {
            F::STR => "Put the text inside an exception, as in `raise ValueError({code})`.",
            F::CLASS | F::INSTANCE => {
                "For a class to be an exception, put `(Exception)` after its name in the `class` line."
            }
            _ => "Raise an exception such as `ValueError(...)`. To give back a value, use `return`.",
        };
        feedback
            .mistake(message!("`raise` needs an exception, but {it}.", it = found.is_a(subject)))
            .hint(message!(hint, code = code(found.node(subject))))
    });
}

pub(super) fn not_container(found: &mut Findings<'_>, failure: &Failure) {
    let subject = failure.fault.subject;
    found.report(&INCOMPATIBLE_TYPES, found.node(subject), |found, feedback| {
        let mistake = message!(
            "`in` looks inside a list, a string or another collection, but {it}.",
            it = found.is_a(subject)
        );
        found.explain(
            feedback.mistake(mistake),
            failure,
            &[subject],
            false,
            "To compare two single values, use `==`.",
        )
    });
}

pub(super) fn unpacking(found: &mut Findings<'_>, failure: &Failure, wanted: usize) {
    let (targets, subject) = (found.tree.node(failure.node), failure.fault.subject);
    let in_loop =
        matches!(targets.parent().map(|parent| parent.kind()), Some(Kind::For | Kind::Comprehension));
    found.report(&INCOMPATIBLE_TYPES, targets, |found, feedback| {
        let size = subject.value.object().map(|id| &found.facts.heap[id]).filter(|object| object.is_listed);
        let kind = size.map_or_else(|| found.kind(subject), |object| pedalier_core::words::count(object.fields.len(), "value"));
        let mistake = match (in_loop, size) {
            (true, None) => "`{targets}` needs {wanted} values on each pass, but each item of `{source}` is just {kind}.",
            (true, Some(_)) => "`{targets}` needs {wanted} values on each pass, but each item of `{source}` has {kind}.",
            (false, _) => "`{targets}` needs {wanted} values, but `{source}` gives {kind}.",
        };
        let mistake = message!(mistake, targets = code(targets), wanted = wanted, source = code(found.node(subject)), kind = kind);
        let hint = match size {
            None if in_loop => "Use one name. For positions too, loop over `enumerate(...)`; for a dictionary's pairs, over `.items()`.",
            _ => "Use as many names as there are values.",
        };
        found.explain(feedback.mistake(mistake), failure, &[subject][usize::from(in_loop)..], false, hint)
    });
}

const ITERATING_OVER_NON_LIST: Label = Label {
    name: "iterating_over_non_list",
    title: "Nothing to loop over",
    category: Category::Algorithmic,
    about: "A loop is given a value that has no items, such as a number or None.",
    wrong: "for step in 5:\n    print(step)\n",
    repaired: "for step in range(5):\n    print(step)\n",
};

pub(super) fn not_iterable(found: &mut Findings<'_>, failure: &Failure) {
    let subject = failure.fault.subject;
    let node = found.node(subject);
    found.report(&ITERATING_OVER_NON_LIST, node, |found, feedback| {
        let start = if node.field() == Field::Iter { "A `for` loop goes" } else { "This has to go" };
        let mistake = message!(
            "{start} through the items of a collection, but {it}.",
            start = start,
            it = found.is_a(subject)
        );
        let hint = match subject.value {
            Value::Int(_) => {
                "To count up to a number, loop over `range({code})`. For its digits, loop over `str({code})`."
            }
            _ => "Loop over a list, a string, a range or another collection.",
        };
        found.explain(
            feedback.mistake(mistake),
            failure,
            &[subject],
            false,
            message!(hint, code = code(node)),
        )
    });
}

const ITERATING_OVER_EMPTY_LIST: Label = Label {
    name: "iterating_over_empty_list",
    title: "This loop never runs",
    category: Category::Style,
    about: "A loop goes through a collection that is still empty. Often it names the result in place of the input.",
    wrong: "words = ['a', 'b']\nloud = []\nfor word in loud:\n    loud.append(word.upper())\nprint(words, loud)\n",
    repaired: "words = ['a', 'b']\nloud = []\nfor word in words:\n    loud.append(word.upper())\nprint(words, loud)\n",
};

pub(super) fn empty_loop(found: &mut Findings<'_>, failure: &Failure) {
    let subject = failure.fault.subject;
    let node = found.node(subject);
    found.report(&ITERATING_OVER_EMPTY_LIST, node, |found, feedback| {
        let mistake =
            message!("`{code}` is still empty here, so the body of this loop never runs.", code = code(node));
        found.explain(
            feedback.mistake(mistake),
            failure,
            &[subject],
            false,
            "Did you mean to loop over something else, or to fill it first?",
        )
    });
}

const TYPE_CHANGES: Label = Label {
    name: "type_changes",
    title: "A variable changes type",
    category: Category::Style,
    about: "A variable is given a value of another type than it had. Muted, since Python allows it.",
    wrong: "size = 2\nprint(size)\nsize = 'big'\nprint(size)\n",
    repaired: "size = 2\nprint(size)\nlabel = 'big'\nprint(label)\n",
};

const ATTRIBUTE_TYPE_CHANGE: Label = Label {
    name: "attribute_type_change",
    title: "An attribute changes type",
    category: Category::Style,
    about: "An object's attribute is given a value of another type than it had. Muted, since Python allows it.",
    wrong: "class Cup:\n    def __init__(self):\n        self.level = 0\ncup = Cup()\ncup.level = 'full'\n",
    repaired: "class Cup:\n    def __init__(self):\n        self.level = 0\ncup = Cup()\ncup.level = 10\n",
};

const TYPE_CHANGE_APPEND: Label = Label {
    name: "type_change_append",
    title: "A list gets an item of another type",
    category: Category::Style,
    about: "An item is added to a list whose other items are all of another type. Muted, since Python allows it.",
    wrong: "ages = [7, 9]\nages.append('ten')\n",
    repaired: "ages = [7, 9]\nages.append(10)\n",
};

pub(super) fn type_change(found: &mut Findings<'_>, failure: &Failure) {
    let (place, new) = (found.tree.node(failure.node), failure.fault.subject);
    let Some(old) = failure.fault.other else { return };
    let (label, mistake, named) = match place.kind() {
        Kind::Call => {
            (&TYPE_CHANGE_APPEND, "This adds {new} to `{code}`, which was {old}.", place.descendants().nth(2))
        }
        Kind::Attribute => {
            (&ATTRIBUTE_TYPE_CHANGE, "`{code}` was {old}, and this line makes it {new}.", None)
        }
        _ => (&TYPE_CHANGES, "`{code}` was {old}, and this line makes it {new}.", None),
    };
    found.report(label, place, |found, feedback| {
        let was = found.facts.heap.describe(old.value, found.tree);
        let was = if named.is_some() { Type::List(was.into()) } else { was };
        feedback
            .muted()
            .mistake(message!(
                mistake,
                code = code(named.unwrap_or(place)),
                old = was.in_words(),
                new = found.kind(new)
            ))
            .hint("Code is easier to follow when each name keeps to one kind of value.")
    });
}
