//! Calling functions, and giving values back from them.

use super::vocabulary::*;

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "none_returned",
        title: "The method gives back None",
        weight: Certain,
        patterns: &["return _items_._method_()"],
        guard: |site| {
            Some(site.is_one_of("_method_", "sort reverse") && site.is_probably(site.get("_items_")?, "list"))
        },
        mistake: "`{_items_}.{_method_}(...)` gives back None, so this function returns None.",
        misconception: "Methods such as `sort` and `reverse` change the list itself. They do not give it \
            back.",
        hint: "Call it on a line of its own, and then `return {_items_}`.",
        wrong: "def ranked(marks):\n    return marks.sort()\n",
        repaired: "def ranked(marks):\n    marks.sort()\n    return marks\n",
    },
    Mistake {
        name: "none_used_as_value",
        title: "This call gives back None",
        weight: Suspect(&[GivesNone, CrashHere("type_error"), CrashHere("attribute_error")]),
        patterns: &["___._method_()", "_method_()"],
        guard: none_used_as_value,
        mistake: "{code} gives back None, and this line uses that None as a value.",
        misconception: "`print`, and methods such as `append` and `remove`, do their work and give back \
            nothing.",
        hint: "Make the call on a line of its own, and then use the value that you need.",
        wrong: "def with_cat(pets):\n    return pets.append('cat')\n",
        repaired: "def with_cat(pets):\n    pets.append('cat')\n    return pets\n",
    },
    Mistake {
        name: "prints_instead_of_returning",
        title: "The answer is printed, not returned",
        weight: Suspect(&[GivesNone]),
        patterns: &["print(__value__)"],
        guard: |site| Some(site.root.statement()?.ends_function() && !site.root.function()?.returns_value()),
        mistake: "The function prints {__value__}, but it has no `return`, so it gives back None.",
        misconception: "`print` shows a value to a person. `return` hands it to the code that called the \
            function.",
        hint: "Use `return` in place of `print`.",
        wrong: "def double(n):\n    print(n * 2)\n",
        repaired: "def double(n):\n    return n * 2\n",
    },
    Mistake {
        name: "recursive_result_dropped",
        title: "The result of the recursive call is lost",
        weight: Advice(&[GivesNone, WrongResult]),
        patterns: &["_function_()"],
        guard: recursive_result_dropped,
        mistake: "{_function_} calls itself here, but does not return what that call gives back.",
        misconception: "A `return` in the inner call hands its value only to this line. Each level must \
            pass it on.",
        hint: "Put `return` in front of the call.",
        wrong: "def gcd(a, b):\n    if b == 0:\n        return a\n    gcd(b, a % b)\n",
        repaired: "def gcd(a, b):\n    if b == 0:\n        return a\n    return gcd(b, a % b)\n",
    },
    Mistake {
        name: "returns_none_explicitly",
        title: "This return gives back None",
        weight: Suspect(&[GivesNone]),
        patterns: &["return"],
        guard: |site| {
            Some(
                site.root.children().all(|value| value.literal() == Some(Literal::None))
                    && site.root.function()?.returns_value(),
            )
        },
        mistake: "This `return` gives back None, while the function returns a value elsewhere.",
        misconception: "A special case, such as an empty list, usually needs a real answer too.",
        hint: "Work out what the answer should be in this case, and return that.",
        wrong: "def total(marks):\n    if not marks:\n        return\n    return sum(marks)\n",
        repaired: "def total(marks):\n    if not marks:\n        return 0\n    return sum(marks)\n",
    },
    Mistake {
        name: "no_return_after_loop",
        title: "Nothing is returned after the loop",
        weight: Suspect(&[GivesNone]),
        patterns: &["for ___ in ___: ___", "while ___: ___"],
        guard: |site| Some(site.root.ends_function() && !leaves(site.root) && site.root.returns_value()),
        mistake: "If this loop finishes without reaching a `return`, as it does when it has nothing to go \
            through, the function gives back None.",
        misconception: "A `return` inside a loop runs only if some pass gets to it.",
        hint: "Decide what the answer is in that case, and return it after the loop.",
        wrong: "def has_zero(marks):\n    for mark in marks:\n        if mark == 0:\n            return True\n",
        repaired: "def has_zero(marks):\n    for mark in marks:\n        if mark == 0:\n            return True\n    return False\n",
    },
    Mistake {
        name: "never_returns",
        title: "The function returns nothing",
        weight: Suspect(&[GivesNone]),
        patterns: &["def _function_(): ___"],
        guard: |site| {
            Some(
                !site.root.returns_value()
                    && !is_generator(site.root)
                    && !site.root.name()?.starts_with("__"),
            )
        },
        mistake: "{_function_} has no `return` with a value, so it always gives back None.",
        misconception: "A function gives back a value only through `return`.",
        hint: "End it with `return` and the answer.",
        wrong: "def double(n):\n    result = n * 2\n",
        repaired: "def double(n):\n    return n * 2\n",
    },
    Mistake {
        name: "no_base_case",
        title: "The recursion never stops",
        weight: Certain,
        patterns: &["_function_()"],
        guard: no_base_case,
        mistake: "{_function_} calls itself every time it runs, so the calls never end.",
        misconception: "A recursive function needs a base case: an input that it answers without calling \
            itself.",
        hint: "Start with an `if` that returns the answer for the smallest input.",
        wrong: "def factorial(n):\n    return n * factorial(n - 1)\n",
        repaired: "def factorial(n):\n    if n == 0:\n        return 1\n    return n * factorial(n - 1)\n",
    },
    Mistake {
        name: "recursion_on_same_input",
        title: "The recursive call gets the same input",
        weight: Advice(&[Crash("recursion_error")]),
        patterns: &["_function_(___)"],
        guard: recursion_on_same_input,
        mistake: "{code} passes on exactly what the function was given, so it gets no closer to stopping.",
        misconception: "Each recursive call must work on a smaller problem.",
        hint: "Pass a value that is one step nearer to the base case.",
        wrong: "def factorial(n):\n    if n == 0:\n        return 1\n    return n * factorial(n)\n",
        repaired: "def factorial(n):\n    if n == 0:\n        return 1\n    return n * factorial(n - 1)\n",
    },
    Mistake {
        name: "function_not_called",
        title: "The function is named but not called",
        weight: Certain,
        patterns: &["_function_"],
        guard: |site| {
            Some(
                is_within(site.root, Kind::Expr)
                    && site.root.definition().is_some()
                    && !site.root.is_probed()
                    && !site.is_in_notebook(),
            )
        },
        mistake: "This line names {_function_}, but does not run it.",
        misconception: "A function runs only when round brackets follow its name.",
        hint: "Write `{_function_}()`, with any arguments inside the brackets.",
        wrong: "def greet():\n    print('hi')\ngreet\n",
        repaired: "def greet():\n    print('hi')\ngreet()\n",
    },
    Mistake {
        name: "method_not_called",
        title: "The method is named but not called",
        weight: Certain,
        patterns: &["__owner__._method_"],
        guard: method_not_called,
        mistake: "{code} names the method, but does not run it.",
        misconception: "A method runs only when round brackets follow its name, even if nothing goes in \
            them.",
        hint: "Write `{code}()`.",
        wrong: "pets = ['dog', 'cat']\npets.sort\nprint(pets)\n",
        repaired: "pets = ['dog', 'cat']\npets.sort()\nprint(pets)\n",
    },
    Mistake {
        name: "parameter_overwritten",
        title: "The parameter is replaced before it is used",
        weight: Advice(&[WrongResult, Crash("input_ran_out")]),
        patterns: &["_parameter_ = __value__"],
        guard: parameter_overwritten,
        mistake: "This replaces {_parameter_} before the function has used the value that it was given.",
        misconception: "A parameter already has its value when the function starts. The caller supplies it.",
        hint: "Delete this line, and use {_parameter_} as it is.",
        wrong: "def double(n):\n    n = int(input())\n    return n * 2\n",
        repaired: "def double(n):\n    return n * 2\n",
    },
    Mistake {
        name: "parameter_ignored",
        title: "A parameter is never used",
        weight: Suspect(&[WrongResult]),
        patterns: &["def _function_(_parameter_): ___"],
        guard: parameter_ignored,
        mistake: "{_function_} never uses {_parameter_}, so its answer cannot depend on it.",
        misconception: "A function should work from its parameters, so that it is right for any values.",
        hint: "Find the place where {_parameter_} should be used.",
        wrong: "def area(width, height):\n    return width * width\n",
        repaired: "def area(width, height):\n    return width * height\n",
    },
    Mistake {
        name: "mutable_default",
        title: "The default value is shared between calls",
        weight: Advice(&[WrongResult]),
        patterns: &["def ___(_parameter_=[]): ___", "def ___(_parameter_={}): ___"],
        guard: |site| {
            Some(
                site.get("_parameter_")?.reads().any(Look::is_mutated)
                    && site.get("_parameter_")?.bindings().count() == 1,
            )
        },
        mistake: "The function changes the default value of {_parameter_}, so the next call starts with \
            what this one left.",
        misconception: "A default value is made once, when the function is defined, and not on each call.",
        hint: "Use `None` as the default, and make a new one inside the function.",
        wrong: "def packed(item, bag=[]):\n    bag.append(item)\n    return bag\n",
        repaired: "def packed(item, bag=None):\n    if bag is None:\n        bag = []\n    bag.append(item)\n    return bag\n",
    },
    Mistake {
        name: "truth_as_text",
        title: "True and False need no quotes",
        weight: Suspect(&[WrongResult]),
        patterns: &["return 'True'", "return 'False'"],
        guard: |_| Some(true),
        mistake: "{code} gives back a string, not a truth value.",
        misconception: "`True` and `False` are values of their own. The string `'False'` even counts as \
            true.",
        hint: "Take away the quotes.",
        wrong: "def is_adult(age):\n    if age < 18:\n        return 'False'\n    return True\n",
        repaired: "def is_adult(age):\n    if age < 18:\n        return False\n    return True\n",
    },
];

