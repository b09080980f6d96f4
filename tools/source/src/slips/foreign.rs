//! Habits from other languages, and text that is not code.

slips! {
    ELSE_IF "else_if" "`else if` instead of `elif`", "Python joins `else` and `if` into one word.",
        "if input():\n    pass\nelse if input():\n    pass\n" => "if input():\n    pass\nelif input():\n    pass\n",
        "Python does not understand `{it}`.",
        "Write `elif` instead.";
    LOGIC_SIGN "foreign_logic" "Python uses a word here", "Python writes `and`, `or` and `not` where other languages have `&&`, `||` and `!`.",
        "print(input() && input())\n" => "print(input() and input())\n",
        "`{it}` comes from other languages. Python uses a word for it.",
        "Write `{fix}` instead.";
    INCREMENT "increment_operator" "No `++` or `--` in Python", "Python changes a variable by one with `+= 1` and `-= 1`.",
        "i = 0\ni++\n" => "i = 0\ni += 1\n",
        "Python has no `{it}` operator.",
        "Write `{fix}` after the variable, on a line of its own.";
    PRINT_STATEMENT "print_without_parentheses" "Missing parentheses in a call", "`print` is a function, so what it shows goes in parentheses.",
        "print \"hello\"\n" => "print(\"hello\")\n",
        "`{it}` is a function, so it needs parentheses around what you give it.",
        "Write `{it}(...)`, with the value between the parentheses.";
    COMMENT "foreign_comment" "Comment from another language", "Python's comments start with `#`.",
        "// add one\nprint(1 + 1)\n" => "# add one\nprint(1 + 1)\n",
        "`{it}` does not start a comment in Python.",
        "Start each line of a comment with `#`.";
    BRACES "braces_for_block" "Braces around a block", "Python marks a block with a colon and indentation.",
        "if input() {\n    print(1)\n}\n" => "if input():\n    print(1)\n",
        "Python does not put `{` and `}` around a block.",
        "End this line with `:`, indent the lines of the block, and remove both braces.";
    COUNTING_FOR "foreign_for" "`for` loop from another language", "Python's `for` goes through items. It has no start, test and step.",
        "for (i = 0; i < 3; i++):\n    print(i)\n" => "for i in range(3):\n    print(i)\n",
        "This `for` loop is written as in another language.",
        "Write it like `for i in range(10):`, with no parentheses around it.";
    TERNARY "foreign_conditional" "No `? :` in Python", "Python chooses between two values with `if` and `else`.",
        "print(input() ? 1 : 2)\n" => "print(1 if input() else 2)\n",
        "Python does not choose between values with `?` and `:`.",
        "Write `a if condition else b`.";
    DECLARATION "variable_declaration" "No need to declare a variable", "A Python variable comes into being when it is first given a value.",
        "int x = 1\nprint(x)\n" => "x = 1\nprint(x)\n",
        "Python does not put `{it}` in front of a name.",
        "Remove `{it}` and keep just the name.";
    FOREIGN_KEYWORD "foreign_keyword" "Word from another language", "A keyword of another language, such as `function` or `catch`, is used for Python's own.",
        "function double(n):\n    return n * 2\n" => "def double(n):\n    return n * 2\n",
        "`{it}` comes from another language, and Python does not know it.",
        "Write `{fix}` instead.";
    PASTED "pasted_text" "Text that is not code", "Prompts, fences and shell commands get copied along with code.",
        ">>> print(1)\n" => "print(1)\n",
        "`{it}` is not part of a program. It was probably copied along with the code.",
        "Remove it, and any output that was copied too.";

    @reworded
    NEEDLESS_WORD = FOREIGN_KEYWORD,
        "`{it}` comes from another language, and Python does not need it.",
        "Remove it. A line that starts a block just ends with `:`.";
    OLD_RAISE = FOREIGN_KEYWORD,
        "This is how `raise` was written in Python 2.",
        "Put the message in parentheses, as in `raise ValueError(\"too big\")`.";
    INHERITANCE = FOREIGN_KEYWORD,
        "Python does not use `{it}` to name a parent class.",
        "Put the parent in parentheses, as in `class Dog(Animal):`.";
    SHELL_COMMAND = PASTED,
        "This line is a command for a terminal or a notebook, not Python code.",
        "Remove it from your program.";
    BACKTICK = PASTED,
        "Backticks have no meaning in Python. They often come with code that is copied from a chat or a web page.",
        "Remove them. Around text, use the quotes `\"` or `'`.";
}
