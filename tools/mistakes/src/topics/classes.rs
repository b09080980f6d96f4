//! Methods, `self` and attributes.

use super::vocabulary::*;

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "method_without_self",
        title: "The method has no self",
        weight: Certain,
        patterns: &["def _method_(): ___"],
        guard: method_without_self,
        mistake: "{_method_} uses `self`, but `self` is not one of its parameters.",
        misconception: "Python passes the object to a method as its first argument, so the method must have \
            a parameter for it.",
        hint: "Make `self` the first parameter of {_method_}.",
        wrong: "class Dog:\n    def speak():\n        print(self.name)\n",
        repaired: "class Dog:\n    def speak(self):\n        print(self.name)\n",
    },
    Mistake {
        name: "misspelt_init",
        title: "__init__ is misspelt",
        weight: Certain,
        patterns: &["def _method_(self): ___"],
        guard: misspelt_init,
        mistake: "Python does not run {_method_} when an object is made.",
        misconception: "The method that sets up an object must be named exactly `__init__`, with two \
            underscores on each side.",
        hint: "Rename it `__init__`.",
        wrong: "class Dog:\n    def _init_(self, name):\n        self.name = name\n",
        repaired: "class Dog:\n    def __init__(self, name):\n        self.name = name\n",
    },
    Mistake {
        name: "attribute_not_stored",
        title: "The value is not stored in the object",
        weight: Certain,
        patterns: &["_name_ = _name_", "_name_ = self._name_"],
        guard: attribute_not_stored,
        mistake: "This sets the local variable {_name_}, which is gone when `__init__` ends.",
        misconception: "An object keeps only what is assigned to an attribute of `self`.",
        hint: "Write `self.{_name_} = {_name_}`.",
        wrong: "class Dog:\n    def __init__(self, name):\n        name = name\n",
        repaired: "class Dog:\n    def __init__(self, name):\n        self.name = name\n",
    },
    Mistake {
        name: "attribute_hides_method",
        title: "An attribute replaces a method",
        weight: Advice(&[Crash("type_error")]),
        patterns: &["self._name_ = ___"],
        guard: attribute_hides_method,
        mistake: "The class has a method named {_name_}, and this attribute takes its place.",
        misconception: "Methods and attributes share one set of names.",
        hint: "Rename the attribute or the method.",
        wrong: "class Dog:\n    def __init__(self):\n        self.age = 3\n    def age(self):\n        return self.age\n",
        repaired: "class Dog:\n    def __init__(self):\n        self.age = 3\n    def get_age(self):\n        return self.age\n",
    },
    Mistake {
        name: "list_shared_by_objects",
        title: "All objects share one list",
        weight: Advice(&[WrongResult]),
        patterns: &["_name_ = []", "_name_ = {}"],
        guard: list_shared_by_objects,
        mistake: "{_name_} belongs to the class, so every object changes the same one.",
        misconception: "A variable in the body of a class is made once, not once for each object.",
        hint: "Make it in `__init__`, as `self.{_name_}`.",
        wrong: "class Dog:\n    tricks = []\n    def learn(self, trick):\n        self.tricks.append(trick)\n",
        repaired: "class Dog:\n    def __init__(self):\n        self.tricks = []\n    def learn(self, trick):\n        self.tricks.append(trick)\n",
    },
];

fn method_without_self(site: Site<'_>) -> Option<bool> {
    let uses_self = |name: Node<'_>| name.is_named("self") && name.bindings().next().is_none();
    Some(
        is_within(site.root, Kind::ClassDef)
            && site.root.child(Field::Decorators).is_none()
            && site.root.find_all(Kind::Name).any(uses_self),
    )
}

fn misspelt_init(site: Site<'_>) -> Option<bool> {
    let is_near = site.is_one_of(
        "_method_",
        "_init_ __init _init__ __init_ __innit__ __inti__ __ini__ __Init__ __INIT__ ___init___ __intit__",
    ) || site.is_one_of("_method_", "__int__") && site.root.list(Field::Args).count() > 1;
    let is_called =
        || site.root.tree().root().find_all(Kind::Attribute).any(|used| used.symbol() == site.root.symbol());
    let class = site.root.parent().filter(|class| class.is(Kind::ClassDef))?;
    Some(is_near && !is_called() && !class.children().any(|method| method.is_named("__init__")))
}

fn attribute_not_stored(site: Site<'_>) -> Option<bool> {
    let (name, def) =
        (site.root.child(Field::Targets)?, site.root.parent().filter(|def| def.is_named("__init__"))?);
    let is_stored = def
        .find_all(Kind::Attribute)
        .any(|other| other.symbol() == name.symbol() && other.access() == Access::Store);
    Some(name.is_parameter() && !is_stored && name.reads().all(|read| site.root.contains(read)))
}

fn attribute_hides_method(site: Site<'_>) -> Option<bool> {
    let class = site.root.function().filter(|def| def.is_named("__init__"))?.parent()?;
    let is_namesake = |def: Node<'_>| {
        def.kind().is_def()
            && def.child(Field::Decorators).is_none()
            && site.get("_name_").is_some_and(|name| name.symbol() == def.symbol())
    };
    Some(class.children().any(is_namesake) && site.root.parent()?.kind().is_def())
}

fn list_shared_by_objects(site: Site<'_>) -> Option<bool> {
    let (class, name) = (
        site.root.parent().filter(|class| class.is(Kind::ClassDef))?,
        site.get("_name_").filter(|name| !name.text().starts_with('_'))?,
    );
    let mut uses = class.find_all(Kind::Attribute).filter(|other| other.symbol() == name.symbol());
    let is_own = |other: Node<'_>| other.children().all(|owner| owner.is_named("self"));
    Some(
        uses.clone().any(|other| is_own(other) && other.is_mutated())
            && uses.all(|other| other.access() == Access::Load),
    )
}
