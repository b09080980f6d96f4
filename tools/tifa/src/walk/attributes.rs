//! Reading and setting attributes.

use pedalier_source::{Field, Kind, Node};

use super::calls::Call;
use super::{Attempt, Operand, Walker};
use crate::facts::{Problem, Run};
use crate::heap::{Role, Shape};
use crate::library::Section;
use crate::shape;
use crate::value::{Family, Id, Value};

/// What the whole program does with one attribute name, on any object.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    is_stored: bool,
    /// Whether it is a private name, and is set from outside every class.
    is_stored_outside: bool,
    /// How many class bodies define it.
    definitions: u32,
}

/// A program that mentions one of these can have attributes that no assignment shows.
const REFLECTION: [&str; 5] = ["setattr", "__setattr__", "__dict__", "vars", "__slots__"];

/// The field under which an object keeps the attribute that a node names.
pub(super) fn key_of(attribute: Node<'_>) -> u32 {
    attribute.symbol().map_or(u32::MAX, |symbol| symbol.index() as u32)
}

impl<'t> Walker<'t> {
    /// The field under which an object or a record keeps a name, if the program has that name.
    pub(super) fn key(&self, name: &str) -> Option<u32> {
        self.tree.symbol(name).map(|symbol| symbol.index() as u32)
    }

    fn is_reflective(&self) -> bool {
        self.mentions(&REFLECTION)
    }

    /// Whether code outside every class reads an attribute that only a class can name.
    fn is_hidden(&self, attribute: Node<'t>) -> bool {
        shape::is_private_outside_class(attribute)
            && !self.is_reflective()
            && !self.uses(attribute).is_stored_outside
    }

