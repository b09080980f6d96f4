//! The parameters and result types of the tables.

use strum::EnumString;

use super::Section;
use crate::value::Family as F;

/// A function of the tables.
///
/// A parameter is a word of [`WANTS`], after `name:` if it can be passed by name. `?` marks it as
/// optional and `*` as repeated. Those after `;` can only be passed by name, and `**` allows any name.
pub(crate) struct Signature {
    pub parameters: Vec<Parameter>,
    pub takes_any_keyword: bool,
    pub result: Spec,
    pub special: Option<Special>,
    /// Whether its arguments' items may come back as values that we no longer recognise.
    pub loses_items: bool,
}

pub(crate) struct Parameter {
    pub name: Option<&'static str>,
    pub want: &'static Want,
    pub is_required: bool,
    pub is_repeated: bool,
    pub is_positional: bool,
}

/// A rule that a result type cannot express.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Special {
    /// It may take items out of its receiver.
    Shrinks,
    /// It moves its receiver's items around.
    Reorders,
    /// It asks about its first argument's type in a way that we do not follow.
    Inspect,
    /// `min` and `max`.
    Extreme,
    /// A reader of CSV, whose rows hold only strings unless an option says otherwise.
    Rows,
    /// `int` and `float`, which read text.
    Number,
    /// `eval` and `exec`, which run text as code.
    Runs,
    Dict,
    Format,
    Input,
    Isinstance,
    Len,
    Open,
    Range,
    Round,
    Sum,
    Super,
    Type,
}

/// What a function does with an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It only looks at it.
    Reads,
    /// It may keep it, change it or call it later.
    Keeps,
    /// It goes through its items.
    Iterates,
    /// It picks items by position.
    Indexes,
    /// It calls it with the items of another argument.
    Calls,
    /// It stores it in the receiver.
    Stores,
    /// It stores it in the receiver, as a key or a member of a set.
    StoresKey,
    /// It stores its items in the receiver.
    StoresItems,
    /// It moves its items around.
    Reorders,
}

/// The values that a parameter accepts.
#[derive(Debug)]
pub(crate) struct Want {
    word: &'static str,
    pub families: F,
    /// What its items must be, if it iterates.
    pub items: F,
    /// A class with any of these methods is accepted too. With none listed, any class is.
    pub methods: &'static [&'static str],
    pub effect: Effect,
    pub in_words: &'static str,
}

const ITER: &[&str] = &["__iter__", "__getitem__"];
const REAL: &[&str] = &[];
const NO_CLASS: &[&str] = &["__no_method__"];
const COLLECTION: &str = "a list, a string or another collection";

macro_rules! wants {
    ($($word:literal: $families:expr, $items:expr, $methods:expr, $effect:ident, $in_words:expr;)*) => {
        &[$(Want {
            word: $word, families: $families, items: $items, methods: $methods, effect: Effect::$effect, in_words: $in_words,
        }),*]
    };
}

impl Want {
    pub const ITERABLE: &Want = &WANTS[0];
}

const WANTS: &[Want] = wants! {
    "iter": F::ITERABLE, F::ANY, ITER, Iterates, COLLECTION;
    "any": F::ANY, F::ANY, &[], Reads, "";
    "kept": F::ANY, F::ANY, &[], Keeps, "";
    "item": F::ANY, F::ANY, &[], Stores, "";
    "int": F::INT, F::ANY, &["__index__"], Reads, "a whole number";
    "int0": F::INT.or(F::NONE), F::ANY, &["__index__"], Reads, "a whole number";
    "real": F::NUMBER, F::ANY, REAL, Reads, "a number";
    "scalar": F::NUMBER.or(F::STR), F::ANY, REAL, Reads, "a number or a string";
    "str": F::STR, F::ANY, NO_CLASS, Reads, "a string";
    "str0": F::STR.or(F::NONE), F::ANY, NO_CLASS, Reads, "a string";
    "text": F::STR, F::ANY, &[], Reads, "a string";
    "char": F::STR, F::ANY, NO_CLASS, Reads, "a string of one character";
    "affix": F::STR.or(F::TUPLE), F::ANY, NO_CLASS, Reads, "a string or a tuple of strings";
    "hash": F::HASHABLE, F::ANY, &[], Reads, "a value that cannot change (a string, a number or a tuple)";
    "key": F::HASHABLE, F::ANY, &[], StoresKey, "a value that cannot change (a string, a number or a tuple)";
    "items": F::ITERABLE, F::ANY, ITER, StoresItems, COLLECTION;
    "strings": F::ITERABLE, F::STR, ITER, Iterates, "a list of strings";
    "numbers": F::ITERABLE, F::NUMBER, ITER, Iterates, "a list of numbers";
    "sized": F::SIZED, F::ANY, &["__len__"], Iterates, COLLECTION;
    "sequence": F::SEQUENCE.or(F::DICT).or(F::VIEW), F::ANY, &["__reversed__", "__getitem__"], Iterates, "a list, a tuple or a string";
    "indexable": F::SEQUENCE.or(F::DICT), F::ANY, &["__getitem__"], Indexes, "a list, a tuple or a string";
    "reordered": F::LIST.or(F::DICT), F::ANY, &["__setitem__"], Reorders, "a list";
    "iterator": F::ITERATOR, F::ANY, &["__next__"], Iterates, "an iterator, such as `iter(...)` makes";
    "func": F::CALLABLE.or(F::NONE), F::ANY, &["__call__"], Calls, "a function";
    "factory": F::CALLABLE.or(F::NONE), F::ANY, &["__call__"], Keeps, "a function or a type, such as `list` or `int`";
    "types": F::CLASS.or(F::TUPLE), F::ANY, &[], Reads, "a type, such as `int` or `str`";
    "stream": F::MODULE, F::ANY, &[], Keeps, "an open file";
};

