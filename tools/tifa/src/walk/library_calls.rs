//! Calling what the library's tables describe.

use pedalier_source::{Field, Kind, Node};
use smallvec::SmallVec;

use super::calls::{Argument, Call};
use super::library_results::Letters;
use super::{Attempt, Walker};
use crate::facts::{Arity, Fault, Problem};
use crate::heap::Shape;
use crate::library::{Effect, Entry, Meaning, Parameter, Section, Signature, Spec, Special, Want};
use crate::shape::called_name;
use crate::value::{Family, Id, NOWHERE, Text, Value};

impl<'t> Walker<'t> {
    /// The value of a name in a module, or of an attribute of `owner`.
    #[inline]
    pub(super) fn library_value(&mut self, site: Node<'t>, entry: Entry, owner: Option<Value>) -> Value {
        match (entry.meaning(), owner) {
            (Meaning::Function(_), Some(owner)) => Value::Method(entry, owner.object()),
            (Meaning::Function(_), None) => Value::Builtin(entry),
            (Meaning::Constant(Spec::Any), Some(owner)) => self.lose([owner]),
            (Meaning::Constant(spec), _) => self.build(site, spec, &Letters::default(), 0),
        }
    }

    pub(super) fn call_library(&mut self, entry: Entry, receiver: Option<Value>, call: &Call<'t>) -> Attempt {
        let Meaning::Function(signature) = entry.meaning() else { return Ok(Value::Unknown) };
        let mut letters = Letters::default();
        if call.is_spread {
            letters.item = self.lose(call.values().chain(receiver));
            letters.second = Value::Unknown;
            let is_typed = matches!(signature.special, None | Some(Special::Format | Special::Number));
            return Ok(if is_typed {
                self.build(call.node, &signature.result, &letters, 0)
            } else {
                Value::Unknown
            });
        }
        let callee = (
            call.function(),
            receiver.map_or(Value::Builtin(entry), |owner| Value::Method(entry, owner.object())),
        );
        let wants = match_parameters(signature, call).map_err(|(arity, keyword)| {
            self.fault(Problem::Arity(arity), callee, keyword.map(|node| (node, Value::Unknown)))
        })?;
        let mut positional = call.positional().map(|argument| argument.value);
        letters.first = positional.next().unwrap_or(letters.first);
        letters.second = positional.next().unwrap_or(letters.second);
        let owner = receiver.and_then(Value::object);
        let mut function = None;
        for (position, (argument, want)) in call.arguments.iter().zip(wants).enumerate() {
            let Some(want) = want else {
                self.heap.escape(argument.value);
                continue;
            };
            // `max(xs)` looks inside its argument, and `max(a, b)` does not.
            let is_lone = signature.special == Some(Special::Extreme)
                && position == 0
                && call.positional().count() == 1;
            let want = if is_lone { Want::ITERABLE } else { want };
            let wrong = |walker: &Self| {
                walker.fault(Problem::BadArgument(want), (argument.node, argument.value), Some(callee))
            };
            if !self.accepts(want, argument.value) {
                return Err(wrong(self));
            }
            let item = self.take(want.effect, argument, owner, call);
            // A start value can make `sum` add up lists.
            let is_typed = signature.special != Some(Special::Sum) || call.arguments.len() == 1;
            if want.items != Family::ANY
                && is_typed
                && !self.heap.family(item).meets(want.items.or(Family::INSTANCE))
            {
                return Err(wrong(self));
            }
            match want.effect {
                Effect::Calls => function = Some(*argument),
                Effect::Iterates | Effect::Indexes => {
                    letters.is_filled =
                        self.is_filled(argument.value) && (letters.items.is_empty() || letters.is_filled);
                    letters.items.push(item);
                }
                _ => {}
            }
        }
        letters.item = letters.items.first().copied().unwrap_or(letters.item);
        if let Some(id) = owner {
            match signature.special {
                Some(Special::Shrinks) => self.heap.shrink(id),
                Some(Special::Reorders) => self.heap.unlist(id),
                _ => {}
            }
            let known = self.heap.known(id);
            (letters.item, letters.value) =
                known.map_or((Value::Unknown, Value::Unknown), |object| (object.item, object.value));
            letters.is_filled = known.is_some_and(|object| object.is_filled) && call.arguments.is_empty();
        }
        letters.is_filled &= entry.section() <= Section::DICT && !matches!(entry.name(), "filter");
        if let Some(text @ Value::Str(Text::Input(_))) = receiver {
            letters.text = text;
        }
        if let Some(function) = function.filter(|function| !matches!(function.value, Value::None(_))) {
            letters.result = self.apply(function, &letters, call, entry.name() == "map")?;
        }
        match (signature.special, receiver) {
            (Some(Special::Format), Some(string)) => return self.format_call(string, call),
            (Some(Special::Number), _) => self.check_number(entry.name(), call)?,
            _ => {}
        }
        if signature.loses_items {
            self.lose(letters.items.iter().copied().chain([letters.item]));
        }
        let special = signature.special.and_then(|special| self.special(special, receiver, &letters, call));
        Ok(special.unwrap_or_else(|| self.build(call.node, &signature.result, &letters, 0)))
    }

    fn accepts(&self, want: &Want, value: Value) -> bool {
        self.heap.family(value).meets(want.families)
            || self.heap.members(value).into_iter().any(|member| {
                self.heap.family(member) == Family::INSTANCE
                    && (want.methods.is_empty() || self.has_method(member, want.methods))
            })
    }