    /// Whether a variable is passed to a method of a module that we cannot see, which may give it
    /// attributes, as `parser.parse_args(words, self)` does.
    fn is_lent(&mut self, owner: Node<'t>) -> bool {
        if !self.has_unknown_modules || !owner.is(Kind::Name) {
            return false;
        }
        let around = owner.ancestors().find(|outer| outer.is(Kind::ClassDef)).unwrap_or(self.tree.root());
        self.steps += around.size() as u64 / 4;
        let is_foreign = |method: Node<'t>| {
            let only_stores = matches!(method.name(), Some("append" | "add" | "insert" | "remove"));
            method.is(Kind::Attribute) && !only_stores && self.uses(method).definitions == 0
        };
        let mut passed = around
            .find_all(Kind::Name)
            .filter(|name| name.field() == Field::Args && name.symbol() == owner.symbol());
        passed.any(|name| name.parent().and_then(|call| call.child(Field::Func)).is_some_and(is_foreign))
    }

    /// Whether a class's own `__init__` always assigns to this attribute.
    fn is_set_by_init(&self, class: Id, attribute: Node<'t>) -> bool {
        let init = self
            .tree
            .node(self.heap[class].site)
            .list(Field::Body)
            .filter(|def| def.name() == Some("__init__"));
        let mut targets =
            init.flat_map(|def| def.list(Field::Body)).flat_map(|statement| statement.list(Field::Targets));
        targets.any(|target| target.is(Kind::Attribute) && target.symbol() == attribute.symbol())
    }

    fn uses(&self, attribute: Node<'t>) -> Uses {
        self.uses_of(key_of(attribute))
    }

    fn uses_of(&self, key: u32) -> Uses {
        let all = self.attribute_uses.get_or_init(|| {
            let is_stored = self.is_reflective();
            let mut all = vec![Uses { is_stored, ..Uses::default() }; self.tree.symbol_count()];
            for stored in shape::stored_attributes(self.tree) {
                let uses = &mut all[key_of(stored) as usize];
                uses.is_stored = true;
                uses.is_stored_outside |=
                    shape::is_private_outside_class(stored) && !shape::is_update(stored);
            }
            let outer = self.environment.attributes.iter().filter_map(|name| self.tree.symbol(name));
            outer.for_each(|symbol| all[symbol.index()].is_stored = true);
            let members = self
                .scopes
                .variables()
                .iter()
                .filter(|one| self.scopes.scope(one.scope).kind == Kind::ClassDef);
            members.for_each(|member| all[member.symbol.index()].definitions += 1);
            all
        });
        all.get(key as usize).copied().unwrap_or_default()
    }

    /// Looks a name up in a class and its ancestors.
    pub(super) fn class_member(&self, class: Id, name: &str) -> Option<Value> {
        let key = self.key(name)?;
        self.heap.lineage(class).find_map(|ancestor| self.heap[ancestor].field(key))
    }

    /// Whether an instance may have any of these special methods.
    pub(super) fn has_method(&self, value: Value, names: &[&str]) -> bool {
        match (value, self.heap.shape(value)) {
            (Value::Native(class), _) => names.iter().any(|name| class.get(name).is_some()),
            // An escaped instance may stand for one of a subclass.
            (Value::Object(id), Some(Shape::Instance(_))) if self.heap.has_escaped(id) => {
                self.mentions(names)
            }
            (_, Some(Shape::Instance(class))) => names.iter().any(|name| {
                self.class_member(class, name).is_some()
                    || self.key(name).is_some_and(|key| self.uses_of(key).is_stored)
            }),
            _ => false,
        }
    }

    #[inline]
    pub(super) fn attribute(&mut self, node: Node<'t>, (source, owner): Operand<'t>) -> Attempt {
        let name = node.name().unwrap_or_default();
        self.each(owner, |walker, owner| {
            let found = match (owner, walker.heap.shape(owner)) {
                (Value::Unknown, _) => Some(owner),
                (_, Some(Shape::Instance(_))) if walker.is_hidden(node) => {
                    return Err(walker.fault(Problem::NoAttribute, (source, owner), None));
                }
                (Value::Builtin(class), _)
                    if class.name() == "super" && name == "__init__" && node.field() == Field::Func =>
                {
                    return Err(walker.fault(Problem::NoAttribute, (source, owner), None));
                }
                (Value::Object(id), Some(Shape::Instance(class))) => {
                    walker.instance_attribute(node, id, class)
                }
                (Value::Object(class), Some(Shape::Class { .. })) => walker.class_attribute(node, class),
                (Value::Module(_) | Value::Declared(_), _) => walker.module_member(node, owner, name),
                (Value::Builtin(class), _) if class.is_class() => Some(Value::Unknown),
                (_, Some(Shape::Function(Role::Property))) => Some(walker.lose([owner])),
                (_, Some(Shape::Iterator)) => {
                    // Only the methods of lists and strings are known to be missing.
                    let is_borrowed =
                        [Section::LIST, Section::STR].iter().any(|class| class.get(name).is_some());
                    (!is_borrowed).then(|| walker.lose([owner]))
                }
                _ => {
                    let entry = walker.heap.section(owner).and_then(|class| class.get(name));
                    entry.map(|entry| walker.library_value(node, entry, Some(owner)))
                }
            };
            found.map_or_else(|| walker.missing_attribute(node, (source, owner)), Ok)
        })
    }

    /// An attribute that we did not find is a fault, unless it could have come from somewhere else.
    fn missing_attribute(&mut self, node: Node<'t>, (source, owner): Operand<'t>) -> Attempt {
        let name = node.name().unwrap_or_default();
        let family = self.heap.family(owner);
        let is_exact =
            family == Family::INSTANCE && owner.object().is_some_and(|id| !self.heap.has_escaped(id));
        let can_gain = family.meets(Family::CALLABLE.or(Family::MODULE).or(Family::INSTANCE));
        let is_stored = can_gain && self.uses(node).is_stored;
        // Python's own, a private one spelt out as in `_Account__balance`, or one of a library.
        let is_private =
            name.starts_with('_') && (name.contains("__") || owner.object().is_none() && can_gain);
        let is_supplied = match self.heap.shape(owner) {
            _ if is_stored => !is_exact || self.is_reflective(),
            Some(Shape::Instance(class)) if !is_exact => {
                self.is_lent(source) || self.may_leave_to_subclass(class, name)
            }
            _ => false,
        };
        if is_private || is_supplied {
            return Ok(self.lose([owner]));
        }
        Err(self.fault(Problem::NoAttribute, (source, owner), is_stored.then_some((node, Value::Unknown))))
    }

    fn instance_attribute(&mut self, node: Node<'t>, instance: Id, class: Id) -> Option<Value> {
        let (owner, uses) = (Value::Object(instance), self.uses(node));
        let member = self.class_member(class, node.name()?);
        let own = self.heap.known(instance).map(|object| object.field(key_of(node)));
        // An escaped instance may have been changed, or may stand for one of a subclass.
        if own.is_none() && (uses.is_stored || uses.definitions > u32::from(member.is_some())) {
            return Some(Value::Unknown);
        }
        if own.is_none()
            && let Some(field) = self.dataclass_field(class, node)
        {
            // Real values need not suit the annotation.
            return Some(if self.run == Run::Open { self.declared_value(field) } else { Value::Unknown });
        }
        // What was set on a class may be a new method, or replace one.
        let is_data = member.is_some_and(|member| self.heap.family(member) != Family::FUNCTION);
        if !is_data && self.set_on_classes.contains(&key_of(node)) {
            return Some(self.lose([owner]));
        }
        if own.is_none() && member.is_some_and(|member| self.is_left_blank(member)) {
            return Some(Value::Unknown);
        }
        let own = own.flatten();
        let Some(member) = member else { return own };
        let inherited = match (member, self.heap.shape(member)) {
            (Value::Object(function), Some(Shape::Function(role))) => match role {
                Role::Plain if own.is_some() && self.is_set_by_init(class, node) => Value::Never,
                Role::Plain => Value::Bound(function, instance),
                Role::OfClass => Value::Bound(function, class),
                Role::Static => member,
                Role::Property => self
                    .call_function(function, Some(owner), &Call::implicit(node, []))
                    .unwrap_or(Value::Unknown),
            },
            // A dataclass sets every field when it is made.
            _ if own.is_some()
                && matches!(self.heap[class].shape, Shape::Class { is_dataclass: true, .. }) =>
            {
                Value::Never
            }
            // What we do not know could be a method or a descriptor.
            _ if self.heap.family(member).meets(Family::FUNCTION.or(Family::INSTANCE)) => self.lose([owner]),
            _ if uses.is_stored => self.heap.join(member, Value::Unknown),
            _ => member,
        };
        Some(self.heap.join(inherited, own.unwrap_or(Value::Never)))
    }

    /// Whether a class's member is a None or an empty method, for a subclass to replace.
    fn is_left_blank(&self, member: Value) -> bool {
        let site = member.object().map(|id| self.tree.node(self.heap[id].site));
        matches!(member, Value::None(_)) || site.is_some_and(|def| def.kind().is_def() && shape::is_stub(def))
    }

    fn dataclass_field(&self, class: Id, attribute: Node<'t>) -> Option<Node<'t>> {
        self.dataclass_fields(class).find(|field| Some(shape::parameter_name(*field)) == attribute.name())
    }

    fn class_attribute(&mut self, node: Node<'t>, class: Id) -> Option<Value> {
        let (uses, member) = (self.uses(node), self.class_member(class, node.name()?));
        let is_overridden = node.child(Field::Value)?.as_name() == Some("cls")
            && uses.definitions > u32::from(member.is_some());
        if is_overridden || member.is_none() && matches!(node.name(), Some("mro" | "register")) {
            return Some(self.lose([Value::Object(class)]));
        }
        let member = member?;
        Some(match (member, self.heap.shape(member)) {
            (Value::Object(function), Some(Shape::Function(Role::OfClass))) => Value::Bound(function, class),
            (_, Some(Shape::Function(Role::Property) | Shape::Instance(_))) => self.lose([member]),
            _ if uses.is_stored => self.heap.join(member, Value::Unknown),
            _ => member,
        })
    }

    pub(super) fn store_attribute(
        &mut self,
        node: Node<'t>,
        (source, owner): Operand<'t>,
        new: Operand<'t>,
    ) -> Attempt {
        self.each(owner, |walker, owner| {
            let takes_attributes =
                Family::CALLABLE.or(Family::MODULE).or(Family::INSTANCE).or(Family::ITERATOR);
            match (owner, walker.heap.shape(owner)) {
                (Value::Object(instance), Some(Shape::Instance(class))) => {
                    let member = node.name().and_then(|name| walker.class_member(class, name));
                    let may_be_setter = |member| {
                        walker.heap.shape(member) != Some(Shape::Function(Role::Plain))
                            && walker.heap.family(member).meets(Family::FUNCTION.or(Family::INSTANCE))
                    };
                    if member.is_some_and(may_be_setter) && walker.dataclass_field(class, node).is_none() {
                        walker.heap.escape(owner);
                    }
                    if let Some(old) =
                        walker.heap.known(instance).and_then(|object| object.field(key_of(node)))
                    {
                        walker.note_type_change(node, old, new);
                    }
                    walker.heap.widen_field(instance, key_of(node), new.1);
                }
                (_, Some(Shape::Class { .. })) => {
                    walker.heap.version += u32::from(walker.set_on_classes.insert(key_of(node)));
                    walker.heap.escape(new.1);
                }
                _ if walker.heap.family(owner).meets(takes_attributes)
                    || node.name().is_some_and(|name| name.starts_with("__")) =>
                {
                    walker.heap.escape(new.1)
                }
                _ => return Err(walker.fault(Problem::NoAttribute, (source, owner), None)),
            }
            Ok(owner)
        })
    }
}
