//! Defining classes, and making their instances.

use pedalier_core::words::near_miss;
use pedalier_source::{Access, Field, Kind, Node};
use smallvec::SmallVec;

use super::attributes::key_of;
use super::calls::{Argument, Call};
use super::state::Slot;
use super::{Attempt, Operand, Walker, part};
use crate::heap::{Object, Role, Shape};
use crate::shape::{self, called_name};
use crate::value::{Id, Value};

/// A class with one of these can make its instances do anything.
const HOOKS: [&str; 6] =
    ["__new__", "__index__", "__getattr__", "__getattribute__", "__setattr__", "__init_subclass__"];

/// Python calls these where we do not follow, so a class is unknown if one of them changes anything.
const QUESTIONS: [&str; 8] =
    ["__len__", "__bool__", "__repr__", "__hash__", "__eq__", "__ne__", "__lt__", "__gt__"];

/// A class with more ancestors than this is unknown.
const MAX_ANCESTORS: usize = 16;

/// So is a dataclass with more fields than this.
const MAX_DATACLASS_FIELDS: usize = 50;

impl<'t> Walker<'t> {
    pub(super) fn define_class(&mut self, node: Node<'t>) {
        let (mut base, mut is_dataclass, mut is_plain) = (None, false, true);
        node.list(Field::TypeParams).for_each(|parameter| self.bind(parameter, Value::Unknown));
        for header in node
            .children()
            .filter(|child| matches!(child.field(), Field::Bases | Field::Keywords | Field::Decorators))
        {
            let value = self.evaluate(header);
            match (header.field(), header.name(), self.heap.shape(value)) {
                (Field::Bases, _, Some(Shape::Class { .. })) if base.is_none() => base = value.object(),
                (Field::Bases, Some("object" | "ABC"), _) => {}
                (Field::Decorators, ..) if is_plain_dataclass(header, node) => is_dataclass = true,
                _ => {
                    is_plain = false;
                    self.heap.escape(value);
                }
            }
        }
        self.has_multiple_inheritance |= node.list(Field::Bases).count() > 1;
        is_plain &= base.is_none_or(|base| self.heap.lineage(base).count() < MAX_ANCESTORS);
        is_plain &= !changes_unseen(node);
        let scope = self.scopes.opened_by(node.id());
        let is_first_binding = |member: &Node<'t>| {
            member.variable().is_some_and(|variable| {
                Some(variable.scope) == scope && variable.bindings.first() == Some(&member.id())
            })
        };
        let members: Vec<Node<'t>> = node.descendants().filter(is_first_binding).collect();
        self.steps += node.size() as u64 / 4;
        self.block(node, Field::Body);

