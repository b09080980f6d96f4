//! Slips in characters, numbers, strings and brackets.

slips! {
    CURLY_QUOTE "curly_quote" "Curly quotation mark", "Word processors and web pages turn straight quotes into curly ones, which Python does not accept.",
        "print(“hello”)\n" => "print(\"hello\")\n",
        "`{it}` is a curly quotation mark. It often comes from copying out of a document or a web page.",
        "Type the quotes again in your code editor, as `\"` or `'`.";
    INVISIBLE_CHARACTER "invisible_character" "Invisible character", "Copied code can hold characters that look like a space, or like nothing at all.",
        "x\u{a0}= 1\n" => "x = 1\n",
        "This line has a hidden character ({code}) that Python cannot read. It often comes with copied text.",
        "Delete the line and type it again by hand.";
    LOOKALIKE_CHARACTER "lookalike_character" "Sign that Python does not use", "A sign from mathematics or from another keyboard layout stands where Python needs a plain one.",
        "print(2 × 3)\n" => "print(2 * 3)\n",
        "Python does not understand the sign `{it}` ({code}).",
        "Type `{plain}` in its place.";
    INVALID_CHARACTER "invalid_character" "Character that is not Python", "A character such as `$` or `?` has no meaning outside a string or a comment.",
        "price = $5\n" => "price = 5\n",
        "`{it}` has no meaning in Python code.",
        "Remove it. If it is part of some text, put that text in quotes.";
    INVALID_NUMBER "invalid_number" "Not a number", "A number has a stray letter, point or underscore in it.",
        "x = 1_\n" => "x = 1\n",
        "`{it}` starts like a number, but is not one that Python can read.",
        "Write a number with digits and at most one point, like `1500` or `2.5`.";
    LEADING_ZERO "leading_zero" "Number starts with 0", "A whole number may not start with a zero.",
        "month = 09\n" => "month = 9\n",
        "A whole number cannot start with 0, as `{it}` does.",
        "Write `{number}`. If the zero matters, as in a phone number, make it text: `\"{it}\"`.";
    MISSING_MULTIPLICATION "missing_multiplication" "Missing `*`", "In algebra, writing two things side by side multiplies them. In Python it does not.",
        "x = 3\nprint(2x)\n" => "x = 3\nprint(2 * x)\n",
        "There is no operator between `{before}` and `{it}`.",
        "To multiply, write `*` between them.";
    UNCLOSED_STRING "unclosed_string" "Missing quotation mark", "A string must end on the line where it starts, with the same kind of quote.",
        "print(\"hello)\n" => "print(\"hello\")\n",
        "This line has a `{quote}` with no partner, so a string starts and never ends.",
        "Put the same quotation mark at both ends of the text, on the same line.";
    QUOTE_IN_STRING "quote_in_string" "String ends too early", "A quote or apostrophe inside a string ends it, if the string started with the same mark.",
        "print('it's fine')\n" => "print(\"it's fine\")\n",
        "Python takes the quotation mark just before `{it}` as the end of the string.",
        "If that mark belongs to the text, put the other kind of quotes around the text, as in `\"it's\"`. If not, look for a missing quote, comma or `+`.";
    INVALID_ESCAPE "invalid_escape" "Backslash in a string", "In a string, `\\U`, `\\u`, `\\x` and `\\N` start a character code. Windows paths often have them by accident.",
        "print(\"C:\\Users\")\n" => "print(\"C:\\\\Users\")\n",
        "A backslash in this string starts a character code (`\\U`, `\\u`, `\\x` or `\\N`), but no valid code follows.",
        "For a real backslash, write two (`\\\\`), or put `r` before the opening quote.";
    BYTES_NOT_ASCII "invalid_bytes" "Invalid bytes", "A `b\"...\"` literal holds only ASCII characters, and cannot be joined to ordinary text.",
        "print(b\"é\")\n" => "print(\"é\".encode())\n",
        "A string with `b` in front can only hold plain ASCII characters.",
        "Remove the `b`. If you need bytes, call `.encode()` on the text.";
    UNCLOSED_FIELD "fstring_brace" "Unpaired brace in an f-string", "In an f-string, each `{` needs its `}`.",
        "x = 1\nprint(f\"{x\")\n" => "x = 1\nprint(f\"{x}\")\n",
        "A `{` in this f-string is not closed with `}`.",
        "Add `}` after the value. To show a brace itself, write it twice: `{{`.";
    EMPTY_FIELD "fstring_field" "Invalid braces in an f-string", "The braces of an f-string hold one value, and may add how to show it.",
        "print(f\"{}\")\n" => "print(f\"{1}\")\n",
        "A pair of braces in this f-string has no value in it.",
        "Put a variable inside, like `{total}`. To show the braces themselves, write `{{}}`.";
    UNCLOSED_BRACKET "unclosed_bracket" "Bracket never closed", "Every opening bracket needs its closing one. Until it comes, Python reads the following lines as part of this one.",
        "print(len(\"abc\")\n" => "print(len(\"abc\"))\n",
        "This `{it}` is never closed.",
        "Add a `{closer}` where its contents end.";
    UNMATCHED_BRACKET "unmatched_bracket" "Extra closing bracket", "A closing bracket has no opening one before it.",
        "print(1))\n" => "print(1)\n",
        "This `{it}` has no opening bracket to close.",
        "Remove it, or add the opening bracket that is missing.";
    MISMATCHED_BRACKET "mismatched_bracket" "Brackets do not match", "A bracket is closed with one of another shape.",
        "print([1, 2)\n" => "print([1, 2])\n",
        "This `{it}` does not match the `{opener}` that is still open on {line}.",
        "Close that `{opener}` with `{closer}`.";

    @reworded
    NUMBER_TOUCHES_NAME = MISSING_MULTIPLICATION,
        "`{it}` is neither a number nor a name, because a name cannot start with a digit.",
        "To multiply, write `{number} * {tail}`. If it is text, put it in quotes.";
    THOUSANDS = LEADING_ZERO,
        "Python reads `{it}` as a number of its own, and a whole number cannot start with 0.",
        "Write large numbers without commas, like `1050`, and use a point for decimals.";
    TOO_MANY_DIGITS = INVALID_NUMBER,
        "This number has more digits than Python will read.",
        "Calculate it instead, as in `10 ** 5000`.";
    TWO_POINTS = INVALID_NUMBER,
        "`{before}{it}` has more than one point, so it is not a number.",
        "Keep one point. If it is a date or a version, put it in quotes.";
    UNCLOSED_LONG_STRING = UNCLOSED_STRING,
        "The string that starts here with `{quote}` never ends.",
        "Add `{quote}` at the end of the text.";
    ESCAPED_QUOTE = UNCLOSED_STRING,
        "This string never ends, because a backslash before a `{quote}` makes that quote part of the text.",
        "For a real backslash, write two: `\\\\`. Then check that the string has a closing `{quote}`.";
    BYTES_WITH_TEXT = BYTES_NOT_ASCII,
        "A string with `b` in front cannot be joined to one without.",
        "Put `b` in front of both strings, or of neither.";
    LONE_BRACE = UNCLOSED_FIELD,
        "This `}` in an f-string has no `{` before it.",
        "Add `{` before the value. To show a brace itself, write it twice: `}}`.";
    INVALID_FIELD = EMPTY_FIELD,
        "Python cannot read what is between the braces of this f-string.",
        "Put one variable or calculation in each pair of braces, and keep other words outside them.";
    INVALID_CONVERSION = EMPTY_FIELD,
        "Between the braces of an f-string, `!` must be followed by `r`, `s` or `a`.",
        "To show an exclamation mark, put it after the `}`. A format starts with a colon, as in `{price:.2f}`.";
    FORMAT_WITHOUT_COLON = EMPTY_FIELD,
        "`{it}` looks like a format, and a format needs a colon before it.",
        "Write the value, a colon, then the format, as in `{price:.2f}`.";
    NESTED_FORMAT = EMPTY_FIELD,
        "The format in this f-string has too many braces inside one another.",
        "Work out the format in a variable first.";
}
