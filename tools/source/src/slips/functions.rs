//! Slips in defining and calling functions.

slips! {
    FUNCTION_NAME "invalid_function_name" "Name not allowed", "The name of a function or a parameter is a keyword, starts with a digit, or has a space, a hyphen or another sign in it.",
        "def add up(a, b):\n    return a + b\n" => "def add_up(a, b):\n    return a + b\n",
        "`{it}` cannot be the name of a {thing}, because {reason}.",
        "Use only letters, digits and `_`, as in `{better}`.";
    MISSING_DEF "missing_def" "Missing `def`", "A function's definition starts with the word `def`.",
        "double(n):\n    return n * 2\n" => "def double(n):\n    return n * 2\n",
        "This line ends in a colon like the start of a function, but it does not begin with `def`.",
        "To define a function, start the line with `def`. To call one, remove the colon.";
    MISSING_PARAMETER_LIST "missing_parameter_list" "Missing parentheses in `def`", "A definition needs parentheses after the function's name, even if they are empty.",
        "def main:\n    pass\n" => "def main():\n    pass\n",
        "The name `{before}` must be followed by parentheses.",
        "Write `def {before}():`, with any parameters between the parentheses.";
    MISSING_NAME "missing_name" "Missing name", "`def`, `class`, `import`, `as` and a dot must each be followed by a name.",
        "def (n):\n    return n\n" => "def same(n):\n    return n\n",
        "A name must come after `{before}`.",
        "Add the name, or remove the `{before}` if you do not need it.";
    INVALID_PARAMETER "invalid_parameter" "Parameter is not a name", "The parentheses of a `def` hold names. The values come later, in the call.",
        "def add(1, 2):\n    return 3\n" => "def add(a, b):\n    return a + b\n",
        "Each parameter of a function must be a plain name, so `{it}` cannot stand here.",
        "Write names, as in `def add(a, b):`, and give the values when you call the function.";
    DEFAULT_ORDER "parameter_order" "Parameters out of order", "Parameters without a default come first, then those with one, then `*args`, and `**kwargs` last.",
        "def f(a=1, b):\n    return a + b\n" => "def f(b, a=1):\n    return a + b\n",
        "`{it}` has no default value, but comes after a parameter that has one.",
        "Put the parameters without defaults first, or give `{it}` a default too.";
    DUPLICATE_PARAMETER "duplicate_parameter" "Two parameters with one name", "Each parameter of a function needs a name of its own.",
        "def add(a, a):\n    return a + a\n" => "def add(a, b):\n    return a + b\n",
        "There are two parameters called `{it}`.",
        "Give each one its own name.";
    DUPLICATE_ARGUMENT "duplicate_argument" "Argument given twice", "A call gives each named argument once.",
        "print(1, end=\"\", end=\"!\")\n" => "print(1, end=\"!\")\n",
        "`{it}=` is given twice.",
        "Remove one of them.";
    ARGUMENT_ORDER "argument_order" "Arguments out of order", "In a call, arguments without a name come before those with one.",
        "print(end=\"\", \"a\")\n" => "print(\"a\", end=\"\")\n",
        "This argument has no name, but comes after one that is written as `name=value`.",
        "Move the arguments without names to the front.";
    BARE_GENERATOR "bare_generator" "Generator needs parentheses", "A `for` expression needs parentheses of its own unless it is a call's only argument.",
        "print(sum(n for n in range(3), 1))\n" => "print(sum((n for n in range(3)), 1))\n",
        "This `for` expression needs parentheses of its own here.",
        "Put `(` and `)` around it, or `[` and `]` to make a list.";
    RETURN_OUTSIDE "return_outside_function" "`return` outside a function", "`return` ends a function, so it only makes sense inside one.",
        "def double(n):\n    print(n)\nreturn n * 2\n" => "def double(n):\n    print(n)\n    return n * 2\n",
        "This `return` is not inside a function.",
        "If it belongs to a function above, indent it to line up with that function's code. To show a value, use `print`.";
    YIELD_OUTSIDE "yield_outside_function" "Misplaced `yield`", "`yield` hands a value out of a function, so it must stand directly in one.",
        "yield 1\n" => "def ones():\n    yield 1\n",
        "This `yield` is not directly inside a function.",
        "Move it into the body of a `def`, outside any comprehension.";
    AWAIT_OUTSIDE "await_outside_async" "Not in an `async` function", "`await`, `async for` and `async with` only work inside an `async def`.",
        "def run(job):\n    await job\n" => "async def run(job):\n    await job\n",
        "`{word}` only works inside a function that is defined with `async def`.",
        "Write `async` before the function's `def`, or remove the `{word}`.";
    ASYNC_GENERATOR "invalid_async_generator" "Not allowed in an `async` generator", "An `async def` that yields cannot return a value or use `yield from`.",
        "async def f(a):\n    yield from a\n" => "async def f(a):\n    for x in a:\n        yield x\n",
        "An `async` function that yields cannot use `{it}`.",
        "Hand out each value with a plain `yield`, and end with a plain `return`.";

    @reworded
    KEYWORD_AS_FUNCTION = FUNCTION_NAME,
        "`{it}` cannot be the name of a {thing}, because it is a word that Python keeps for itself.",
        "Choose another name, such as `{better}`.";
    SPACE_IN_PARAMETER = FUNCTION_NAME,
        "`{it}` cannot be the name of a parameter, because it has a space in it.",
        "If these are separate parameters, put a comma between them. If it is one, write `{better}`.";
    BARE_STAR = DEFAULT_ORDER,
        "A `*` on its own must be followed by a named parameter.",
        "Give it a name, as in `*args`, or remove it.";
    STARRED_ORDER = DEFAULT_ORDER,
        "`{it}` cannot come at this point among the parameters.",
        "The order is: plain names, names with defaults, one `*args`, and one `**kwargs` last. Starred names take no default.";
}