        let mut class = Object::new(Shape::Class { base, is_dataclass }, Value::Never);
        for member in members {
            let Some(variable) = member.variable() else { continue };
            is_plain &= !HOOKS.contains(&variable.name(self.tree));
            class.fields.push((variable.symbol.index() as u32, self.slot_of(member).value.or_unknown()));
            self.set_slot(member, Slot::UNSET);
        }
        let id = self.allocate(node, 0, class);
        if is_plain {
            self.classes.insert(node.id(), id);
        }
        let value = if is_plain { Value::Object(id) } else { self.lose([Value::Object(id)]) };
        self.bind(node, value);
    }

    /// The fields of a dataclass and its ancestors, in order.
    pub(super) fn dataclass_fields(&self, class: Id) -> impl Iterator<Item = Node<'t>> + use<'t> {
        let is_dataclass =
            |class: &Id| matches!(self.heap[*class].shape, Shape::Class { is_dataclass: true, .. });
        let ancestors: SmallVec<[Id; 4]> = self.heap.lineage(class).filter(is_dataclass).collect();
        let bodies = ancestors
            .into_iter()
            .rev()
            .flat_map(|class| self.tree.node(self.heap[class].site).list(Field::Body));
        let mut fields: Vec<Node<'t>> = Vec::new();
        for field in bodies.filter(|statement| statement.is(Kind::AnnAssign)) {
            match fields
                .iter_mut()
                .find(|known| shape::parameter_name(**known) == shape::parameter_name(field))
            {
                Some(known) => *known = field,
                None => fields.push(field),
            }
        }
        fields.into_iter()
    }

    pub(super) fn construct(&mut self, class: Id, call: &Call<'t>) -> Attempt {
        let instance = self.allocate(call.node, 0, Object::new(Shape::Instance(class), Value::Never));
        let made = Value::Object(instance);
        let maker = self.maker(class);
        if let Some(init) = maker.and_then(|maker| self.heap[maker].field(self.key("__init__")?)) {
            match (init, self.heap.shape(init)) {
                (Value::Object(init), Some(Shape::Function(Role::Plain))) => {
                    _ = self.call_function(init, Some(made), call)?
                }
                _ => _ = self.lose(call.values().chain([made])),
            }
            return Ok(made);
        }
        let fields: Vec<Node<'t>> =
            maker.into_iter().flat_map(|maker| self.dataclass_fields(maker)).collect();
        let given = self.match_arguments(fields.iter().copied(), Value::Object(class), None, call)?;
        for (field, value) in fields.into_iter().zip(given) {
            let name = part(field, Field::Target);
            let default = || self.class_member(class, name.name()?);
            let value = if value == Value::Never { default().unwrap_or(Value::Unknown) } else { value };
            self.heap.widen_field(instance, key_of(name), value);
        }
        if self.class_member(class, "__post_init__").is_some() {
            self.heap.escape(made);
        }
        Ok(made)
    }

    /// Whether a class's own code sets up its instances, so that its methods can be tried on one.
    pub(super) fn stands_alone(&self, class: Id) -> bool {
        self.siblings.is_empty() && self.maker(class).is_some()
    }

    /// Whether a subclass that we cannot see may supply an attribute. A class that nothing here
    /// makes may exist to be extended, but that does not excuse a slip.
    pub(super) fn may_leave_to_subclass(&mut self, class: Id, attribute: &str) -> bool {
        let definition = |class: Id| self.tree.node(self.heap[class].site);
        let is_made = |def: Node<'t>| {
            def.reads().any(|read| read.field() == Field::Func)
                || self.environment.calls.iter().any(|test| def.name() == Some(&test.function))
        };
        let mut heirs =
            self.classes.values().filter(|heir| self.heap.lineage(**heir).any(|ancestor| ancestor == class));
        let code = || self.heap.lineage(class).flat_map(|class| definition(class).descendants());
        let is_member = |node: &Node<'t>| {
            node.kind().is_def() || node.is(Kind::Attribute) && node.access() == Access::Store
        };
        // As after `size = size`, where `self.size = size` was meant.
        let is_given = code()
            .filter(|def| def.name() == Some("__init__"))
            .flat_map(shape::parameters)
            .any(|parameter| parameter.name() == Some(attribute));
        let is_slip =
            is_given || near_miss(attribute, code().filter(is_member).filter_map(Node::name)).is_some();
        let is_left = !is_slip && !heirs.any(|heir| is_made(definition(*heir)));
        self.steps += (code().count() + self.classes.len()) as u64;
        is_left
    }

    /// The nearest class, from this one up, that has an `__init__` or is a dataclass.
    fn maker(&self, class: Id) -> Option<Id> {
        let init = self.key("__init__");
        self.heap.lineage(class).find(|ancestor| {
            let ancestor = &self.heap[*ancestor];
            init.and_then(|key| ancestor.field(key)).is_some()
                || matches!(ancestor.shape, Shape::Class { is_dataclass: true, .. })
        })
    }

    /// An instance about which only its class is known.
    pub(super) fn some_instance(&mut self, site: Node<'t>, class: Id) -> Value {
        let object = Object { has_escaped: true, ..Object::new(Shape::Instance(class), Value::Never) };
        Value::Object(self.allocate(site, 0, object))
    }

    /// Follows a special method that Python calls by itself, if the instance's class has a plain one.
    pub(super) fn call_method(
        &mut self,
        node: Node<'t>,
        owner: Value,
        name: &str,
        argument: Option<Operand<'t>>,
    ) -> Option<Value> {
        let Shape::Instance(class) = self.heap.known(owner.object()?)?.shape else { return None };
        let method = self
            .class_member(class, name)?
            .object()
            .filter(|id| self.heap[*id].shape == Shape::Function(Role::Plain))?;
        let argument = argument.map(|(node, value)| Argument { node, name: None, value });
        self.call_function(method, Some(owner), &Call::implicit(node, argument)).ok()
    }

    /// Whether an object may be of a class with several bases, where `super()` can lead sideways.
    fn may_have_other_bases(&self, instance: Value) -> bool {
        self.has_multiple_inheritance && instance.object().is_none_or(|id| self.heap.has_escaped(id))
    }

    /// Calls `super().name(...)`, where `method` is the attribute.
    pub(super) fn call_super(&mut self, method: Node<'t>, call: &Call<'t>) -> Attempt {
        let def = method.ancestors().find(|outer| outer.kind().is_def());
        let receiver = def
            .and_then(|def| shape::parameters(def).next())
            .map_or(Value::Unknown, |first| self.slot_of(first).value);
        let class = def.and_then(|def| self.classes.get(&def.parent()?.id()));
        let base = class.and_then(|class| self.heap.lineage(*class).nth(1));
        let inherited = base.and_then(|base| self.class_member(base, method.name()?)?.object());
        match inherited.filter(|id| self.heap[*id].shape == Shape::Function(Role::Plain)) {
            Some(function)
                if part(method, Field::Value).size() == 2 && !self.may_have_other_bases(receiver) =>
            {
                self.call_function(function, Some(receiver), call)
            }
            _ => Ok(self.lose(call.values().chain([receiver]))),
        }
    }
}