/// A result type, written like an annotation.
pub(crate) enum Spec {
    Any,
    Never,
    None,
    Bool,
    Int,
    Float,
    Str,
    Range,
    /// `A`: the first argument's type, if it is a number.
    Argument,
    /// `T`: an item of the receiver, or else of the first collection passed.
    Item,
    /// `V`: a value of the receiving dictionary.
    Value,
    /// `D`: the second argument, or None.
    Default,
    /// `R`: the result of the function passed.
    Result,
    /// `Z`: a tuple with an item of each argument.
    Zipped,
    List(Box<Spec>),
    Set(Box<Spec>),
    Iterator(Box<Spec>),
    View(Box<Spec>),
    TupleOf(Box<Spec>),
    Tuple(Vec<Spec>),
    Dict(Box<Spec>, Box<Spec>),
    Native(Section),
    Either(Box<Spec>, Box<Spec>),
}

impl Signature {
    /// Parses what follows the opening parenthesis.
    pub fn parse(text: &'static str) -> Signature {
        let (inside, after) = text.split_once(") ").expect("a result follows the parameters");
        let (positional, named) = inside.split_once(';').unwrap_or((inside, ""));
        let list =
            |text: &'static str| text.split(',').map(str::trim).filter(|one| !matches!(*one, "" | "**"));
        let positional = list(positional).map(|one| Parameter::parse(one, true));
        let mut words = after.split(' ');
        Signature {
            parameters: positional.chain(list(named).map(|one| Parameter::parse(one, false))).collect(),
            takes_any_keyword: named.ends_with("**"),
            loses_items: after.contains("any") && !after.contains('@'),
            result: Spec::parse(words.next().unwrap_or_default()),
            special: words.find_map(|word| Some(word.strip_prefix('@')?.parse().expect("a known rule"))),
        }
    }
}

impl Parameter {
    fn parse(text: &'static str, is_positional: bool) -> Parameter {
        let (name, marked) = text.split_once(':').map_or((None, text), |(name, rest)| (Some(name), rest));
        let word = marked.trim_end_matches(['?', '*']);
        Parameter {
            name,
            want: WANTS.iter().find(|want| want.word == word).expect("a known kind of parameter"),
            is_required: is_positional && word == marked,
            is_repeated: marked.ends_with('*'),
            is_positional,
        }
    }
}

impl Spec {
    pub fn parse(text: &str) -> Spec {
        let boxed = |text| Box::new(Spec::parse(text));
        if let Some((one, other)) = text.split_once('|') {
            return Spec::Either(boxed(one), boxed(other));
        }
        let (name, inside) =
            text.strip_suffix(']').and_then(|text| text.split_once('[')).unwrap_or((text, ""));
        match (name, inside.split_once(',')) {
            ("any", _) => Spec::Any,
            ("never", _) => Spec::Never,
            ("None", _) => Spec::None,
            ("bool", _) => Spec::Bool,
            ("int", _) => Spec::Int,
            ("float", _) => Spec::Float,
            ("str", _) => Spec::Str,
            ("range", _) => Spec::Range,
            ("A", _) => Spec::Argument,
            ("T", _) => Spec::Item,
            ("V", _) => Spec::Value,
            ("D", _) => Spec::Default,
            ("R", _) => Spec::Result,
            ("Z", _) => Spec::Zipped,
            ("list", _) => Spec::List(boxed(inside)),
            ("set", _) => Spec::Set(boxed(inside)),
            ("iter", _) => Spec::Iterator(boxed(inside)),
            ("view", _) => Spec::View(boxed(inside)),
            ("dict", Some((key, value))) => Spec::Dict(boxed(key), boxed(value)),
            ("tuple", Some((item, "..."))) => Spec::TupleOf(boxed(item)),
            ("tuple", _) => Spec::Tuple(inside.split(',').map(Spec::parse).collect()),
            _ => Spec::Native(Section::class(name).expect("a known type")),
        }
    }
}
