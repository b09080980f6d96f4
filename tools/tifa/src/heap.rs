//! Lists, dictionaries, functions, classes and instances, shared by every path.
//!
//! There is one heap, and what it says about an object only ever widens. So aliases see each
//! other's changes, and a branch never has to copy it.

use indexmap::IndexSet;
use pedalier_source::{NodeId, Tree};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::Type;
use crate::library::Section;
use crate::value::{Family, Id, NOWHERE, Value};

/// A value that could be more things than this is unknown.
const MAX_UNION: usize = 8;

/// Longer lists and tuples have one type for all their items, and so do larger dictionaries.
pub(crate) const MAX_FIELDS: usize = 24;

/// Types nested deeper than this are described as unknown.
const MAX_TYPE_DEPTH: usize = 4;

pub(crate) type Members = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Shape {
    List,
    Tuple,
    Set,
    Dict,
    View,
    Iterator,
    Function(Role),
    /// A class whose ancestors are all in the program. Any other class is [`Value::Unknown`].
    Class {
        base: Option<Id>,
        is_dataclass: bool,
    },
    Instance(Id),
}

/// How a function behaves as a member of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Role {
    Plain,
    Static,
    OfClass,
    Property,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Object {
    pub shape: Shape,
    /// The node that made it.
    pub site: NodeId,
    /// The call in which it was made.
    pub context: u32,
    /// What iterating over it gives: for a dictionary, its keys.
    pub item: Value,
    /// A dictionary's values.
    pub value: Value,
    /// Items by position, a record's values or an object's attributes by symbol, or a function's
    /// defaults by parameter.
    pub fields: SmallVec<[(u32, Value); 2]>,
    /// Whether `fields` lists everything in a list, tuple or dictionary.
    pub is_listed: bool,
    /// Whether it certainly has an item.
    pub is_filled: bool,
    /// Whether code that we do not follow may have changed it.
    pub has_escaped: bool,
}

impl Object {
    pub fn new(shape: Shape, item: Value) -> Object {
        Object {
            shape,
            site: NOWHERE,
            context: 0,
            item,
            value: Value::Never,
            fields: SmallVec::new(),
            is_listed: false,
            is_filled: false,
            has_escaped: false,
        }
    }