/// Whether one of a class's [`QUESTIONS`] changes something, by itself or through a method that it calls.
fn changes_unseen(class: Node<'_>) -> bool {
    let mut questions =
        class.list(Field::Body).filter(|def| def.name().is_some_and(|name| QUESTIONS.contains(&name)));
    questions.any(|question| {
        let is_called =
            |def: &Node<'_>| question.find_all(Kind::Attribute).any(|method| method.symbol() == def.symbol());
        class.list(Field::Body).filter(is_called).chain([question]).any(changes_outside)
    })
}

/// Whether a function changes something that it did not make.
fn changes_outside(def: Node<'_>) -> bool {
    let is_foreign = |place: Node<'_>| {
        let root =
            std::iter::successors(Some(place), |part| part.child(Field::Value)).last().unwrap_or(place);
        root.bindings().any(|binding| binding.is(Kind::Arg) || !def.contains(binding))
    };
    def.descendants().any(|node| match node.kind() {
        Kind::Global | Kind::Nonlocal => true,
        Kind::Attribute | Kind::Subscript => node.access() != Access::Load && is_foreign(node),
        // A call whose result is dropped is there for its effect.
        Kind::Call => shape::is_within(node, Kind::Expr) && is_foreign(part(node, Field::Func)),
        _ => false,
    })
}

/// Whether a decorator makes a dataclass whose constructor simply takes its fields in order.
fn is_plain_dataclass(decorator: Node<'_>, class: Node<'_>) -> bool {
    let is_plain_option =
        |option: Node<'_>| matches!(option.name(), Some("frozen" | "eq" | "repr" | "slots"));
    let is_special =
        |node: Node<'_>| matches!(node.name(), Some("ClassVar" | "InitVar" | "KW_ONLY" | "init" | "kw_only"));
    let mut fields = class.list(Field::Body).filter(|statement| statement.is(Kind::AnnAssign));
    called_name(decorator).or(decorator.name()) == Some("dataclass")
        && decorator.list(Field::Keywords).all(is_plain_option)
        && fields.clone().count() <= MAX_DATACLASS_FIELDS
        && !fields.any(|field| field.descendants().any(is_special))
}