fn none_used_as_value(site: Site<'_>) -> Option<bool> {
    let gives_none = if site.get("_method_")?.is(Kind::Name) {
        site.is_one_of("_method_", "print")
    } else {
        site.is_one_of("_method_", IN_PLACE)
    };
    Some(gives_none && !is_within(site.root, Kind::Expr) && !is_within(site.root, Kind::Lambda))
}

fn recursive_result_dropped(site: Site<'_>) -> Option<bool> {
    let def = site.get("_function_")?.definition().filter(|def| site.root.function() == Some(*def))?;
    Some(is_within(site.root, Kind::Expr) && site.root.statement()?.ends_function() && def.returns_value())
}

fn no_base_case(site: Site<'_>) -> Option<bool> {
    let def = site.get("_function_")?.definition().filter(|def| site.root.function() == Some(*def))?;
    let may_stop = |node: Node<'_>| {
        node.kind().is_loop()
            || node.kind().is_comprehension()
            || matches!(
                node.kind(),
                Kind::If
                    | Kind::IfExp
                    | Kind::BoolOp
                    | Kind::Try
                    | Kind::Match
                    | Kind::With
                    | Kind::Lambda
                    | Kind::Raise
                    | Kind::Assert
            )
            || node.is(Kind::Return) && node.is_before(site.root) && !node.contains(site.root)
    };
    let may_exit = |call: Node<'_>| {
        call.child(Field::Func).is_none_or(|other| {
            !other.is_same(def) && (other.bindings().next().is_some() || other.is_named("exit quit next"))
        })
    };
    let is_caught = def.tree().has_kind(Kind::Try) || def.tree().has_kind(Kind::With);
    Some(
        !def.descendants().any(may_stop)
            && !is_generator(def)
            && !is_caught
            && !def.find_all(Kind::Call).any(may_exit)
            && def.child(Field::Args).is_some(),
    )
}

