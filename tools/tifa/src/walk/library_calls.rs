//! Calling what the library's tables describe.

use pedalier_source::{Field, Kind, Node};
use smallvec::SmallVec;

use super::calls::{Argument, Call};
use super::{Attempt, Walker};
use crate::facts::{Arity, Fault, Problem};
use crate::heap::{Object, Shape};
use crate::library::{Effect, Entry, Meaning, Parameter, Section, Signature, Spec, Special, Want};
use crate::shape::{called_name, is_within};
use crate::value::{Family, NOWHERE, Text, Value};

/// What the letters of a [`Spec`] stand for in one call.
struct Letters {
    first: Value,
    second: Value,
    /// An item of each collection passed.
    items: SmallVec<[Value; 2]>,
    item: Value,
    value: Value,
    result: Value,
    /// The strings of the result, which remember `input`.
    text: Value,
    is_filled: bool,
}

impl Default for Letters {
    fn default() -> Self {
        let unknown = Value::Unknown;
        Letters {
            first: unknown,
            second: Value::None(NOWHERE),
            items: SmallVec::new(),
            item: Value::Never,
            value: unknown,
            result: unknown,
            text: Value::STR,
            is_filled: false,
        }
    }
}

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
    fn take(
        &mut self,
        effect: Effect,
        argument: &Argument<'t>,
        owner: Option<crate::value::Id>,
        call: &Call<'t>,
    ) -> Value {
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
                    if let (Shape::List, Effect::Stores, Some(list)) = (shape, effect, self.heap.known(id)) {
                        let (known, site) = (list.item, self.tree.node(list.site));
                        let old = match site
                            .parent()
                            .filter(|owner| known == Value::Never && owner.is(Kind::AnnAssign))
                        {
                            Some(owner) => self
                                .declared_value(owner)
                                .object()
                                .map_or(known, |declared| self.heap[declared].item),
                            None => known,
                        };
                        self.note_type_change(call.node, old, (source, value));
                    }
                    self.heap.store(id, item, Value::Never);
                }
            }
        }
        item
    }

    /// Calls a function that was passed as a key or to `map`.
    fn apply(
        &mut self,
        function: Argument<'t>,
        letters: &Letters,
        call: &Call<'t>,
        takes_each: bool,
    ) -> Result<Value, Box<Fault>> {
        if letters.item == Value::Never {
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

    /// The result, where the table's type cannot say all that is known.
    fn special(
        &mut self,
        special: Special,
        receiver: Option<Value>,
        letters: &Letters,
        call: &Call<'t>,
    ) -> Option<Value> {
        let (first, count) = (letters.first, call.arguments.len());
        let subject = call.arguments.first().map(|argument| argument.node);
        let forget_subject = |walker: &mut Self| {
            walker.heap.escape(first);
            subject.filter(|name| name.is(Kind::Name)).into_iter().for_each(|name| walker.forget(name));
        };
        match special {
            Special::Shrinks | Special::Reorders | Special::Format | Special::Number => None,
            Special::Rows => {
                let keeps_strings = |option: &Argument<'_>| {
                    matches!(option.name, Some("delimiter" | "quotechar" | "skipinitialspace"))
                };
                (!call.arguments.iter().skip(1).all(keeps_strings)).then_some(Value::Unknown)
            }
            Special::Input => Some(Value::Str(Text::Input(call.node.id()))),
            Special::Inspect => {
                forget_subject(self);
                None
            }
            Special::Isinstance => {
                let answer = self.is_instance(first, letters.second);
                if answer.is_none() && !matches!(first, Value::Union(_) | Value::Unknown) {
                    forget_subject(self);
                }
                Some(Value::Bool(answer))
            }
            Special::Type => {
                let class = if matches!(first, Value::Bool(_)) {
                    Some("bool")
                } else {
                    self.heap.section(first).map(Section::name)
                };
                let class = class
                    .and_then(|name| Section::BUILTINS.get(name))
                    .filter(|class| class.is_class() && count == 1);
                let is_compared =
                    is_within(call.node, Kind::Compare) || is_within(call.node, Kind::Comparison);
                let is_printed = call.node.parent().and_then(called_name) == Some("print");
                if !(is_printed || is_compared && class.is_some()) {
                    forget_subject(self);
                }
                class.map(Value::Builtin)
            }
            Special::Len => {
                // Inside a function, the size of one call's argument would hide paths that others take.
                let listed = first
                    .object()
                    .and_then(|id| self.heap.known(id))
                    .filter(|object| object.is_listed && object.shape != Shape::Dict);
                let size = listed
                    .map(|object| object.fields.len())
                    .or_else(|| Some(first.text(self.tree)?.chars().count()));
                let size =
                    size.filter(|_| self.stack.is_empty()).or((letters.item == Value::Never).then_some(0));
                Some(Value::Int(size.and_then(|size| size.try_into().ok())))
            }
            Special::Range => {
                let bounds: Option<SmallVec<[i32; 3]>> = call.values().map(Value::constant).collect();
                Some(Value::Range(bounds.map(|bounds| match bounds[..] {
                    [start, stop, step] if step < 0 => start > stop,
                    [start, stop, ..] => start < stop,
                    _ => bounds[0] > 0,
                })))
            }
            Special::Extreme => {
                let is_lone = call.positional().count() == 1;
                let candidates = call
                    .arguments
                    .iter()
                    .filter(|argument| argument.name.map_or(!is_lone, |name| name == "default"));
                Some(
                    candidates
                        .fold(letters.item, |all, argument| self.heap.join(all, argument.value))
                        .or_unknown(),
                )
            }
            Special::Sum => match self.heap.family(letters.item) {
                Family::INT if count == 1 => Some(Value::INT),
                family if family.is(Family::NUMBER) && count == 1 => {
                    Some(self.heap.join(Value::Float, Value::INT))
                }
                _ => Some(self.lose([letters.item])),
            },
            // Without a number of digits, which None also means, the result is whole.
            Special::Round if self.heap.family(first).is(Family::NUMBER) => {
                match self.heap.family(letters.second) {
                    Family::NONE if count == call.positional().count() => Some(Value::INT),
                    Family::INT => None,
                    _ => Some(self.heap.join(first.widened(), Value::INT)),
                }
            }
            Special::Round => None,
            Special::Open => {
                let is_mode = |(position, argument): &(usize, &Argument<'_>)| {
                    argument.name.map_or(*position == 1, |name| name == "mode")
                };
                let mode = call
                    .arguments
                    .iter()
                    .enumerate()
                    .find(is_mode)
                    .map_or(Some("r"), |(_, mode)| mode.value.text(self.tree));
                mode.is_none_or(|mode| mode.contains('b')).then_some(Value::Unknown)
            }
            Special::Dict => match receiver.and_then(Value::object) {
                Some(id) => {
                    self.heap.store(id, Value::Unknown, Value::Unknown);
                    None
                }
                None if count == 0 => Some(Value::Object(self.allocate(
                    call.node,
                    0,
                    Object { is_listed: true, ..Object::new(Shape::Dict, Value::Never) },
                ))),
                None => None,
            },
            Special::Super => {
                // `super().name(...)` is followed as a call. Any other use may change the instance.
                let is_call = call.node.parent().is_some_and(|attribute| attribute.field() == Field::Func);
                let first =
                    self.stack.last().and_then(|def| crate::shape::parameters(self.tree.node(*def)).next());
                first.filter(|_| !is_call).map(|first| self.lose([self.slot_of(first).value]))
            }
        }
    }

    fn build(&mut self, site: Node<'t>, spec: &Spec, letters: &Letters, depth: u8) -> Value {
        let mut inner = |spec| self.build(site, spec, letters, depth + 1);
        let mut object = match spec {
            Spec::Any => return Value::Unknown,
            Spec::Never => {
                self.stop();
                return Value::Never;
            }
            Spec::None => return Value::None(if depth == 0 { site.id() } else { NOWHERE }),
            Spec::Bool => return Value::BOOL,
            Spec::Int => return Value::INT,
            Spec::Float => return Value::Float,
            Spec::Str => return letters.text,
            Spec::Range => return Value::Range(None),
            Spec::Native(class) => return Value::Native(*class),
            Spec::Item => return letters.item,
            Spec::Value => return letters.value,
            Spec::Default => return letters.second,
            Spec::Result => return letters.result,
            Spec::Argument => {
                return match letters.first {
                    Value::Bool(_) | Value::Int(_) => Value::INT,
                    Value::Float => Value::Float,
                    _ => Value::Unknown,
                };
            }
            Spec::Either(one, other) => {
                let (one, other) = (inner(one), inner(other));
                return self.heap.join(one, other);
            }
            Spec::List(item) => Object::new(Shape::List, inner(item)),
            Spec::Set(item) => Object::new(Shape::Set, inner(item)),
            Spec::Iterator(item) => Object::new(Shape::Iterator, inner(item)),
            Spec::View(item) => Object::new(Shape::View, inner(item)),
            Spec::TupleOf(item) => Object::new(Shape::Tuple, inner(item)),
            Spec::Dict(key, value) => Object { value: inner(value), ..Object::new(Shape::Dict, inner(key)) },
            Spec::Tuple(items) => {
                let items: SmallVec<[Value; 3]> = items.iter().map(inner).collect();
                if items.contains(&Value::Never) {
                    return Value::Never;
                }
                self.tuple_of(&items)
            }
            Spec::Zipped if letters.items.contains(&Value::Never) => return Value::Never,
            Spec::Zipped if letters.items.is_empty() => return Value::Unknown,
            Spec::Zipped => self.tuple_of(&letters.items),
        };
        // A view or iterator that is kept shows what its source holds later.
        let is_lazy = matches!(object.shape, Shape::View | Shape::Iterator);
        if is_lazy && !matches!(site.field(), Field::Iter | Field::Args | Field::Right) {
            object.item = object.item.or_unknown();
        }
        object.is_filled |= letters.is_filled && object.item != Value::Never;
        Value::Object(self.allocate(site, depth, object))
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
