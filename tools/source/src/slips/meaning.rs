//! Code that fits the grammar, but that Python refuses to compile.

slips! {
    VARIABLE_NAME "invalid_variable_name" "Name not allowed", "A variable's name is a keyword, starts with a digit, or has a space, a hyphen or another sign in it.",
        "my total = 1\nprint(my total)\n" => "my_total = 1\nprint(my_total)\n",
        "`{it}` cannot be the name of a variable, because {reason}.",
        "Use only letters, digits and `_`, as in `{better}`.";
    INVALID_TARGET "invalid_assignment" "Cannot store a value there", "The left of `=` says where the value goes: a variable, an item or an attribute.",
        "1 = x\nprint(x)\n" => "x = 1\nprint(x)\n",
        "`{it}` is {kind}, so a value cannot be stored in it.",
        "Put the variable on the left of `=` and the value on the right. To compare two things, use `==`.";
    INVALID_DELETE "invalid_delete" "Cannot delete that", "`del` removes a variable, an item or an attribute, not a value.",
        "a = [1]\ndel a(0)\n" => "a = [1]\ndel a[0]\n",
        "`{it}` is {kind}, so `del` cannot remove it.",
        "Name a variable or an item, as in `del scores[0]`.";
    MISPLACED_STAR "misplaced_star" "Misplaced `*`", "A `*` before a value unpacks it, which only works in a call, a list, a tuple or a set.",
        "a = [1]\nb = *a\n" => "a = [1]\nb = [*a]\n",
        "A `*` before a value spreads out its items, and that cannot be done here.",
        "To multiply, put a value on each side of the `*`, or write `*=`. Otherwise remove it.";
    BREAK_OUTSIDE "break_outside_loop" "Not inside a loop", "`break` and `continue` only make sense inside a `for` or `while` loop.",
        "if input():\n    break\n" => "while True:\n    if input():\n        break\n",
        "This `{it}` is not inside a loop.",
        "If it belongs to a loop above, indent it under that loop. To leave a function, use `return`.";
    LATE_DECLARATION "invalid_global" "Misplaced `global` or `nonlocal`", "`global` and `nonlocal` come before any use of the name, and cannot name a parameter.",
        "def f():\n    x = 1\n    global x\n" => "def f():\n    global x\n    x = 1\n",
        "`{it}` is already used on {line}, before it is declared `{word}` here.",
        "Move the `{word}` line to the top of the function. Outside a function it is not needed.";
    UNBOUND_NONLOCAL "unbound_nonlocal" "Nothing for `nonlocal` to refer to", "`nonlocal` names a variable of a function around this one.",
        "x = 0\ndef f():\n    nonlocal x\n    x = 1\n" => "x = 0\ndef f():\n    global x\n    x = 1\n",
        "`nonlocal` needs a variable `{it}` in a function around this one, and there is none.",
        "For a variable at the top level of the program, use `global`.";
    INVALID_WALRUS "misplaced_walrus" "Misplaced `:=`", "`:=` sets a plain name in the middle of an expression, and is not allowed everywhere.",
        "x := 1\nprint(x)\n" => "x = 1\nprint(x)\n",
        "`:=` cannot be used here.",
        "Set the variable on a line of its own, with `=`.";
    BARE_EXCEPT_FIRST "except_order" "Plain `except` is not last", "An `except:` with no error type catches everything, so no other can follow it.",
        "try:\n    input()\nexcept:\n    pass\nexcept EOFError:\n    pass\n" => "try:\n    input()\nexcept EOFError:\n    pass\nexcept:\n    pass\n",
        "This `except:` catches every error, so the ones after it could never run.",
        "Move it below the others.";
    LEAVING_EXCEPT_STAR "invalid_except_star" "Not allowed with `except*`", "`except*` needs an error type, does not mix with `except`, and cannot be left early.",
        "def f():\n    try:\n        input()\n    except* EOFError:\n        return\n" => "def f():\n    try:\n        input()\n    except EOFError:\n        return\n",
        "`{it}` cannot be used together with `except*`.",
        "Unless you are handling groups of errors, write `except` without the star.";
    NESTED_IMPORT_STAR "misplaced_import" "Import not allowed here", "`import *` belongs at the top level, and `from __future__` at the very start.",
        "def f():\n    from math import *\n" => "def f():\n    from math import pi\n    return pi\n",
        "`import *` cannot be used inside a function or a class.",
        "Move this line to the top of the file.";
    INVALID_PATTERN "invalid_pattern" "Invalid `case` pattern", "A `case` takes a pattern, which is more limited than an expression.",
        "match input():\n    case 1 + 1:\n        pass\n" => "match input():\n    case 2:\n        pass\n",
        "`{it}` cannot be used like this in the pattern of a `case`.",
        "Use plain values, with `|` between choices. For a condition, write `case n if n > 0:`.";
    UNREACHABLE_CASE "unreachable_case" "`case` that matches everything", "A plain name in a `case` matches any value, so it must come last.",
        "match input():\n    case yes:\n        pass\n    case \"no\":\n        pass\n" => "match input():\n    case \"yes\":\n        pass\n    case \"no\":\n        pass\n",
        "`{it}` matches every value, so the choices after it could never be reached.",
        "To match some text, put it in quotes. Otherwise move this choice to the end.";
    NESTED_BLOCKS "too_many_blocks" "Too many nested blocks", "Python limits how many loops, `try` and `with` blocks can lie inside one another.",
        "" => "",
        "More loops, `try` and `with` blocks lie inside one another here than Python allows.",
        "Move the inner ones into a function.";

    @reworded
    KEYWORD_AS_VARIABLE = VARIABLE_NAME,
        "`{it}` cannot be the name of a variable, because it is a word that Python keeps for itself.",
        "Choose another name, such as `{better}`.";
    CALL_AS_TARGET = INVALID_TARGET,
        "`{it}` calls a function, so a value cannot be stored in it.",
        "To keep its result, put the call on the right of `=`. To change an item of a list, use square brackets.";
    LOOP_TARGET = INVALID_TARGET,
        "`{it}` is {kind}, but a variable is needed after `{word}`.",
        "Write a name there. Python will put the value in it for you.";
    SINGLE_TARGET = INVALID_TARGET,
        "This kind of assignment takes one variable, but `{it}` is {kind}.",
        "Give each variable a line of its own.";
    CHAINED_TARGETS = INVALID_TARGET,
        "A comma cannot separate two assignments.",
        "Put each assignment on a line of its own.";
    ARGUMENT_AS_TARGET = INVALID_TARGET,
        "Inside a call, only a plain name can come before `=`.",
        "To compare, use `==`. To name an argument, write its name without quotes.";
    COLON_AFTER_VALUE = INVALID_TARGET,
        "A colon after `{it}` gives it a type, but only a variable can have one.",
        "Remove the colon. If the line should start a block, begin it with a word such as `if` or `def`.";
    TWO_STARS = MISPLACED_STAR,
        "Only one name with a `*` can collect the leftover items.",
        "Remove one of the stars.";
    DECLARED_PARAMETER = LATE_DECLARATION,
        "`{it}` is a parameter of this function, so it cannot also be `{word}`.",
        "Remove it from the `{word}` line, or give the parameter another name.";
    DECLARED_WITH_VALUE = LATE_DECLARATION,
        "A `{first}` line only names variables. It cannot also give one a value.",
        "Write `{first} {before}` on one line, and `{before} = ...` on the next.";
    MIXED_EXCEPT = LEAVING_EXCEPT_STAR,
        "One `try` cannot have both `except` and `except*`.",
        "Unless you are handling groups of errors, write `except` without the star everywhere.";
    DECLARED_TWICE = LATE_DECLARATION,
        "`{it}` cannot be both `global` and `nonlocal`.",
        "Keep only one of the two.";
    DECLARED_WITH_TYPE = LATE_DECLARATION,
        "`{it}` is declared `{word}`, so it cannot be given a type here.",
        "Remove the colon and the type.";
    LATE_FUTURE = NESTED_IMPORT_STAR,
        "`from __future__ import` must come before all other code.",
        "Move this line to the top of the file.";
    UNKNOWN_FUTURE = NESTED_IMPORT_STAR,
        "`__future__` has no feature called `{it}`.",
        "Check its spelling, or remove the import.";
    REPEATED_IN_PATTERN = INVALID_PATTERN,
        "`{it}` appears twice in this pattern.",
        "Use each name and each key only once.";
    UNEVEN_CHOICES = INVALID_PATTERN,
        "The choices in this pattern do not set the same names.",
        "To match some text, put it in quotes. Otherwise give each choice a `case` of its own.";
}