    /// Does to an argument what its parameter says, and gives its item if it is iterated.
    fn take(&mut self, effect: Effect, argument: &Argument<'t>, owner: Option<Id>, call: &Call<'t>) -> Value {
        let (source, value) = (argument.node, argument.value);
        let mut item = Value::Unknown;
        match effect {
            Effect::Reads if matches!(called_name(call.node), Some("print" | "str" | "format")) => {
                self.show((source, value), called_name(call.node) != Some("format"))
            }
            Effect::Reads | Effect::Calls => {}
            Effect::Keeps => self.heap.escape(value),
            Effect::Indexes if self.heap.family(value).meets(Family::DICT) => self.heap.escape(value),
            Effect::Iterates | Effect::Indexes | Effect::StoresItems => {
                item = self.iterate((source, value)).unwrap_or(item)
            }
            Effect::Stores | Effect::StoresKey => item = value,
            Effect::Reorders => self
                .heap
                .members(value)
                .into_iter()
                .filter_map(Value::object)
                .for_each(|id| self.heap.unlist(id)),
        }
        if let (Effect::Stores | Effect::StoresKey | Effect::StoresItems, Some(id)) = (effect, owner) {
            match (self.heap[id].shape, effect) {
                (Shape::Dict, Effect::Stores) => self.heap.store(id, Value::Never, item),
                (Shape::Dict, _) if call.arguments.len() == 1 => {
                    self.heap.store(id, item, Value::None(NOWHERE))
                }
                (shape, _) => {
                    if (shape, effect) == (Shape::List, Effect::Stores) {
                        let old = self.usual_item(id);
                        self.note_type_change(call.node, old, (source, value));
                    }
                    self.heap.store(id, item, Value::Never);
                }
            }
        }
        item
    }

    /// What a list holds, or if it is still empty what it is declared to hold.
    fn usual_item(&mut self, list: Id) -> Value {
        let Some(list) = self.heap.known(list) else { return Value::Unknown };
        match self.tree.node(list.site).parent() {
            Some(owner) if list.item == Value::Never && owner.is(Kind::AnnAssign) => {
                self.declared_value(owner).object().map_or(Value::Never, |declared| self.heap[declared].item)
            }
            _ => list.item,
        }
    }

    /// Calls a function that was passed as a key or to `map`.
    fn apply(
        &mut self,
        function: Argument<'t>,
        letters: &Letters,
        call: &Call<'t>,
        takes_each: bool,
    ) -> Result<Value, Box<Fault>> {
        // A `map` or `filter` that is kept in a variable runs later, when other things may be set.
        let is_kept = matches!(called_name(call.node), Some("map" | "filter"))
            && call
                .node
                .parent()
                .and_then(|outer| outer.child(Field::Targets))
                .is_some_and(|target| target.is(Kind::Name));
        if letters.item == Value::Never || is_kept && function.value.holds_object() {
            self.heap.escape(function.value);
            return Ok(Value::Unknown);
        }
        let items = if takes_each { &letters.items[..] } else { std::slice::from_ref(&letters.item) };
        let arguments =
            items.iter().map(|item| Argument { node: call.node, name: None, value: item.or_unknown() });
        let (reach, version) = (self.state.reach, self.heap.version);
        self.doubt();
        let result = self.invoke(function.value, None, &Call::implicit(function.node, arguments));
        self.state.reach = reach;
        // It runs many times, so one that changes something needs more than this one look.
        if self.heap.version != version {
            return Ok(self.lose([function.value, result.unwrap_or(Value::Never)]));
        }
        Ok(result.unwrap_or(Value::Unknown).or_unknown())
    }
}

/// What each argument's parameter wants: `None` for a keyword that only `**` takes.
type Wants = SmallVec<[Option<&'static Want>; 4]>;

/// Pairs arguments with parameters, or says why not and which keyword is to blame.
fn match_parameters<'t>(signature: &Signature, call: &Call<'t>) -> Result<Wants, (Arity, Option<Node<'t>>)> {
    let all = &signature.parameters;
    let count = || Arity::Count {
        least: all.iter().filter(|parameter| parameter.is_required).count(),
        most: (!all.iter().any(|parameter| parameter.is_repeated))
            .then(|| all.iter().filter(|parameter| parameter.is_positional).count()),
        given: call.positional().count(),
        missing: None,
    };
    let (mut wants, mut filled) = (SmallVec::new(), 0_u32);
    for (position, argument) in call.arguments.iter().enumerate() {
        let takes = |(place, parameter): &(usize, &Parameter)| match argument.name {
            Some(name) => parameter.name == Some(name),
            None => parameter.is_positional && (*place == position || parameter.is_repeated),
        };
        match (all.iter().enumerate().find(takes), argument.name) {
            (Some((place, _)), Some(_)) if filled & 1 << place != 0 => {
                return Err((Arity::Repeated, argument.node.parent()));
            }
            (Some((place, parameter)), _) => {
                filled |= 1 << place;
                wants.push(Some(parameter.want));
            }
            (None, Some(_)) if signature.takes_any_keyword => wants.push(None),
            (None, Some(_)) => return Err((Arity::UnknownKeyword, argument.node.parent())),
            (None, None) => return Err((count(), None)),
        }
    }
    let lacks =
        all.iter().enumerate().any(|(place, parameter)| parameter.is_required && filled & 1 << place == 0);
    if lacks && !wants.iter().any(Option::is_none) { Err((count(), None)) } else { Ok(wants) }
}