fn recursion_on_same_input(site: Site<'_>) -> Option<bool> {
    let def = site.get("_function_")?.definition().filter(|def| site.root.function() == Some(*def))?;
    let is_unchanged = |(given, parameter): (Node<'_>, Node<'_>)| {
        given.is_same(parameter)
            && given.bindings().count() == 1
            && given.reads().all(|read| {
                site.root.contains(read) || !read.is_mutated() && !is_within(read, Kind::Attribute)
            })
    };
    let (given, parameters) = (site.root.list(Field::Args), def.list(Field::Args));
    Some(
        given.clone().count() == parameters.clone().count()
            && given.zip(parameters).all(is_unchanged)
            && def.find_all(Kind::Call).all(|call| call == site.root || call.calls("len print")),
    )
}

fn method_not_called(site: Site<'_>) -> Option<bool> {
    let owner = site.get("__owner__")?;
    let is_compared =
        site.root.parent()?.as_comparison().is_some_and(|(_, _, other)| other.as_text().is_some());
    let is_statement = is_within(site.root, Kind::Expr);
    let is_stored_back =
        site.root.parent()?.child(Field::Targets).is_some_and(|target| target.same_code(owner));
    let is_answer = is_within(site.root, Kind::Return) && owner.is(Kind::Name);
    let is_used = is_statement || is_compared || is_stored_back || is_answer || site.root.is_condition();
    let of_text = || {
        site.is_one_of("_method_", "upper lower strip split isdigit isalpha isupper islower isspace isalnum")
            && site.is_probably(owner, "str")
    };
    let of_list =
        || site.is_one_of("_method_", "sort reverse pop clear copy") && site.is_probably(owner, "list");
    let of_file = || is_statement && site.is_one_of("_method_", "close");
    Some(is_used && site.root.access() == Access::Load && (of_text() || of_list() || of_file()))
}

fn parameter_overwritten(site: Site<'_>) -> Option<bool> {
    let (parameter, value) = (site.get("_parameter_")?, site.get("__value__")?);
    let is_fresh = value.find_all(Kind::Name).all(|name| name.is_named("input int float str"));
    Some(
        site.root.parent()?.kind().is_def()
            && parameter.is_parameter()
            && is_fresh
            && parameter.reads().all(|read| site.root.is_before(read))
            && value.literal() != Some(Literal::None),
    )
}

fn parameter_ignored(site: Site<'_>) -> Option<bool> {
    let parameter = site.get("_parameter_")?;
    Some(
        parameter.reads().next().is_none()
            && parameter.bindings().count() == 1
            && !parameter.is_named("self cls _")
            && !is_stub(site.root),
    )
}
