//! Abstract values: what the analysis knows about the result of an expression.

use pedalier_source::{NodeId, Tree};
use serde::{Deserialize, Serialize};

use crate::library::{Entry, Section};

/// An object's place in the [`Heap`](crate::heap::Heap).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Id(pub u32);

/// Stands for "no node" where a value or a variable has no known origin. It is the module's id.
pub(crate) const NOWHERE: NodeId = NodeId(0);

/// A set of Python values. It always covers every value that can really occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Value {
    /// No value at all: an unset variable, or the item of an empty list.
    Never,
    Unknown,
    /// With what made it: a constant, a call, a bare `return`, or a function that reached its end.
    None(NodeId),
    Bool(Option<bool>),
    Int(Option<i32>),
    Float,
    Str(Text),
    /// With whether it has any items.
    Range(Option<bool>),
    Object(Id),
    /// A function or class of the library.
    Builtin(Entry),
    /// A method of the library, with its receiver if that is on the heap.
    Method(Entry, Option<Id>),
    /// A function of the program, with the instance or class that it is bound to.
    Bound(Id, Id),
    Module(Section),
    /// One of the grader's own modules, by its place among them.
    Declared(u16),
    /// An instance of a class of the library, such as a file.
    Native(Section),
    /// Any of several values, by their place in the heap.
    Union(u32),
}

/// What is known about a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Text {
    Any,
    Literal(NodeId),
    /// It came from this call of `input`.
    Input(NodeId),
}

impl Value {
    pub const BOOL: Value = Value::Bool(None);
    pub const INT: Value = Value::Int(None);
    pub const STR: Value = Value::Str(Text::Any);

    pub fn object(self) -> Option<Id> {
        match self {
            Value::Object(id) => Some(id),
            _ => None,
        }
    }

    /// Its number, if that is known.
    pub fn constant(self) -> Option<i32> {
        match self {
            Value::Int(number) => number,
            Value::Bool(truth) => truth.map(i32::from),
            _ => None,
        }
    }

    /// Its text, if that is known.
    pub fn text(self, tree: &Tree) -> Option<&str> {
        match self {
            Value::Str(Text::Literal(node)) => tree.node(node).as_text(),
            _ => None,
        }
    }

    /// Any value of the same type.
    #[inline]
    pub fn widened(self) -> Value {
        match self {
            Value::Bool(_) => Value::BOOL,
            Value::Int(_) => Value::INT,
            Value::Str(Text::Literal(_)) => Value::STR,
            Value::Range(_) => Value::Range(None),
            other => other,
        }
    }

    /// What reading it gives: nothing is claimed about a value that cannot exist.
    pub fn or_unknown(self) -> Value {
        if self == Value::Never { Value::Unknown } else { self }
    }

    /// Whether code that gets hold of it could change something that we track.
    pub fn holds_object(self) -> bool {
        matches!(self, Value::Object(_) | Value::Method(_, Some(_)) | Value::Bound(..) | Value::Union(_))
    }

    /// One value that covers both, where they are of the same type.
    #[inline]
    pub fn blend(self, other: Value) -> Option<Value> {
        match (self, other) {
            _ if self == other => Some(self),
            (Value::None(_), Value::None(_)) | (Value::Str(Text::Input(_)), Value::Str(Text::Input(_))) => {
                Some(self)
            }
            (Value::Str(_), Value::Str(_)) => Some(Value::STR),
            _ => (self.widened() == other.widened()).then(|| self.widened()),
        }
    }
}

/// A set of broad kinds of value, which is all that most of Python's rules depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Family(u16);

impl Family {
    pub const NONE: Family = Family(1);
    /// Booleans too.
    pub const INT: Family = Family(1 << 1);
    pub const FLOAT: Family = Family(1 << 2);
    pub const STR: Family = Family(1 << 3);
    pub const RANGE: Family = Family(1 << 4);
    pub const LIST: Family = Family(1 << 5);
    pub const TUPLE: Family = Family(1 << 6);
    pub const SET: Family = Family(1 << 7);
    pub const DICT: Family = Family(1 << 8);
    pub const VIEW: Family = Family(1 << 9);
    pub const ITERATOR: Family = Family(1 << 10);
    pub const FUNCTION: Family = Family(1 << 11);
    pub const CLASS: Family = Family(1 << 12);
    pub const MODULE: Family = Family(1 << 13);
    /// An instance of a class of the program or the library, whose methods say what it can do.
    pub const INSTANCE: Family = Family(1 << 14);

    pub const EMPTY: Family = Family(0);
    pub const ANY: Family = Family(u16::MAX);
    pub const NUMBER: Family = Family::INT.or(Family::FLOAT);
    pub const CALLABLE: Family = Family::FUNCTION.or(Family::CLASS);
    pub const SEQUENCE: Family = Family::STR.or(Family::RANGE).or(Family::LIST).or(Family::TUPLE);
    pub const MUTABLE: Family = Family::LIST.or(Family::SET).or(Family::DICT);
    pub const SIZED: Family = Family::SEQUENCE.or(Family::MUTABLE).or(Family::VIEW);
    pub const ITERABLE: Family = Family::SIZED.or(Family::ITERATOR);
    pub const HASHABLE: Family = Family(!Family::MUTABLE.0);

    pub const fn or(self, other: Family) -> Family {
        Family(self.0 | other.0)
    }

    /// Whether a value could be in both.
    pub const fn meets(self, other: Family) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether every value of this is in `other`.
    pub const fn is(self, other: Family) -> bool {
        self.0 & !other.0 == 0
    }
}