    pub fn field(&self, key: u32) -> Option<Value> {
        self.fields.iter().find(|field| field.0 == key).map(|field| field.1)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heap {
    objects: Vec<Object>,
    unions: IndexSet<Members, FxBuildHasher>,
    /// Counts changes, so that a loop can tell when it has settled.
    #[serde(skip)]
    pub version: u32,
    /// Objects below this count as escaped: they are older than the call from outside that is running.
    #[serde(skip)]
    old: u32,
    /// Functions that escaped, and whose outer variables have yet to be marked.
    #[serde(skip)]
    pub escaped_functions: Vec<NodeId>,
}

impl std::ops::Index<Id> for Heap {
    type Output = Object;

    fn index(&self, id: Id) -> &Object {
        &self.objects[id.0 as usize]
    }
}

impl Heap {
    pub fn add(&mut self, object: Object) -> Id {
        self.objects.push(object);
        Id(self.objects.len() as u32 - 1)
    }

    /// Makes an object also stand for another that the same node made on a later pass.
    pub fn merge(&mut self, id: Id, new: &Object) {
        let is_sequence = matches!(new.shape, Shape::List | Shape::Tuple);
        if is_sequence && (!new.is_listed || new.fields.len() != self[id].fields.len()) {
            self.unlist(id);
        }
        if !new.is_filled {
            self.update(id, |object| std::mem::take(&mut object.is_filled));
        }
        self.widen(id, new.item, new.value);
        if !is_sequence || self[id].is_listed {
            new.fields.iter().for_each(|(key, value)| self.widen_field(id, *key, *value));
        }
    }

    fn update(&mut self, id: Id, change: impl FnOnce(&mut Object) -> bool) {
        self.version += u32::from(change(&mut self.objects[id.0 as usize]));
    }

    /// Adds to what an object's items, and a dictionary's values, can be.
    pub fn widen(&mut self, id: Id, item: Value, value: Value) {
        if self.has_escaped(id) {
            self.escape(item);
            return self.escape(value);
        }
        let joined = (self.join(self[id].item, item), self.join(self[id].value, value));
        self.update(id, |object| {
            (std::mem::replace(&mut object.item, joined.0), std::mem::replace(&mut object.value, joined.1))
                != joined
        });
    }

    pub fn widen_field(&mut self, id: Id, key: u32, value: Value) {
        if self.has_escaped(id) {
            return self.escape(value);
        }
        let joined = self.join(self[id].field(key).unwrap_or(Value::Never), value);
        self.update(id, |object| match object.fields.iter_mut().find(|field| field.0 == key) {
            Some(field) => std::mem::replace(&mut field.1, joined) != joined,
            None => {
                object.fields.push((key, joined));
                true
            }
        });
    }

    /// Stores under a key or at a position that is not known.
    pub fn store(&mut self, id: Id, item: Value, value: Value) {
        self.unlist(id);
        self.widen(id, item, value);
        for index in 0..self[id].fields.len() {
            self.widen_field(id, self[id].fields[index].0, value);
        }
    }

    /// Forgets which item is where.
    pub fn unlist(&mut self, id: Id) {
        if !self.has_escaped(id) {
            self.update(id, |object| {
                if object.shape != Shape::Dict {
                    object.fields.clear();
                }
                std::mem::take(&mut object.is_listed)
            });
        }
    }

    /// Allows for items being taken out.
    pub fn shrink(&mut self, id: Id) {
        self.unlist(id);
        self.update(id, |object| std::mem::take(&mut object.is_filled));
    }

    /// Treats all that exists so far as escaped.
    pub fn age(&mut self) {
        self.old = self.objects.len() as u32;
    }

    pub fn has_escaped(&self, id: Id) -> bool {
        (id.0 < self.old || self[id].has_escaped) && self[id].shape != Shape::Tuple
    }

    /// An object whose contents can be trusted.
    pub fn known(&self, id: Id) -> Option<&Object> {
        (!self.has_escaped(id)).then(|| &self[id])
    }

    /// Hands a value, and all that it leads to, to code that we do not follow.
    pub fn escape(&mut self, value: Value) {
        if !value.holds_object() {
            return;
        }
        let mut pending: SmallVec<[Value; 8]> = smallvec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::Union(_) => pending.extend(self.members(value)),
                Value::Method(_, Some(id)) => pending.push(Value::Object(id)),
                Value::Bound(function, owner) => pending.extend([function, owner].map(Value::Object)),
                Value::Object(id) if id.0 >= self.old && !self[id].has_escaped => {
                    self.update(id, |object| !std::mem::replace(&mut object.has_escaped, true));
                    let object = &self.objects[id.0 as usize];
                    pending.extend([object.item, object.value]);
                    pending.extend(object.fields.iter().map(|field| field.1));
                    match object.shape {
                        Shape::Function(_) => self.escaped_functions.push(object.site),
                        Shape::Instance(class) | Shape::Class { base: Some(class), .. } => {
                            pending.push(Value::Object(class));
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    /// The members of a union, or else the value alone.
    pub fn members(&self, value: Value) -> Members {
        match value {
            Value::Union(index) => self.unions[index as usize].clone(),
            Value::Never => Members::new(),
            single => smallvec![single],
        }
    }

    /// A value that covers both.
    #[inline]
    pub fn join(&mut self, a: Value, b: Value) -> Value {
        self.try_join(a, b).unwrap_or_else(|| {
            self.escape(a);
            self.escape(b);
            Value::Unknown
        })
    }

    /// A value that covers both, unless it would have too many members.
    #[inline]
    pub fn try_join(&mut self, a: Value, b: Value) -> Option<Value> {
        match (a, b) {
            (Value::Never, only) | (only, Value::Never) => Some(only),
            _ => a.blend(b).or_else(|| self.unite(a, b)),
        }
    }

    fn unite(&mut self, a: Value, b: Value) -> Option<Value> {
        let mut members = self.members(a);
        for new in self.members(b) {
            match members.iter_mut().find_map(|old| Some((old.blend(new)?, old))) {
                Some((blended, old)) => *old = blended,
                None => members.push(new),
            }
        }
        // Objects stay beside an unknown value, so that changes through it still reach them.
        if members.contains(&Value::Unknown) {
            members.retain(|member| *member == Value::Unknown || member.holds_object());
        }
        members.sort_unstable();
        match members.len() {
            1 => Some(members[0]),
            ..=MAX_UNION => Some(Value::Union(self.unions.insert_full(members).0 as u32)),
            _ => None,
        }
    }

    pub fn shape(&self, value: Value) -> Option<Shape> {
        value.object().map(|id| self[id].shape)
    }

    #[inline]
    pub fn family(&self, value: Value) -> Family {
        match value {
            Value::Never | Value::Unknown => Family::ANY,
            Value::None(_) => Family::NONE,
            Value::Bool(_) | Value::Int(_) => Family::INT,
            Value::Float => Family::FLOAT,
            Value::Str(_) => Family::STR,
            Value::Range(_) => Family::RANGE,
            Value::Builtin(entry) if entry.is_class() => Family::CLASS,
            Value::Builtin(_) | Value::Method(..) | Value::Bound(..) => Family::FUNCTION,
            Value::Module(_) | Value::Declared(_) => Family::MODULE,
            Value::Native(_) => Family::INSTANCE,
            Value::Union(index) => self.union_family(index),
            Value::Object(id) => match self[id].shape {
                Shape::List => Family::LIST,
                Shape::Tuple => Family::TUPLE,
                Shape::Set => Family::SET,
                Shape::Dict => Family::DICT,
                Shape::View => Family::VIEW,
                Shape::Iterator => Family::ITERATOR,
                Shape::Function(_) => Family::FUNCTION,
                Shape::Class { .. } => Family::CLASS,
                Shape::Instance(_) => Family::INSTANCE,
            },
        }
    }

    #[inline(never)]
    fn union_family(&self, index: u32) -> Family {
        self.unions[index as usize].iter().fold(Family::EMPTY, |all, member| all.or(self.family(*member)))
    }

    /// The section of the library that lists a value's attributes.
    pub fn section(&self, value: Value) -> Option<Section> {
        Some(match (value, self.family(value)) {
            (Value::Module(section) | Value::Native(section), _) => section,
            (_, Family::INT) => Section::INT,
            (_, Family::FLOAT) => Section::FLOAT,
            (_, Family::STR) => Section::STR,
            (_, Family::RANGE) => Section::RANGE,
            (_, Family::LIST) => Section::LIST,
            (_, Family::TUPLE) => Section::TUPLE,
            (_, Family::SET) => Section::SET,
            (_, Family::DICT) => Section::DICT,
            (_, Family::VIEW) => Section::VIEW,
            _ => return None,
        })
    }

    /// A class, then its base, and so on.
    pub fn lineage(&self, class: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(class), |class| match self[*class].shape {
            Shape::Class { base, .. } => base,
            _ => None,
        })
    }

    /// A value's type as scripts and messages give it.
    pub fn describe(&self, value: Value, tree: &Tree) -> Type {
        self.describe_within(value, tree, MAX_TYPE_DEPTH, &mut 200)
    }

    fn describe_within(&self, value: Value, tree: &Tree, depth: usize, budget: &mut u32) -> Type {
        *budget = budget.saturating_sub(1);
        let goes_on = depth > 0 && *budget > 0;
        let mut inner = |value, step| match goes_on {
            true => self.describe_within(value, tree, depth - step, budget),
            false => Type::Unknown,
        };
        let class_name = |class: Id| tree.node(self[class].site).name().unwrap_or_default().to_owned();
        let short = |section: Section| section.name().rsplit('.').next().unwrap_or_default().to_owned();
        match value {
            Value::Never | Value::Unknown => Type::Unknown,
            Value::None(_) => Type::None,
            Value::Bool(_) => Type::Bool,
            Value::Int(_) => Type::Int,
            Value::Float => Type::Float,
            Value::Str(_) => Type::Str,
            Value::Range(_) => Type::Range,
            Value::Builtin(entry) if entry.is_class() => Type::Class(entry.name().to_owned()),
            Value::Builtin(_) | Value::Method(..) | Value::Bound(..) => Type::Function,
            Value::Module(section) => Type::Module(section.name().to_owned()),
            Value::Declared(_) => Type::Module(String::new()),
            Value::Native(section) => Type::Instance(short(section)),
            Value::Union(_) => Type::union(self.members(value).into_iter().map(|member| inner(member, 0))),
            Value::Object(id) => {
                let object = &self[id];
                match object.shape {
                    Shape::List => Type::List(inner(object.item, 1).into()),
                    Shape::Set => Type::Set(inner(object.item, 1).into()),
                    Shape::View | Shape::Iterator => Type::Iterator(inner(object.item, 1).into()),
                    Shape::Dict => Type::Dict(inner(object.item, 1).into(), inner(object.value, 1).into()),
                    Shape::Tuple if object.is_listed => {
                        Type::Tuple(object.fields.iter().map(|field| inner(field.1, 1)).collect())
                    }
                    Shape::Tuple => Type::TupleOf(inner(object.item, 1).into()),
                    Shape::Function(_) => Type::Function,
                    Shape::Class { .. } => Type::Class(class_name(id)),
                    Shape::Instance(class) => Type::Instance(class_name(class)),
                }
            }
        }
    }
}
