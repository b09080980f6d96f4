//! Types, as scripts see them.

use std::fmt;

use pedalier_core::words;
use serde::{Deserialize, Serialize};

/// What TIFA knows about a value. It is displayed as a Python annotation.
///
/// ```
/// use pedalier_tifa::Type;
///
/// let marks = Type::List(Box::new(Type::Int));
/// assert_eq!(marks.to_string(), "list[int]");
/// assert!(marks.is("list") && marks.is("list[int]") && !marks.is("str"));
/// assert_eq!(marks.in_words(), "a list of whole numbers");
/// assert!(!Type::Union(vec![marks, Type::None]).is("list"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    /// It could be anything. This is also the item type of an empty collection.
    #[default]
    Unknown,
    /// `None`
    None,
    /// `bool`
    Bool,
    /// `int`
    Int,
    /// `float`
    Float,
    /// `str`
    Str,
    /// `range`
    Range,
    /// A list, with the type of its items.
    List(Box<Type>),
    /// A tuple of known length, with the type of each item.
    Tuple(Vec<Type>),
    /// A tuple of any length, with the type of its items.
    TupleOf(Box<Type>),
    /// A set, with the type of its items.
    Set(Box<Type>),
    /// A dictionary, with the types of its keys and its values.
    Dict(Box<Type>, Box<Type>),
    /// A generator, a dictionary's view, or the result of `map`, `zip` and the like.
    Iterator(Box<Type>),
    /// A function, a lambda or a method.
    Function,
    /// The class with this name.
    Class(String),
    /// An instance of the class with this name. An open file is an instance of `file`.
    Instance(String),
    /// The module with this name.
    Module(String),
    /// Any one of several types.
    Union(Vec<Type>),
}

impl Type {
    /// Whether a value is certainly of the named type: a bare name such as `"list"` or a class's,
    /// a whole annotation such as `"list[int]"`, or `"number"` for `int` and `float` alike.
    pub fn is(&self, name: &str) -> bool {
        match self {
            Type::Unknown => false,
            Type::Int | Type::Float if name == "number" => true,
            Type::Union(members) if members.iter().all(|member| member.is(name)) => true,
            _ => self.name() == name || name.contains(['[', '|']) && self.is_written(name),
        }
    }

    fn is_written(&self, annotation: &str) -> bool {
        self.to_string().replace(' ', "") == annotation.replace(' ', "")
    }

    /// Whether a value is of the named type on at least one path. See [`Type::is`].
    pub fn may_be(&self, name: &str) -> bool {
        self.members().iter().any(|member| member.is(name))
    }

    /// The members of a union, or else this type alone.
    pub fn members(&self) -> &[Type] {
        match self {
            Type::Union(members) => members,
            single => std::slice::from_ref(single),
        }
    }

    /// The type of what a `for` loop takes out of it.
    pub fn item(&self) -> Type {
        match self {
            Type::Str => Type::Str,
            Type::Range => Type::Int,
            Type::List(item) | Type::TupleOf(item) | Type::Set(item) | Type::Iterator(item) => {
                (**item).clone()
            }
            Type::Dict(key, _) => (**key).clone(),
            Type::Tuple(items) => Type::union(items.iter().cloned()),
            Type::Union(members) => Type::union(members.iter().map(Type::item)),
            _ => Type::Unknown,
        }
    }

    /// Any one of `types`.
    pub(crate) fn union(types: impl IntoIterator<Item = Type>) -> Type {
        let mut members = Vec::new();
        for member in types.into_iter().flat_map(|one| one.members().to_vec()) {
            if !members.contains(&member) {
                members.push(member);
            }
        }
        match members.len() {
            _ if members.contains(&Type::Unknown) => Type::Unknown,
            0 | 1 => members.pop().unwrap_or_default(),
            _ => Type::Union(members),
        }
    }

    /// Its name without any item types: `int`, `list`, `function`, or an instance's class.
    pub fn name(&self) -> &str {
        self.names().0
    }

    /// Its name in Python, then in a beginner's words for one and for many.
    fn names(&self) -> (&str, &str, &str) {
        match self {
            Type::Unknown => ("Any", "a value", ""),
            Type::None => ("None", "None", ""),
            Type::Bool => ("bool", "a True or False value", "True or False values"),
            Type::Int => ("int", "a whole number", "whole numbers"),
            Type::Float => ("float", "a decimal number", "decimal numbers"),
            Type::Str => ("str", "a string", "strings"),
            Type::Range => ("range", "a range", "ranges"),
            Type::List(_) => ("list", "a list", "lists"),
            Type::Tuple(_) | Type::TupleOf(_) => ("tuple", "a tuple", "tuples"),
            Type::Set(_) => ("set", "a set", "sets"),
            Type::Dict(..) => ("dict", "a dictionary", "dictionaries"),
            Type::Iterator(_) => ("iterator", "an iterator", "iterators"),
            Type::Function => ("function", "a function", "functions"),
            Type::Class(_) => ("type", "a class", "classes"),
            Type::Instance(class) => (class, "", ""),
            Type::Module(_) => ("module", "a module", "modules"),
            Type::Union(members) if members.iter().all(|member| member.is("number")) => {
                ("Union", "a number", "numbers")
            }
            Type::Union(_) => ("Union", "", ""),
        }
    }

    /// How to tell a beginner about it, such as "a list of strings".
    pub fn in_words(&self) -> String {
        match (self, self.names().1) {
            (Type::List(item) | Type::Set(item), noun) if !item.names().2.is_empty() => {
                format!("{noun} of {}", item.names().2)
            }
            (Type::Instance(class), _) => {
                let starts_with_vowel = class.to_lowercase().starts_with(['a', 'e', 'i', 'o']);
                format!("{} {class} object", if starts_with_vowel { "an" } else { "a" })
            }
            (Type::Union(members), "") => {
                let mut each: Vec<String> = members.iter().map(Type::in_words).collect();
                each.dedup();
                words::list(each, "or")
            }
            (_, noun) => noun.to_owned(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |types: &[Type], by| types.iter().map(Type::to_string).collect::<Vec<_>>().join(by);
        let name = self.name();
        match self {
            Type::List(item) | Type::Set(item) | Type::Iterator(item) if **item != Type::Unknown => {
                write!(f, "{name}[{item}]")
            }
            Type::TupleOf(item) if **item != Type::Unknown => write!(f, "{name}[{item}, ...]"),
            Type::Tuple(items) if !items.is_empty() => write!(f, "{name}[{}]", joined(items, ", ")),
            Type::Dict(key, value) if **key != Type::Unknown || **value != Type::Unknown => {
                write!(f, "{name}[{key}, {value}]")
            }
            Type::Class(class) => write!(f, "{name}[{class}]"),
            Type::Union(members) => f.write_str(&joined(members, " | ")),
            _ => f.write_str(name),
        }
    }
}
