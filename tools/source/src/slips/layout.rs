//! Slips in indentation and line breaks.

slips! {
    UNEXPECTED_INDENT "unexpected_indent" "Unexpected indentation", "A line may be indented further only after a line that ends in a colon.",
        "x = 1\n    print(x)\n" => "x = 1\nprint(x)\n",
        "This line is indented further than the code before it, but no new block starts here.",
        "Line it up with the code above. Indent only after a line that ends in `:`.";
    EXPECTED_INDENT "expected_indent" "Missing indentation", "The lines that belong to an `if`, a loop or a function must be indented under it.",
        "for n in range(3):\nprint(n)\n" => "for n in range(3):\n    print(n)\n",
        "The `{first}` on {line} needs indented code under it, but this line is not indented further.",
        "Indent the lines that belong to the `{first}` by four more spaces. If there are none yet, write `pass` there.";
    UNEVEN_INDENT "uneven_indent" "Indentation does not line up", "When a block ends, the next line must line up with an earlier one.",
        "if input():\n    print(1)\n  print(2)\n" => "if input():\n    print(1)\n    print(2)\n",
        "The indentation of this line does not match any block above it.",
        "Start it exactly under the other lines of the block that it belongs to.";
    MIXED_TABS "mixed_tabs_and_spaces" "Tabs mixed with spaces", "Tabs and spaces can look alike, but Python cannot tell how they line up.",
        "if input():\n    print(1)\n\tprint(2)\n" => "if input():\n    print(1)\n    print(2)\n",
        "This line and the ones above mix tabs and spaces in their indentation, so they do not line up for Python.",
        "Delete the indentation of these lines and type it again with spaces only.";
    STRAY_BACKSLASH "stray_backslash" "Stray backslash", "Outside a string, a backslash only joins a line to the next, and must be the line's last character.",
        "print(4 \\ 2)\n" => "print(4 / 2)\n",
        "Outside a string, `\\` can only be the very last character of a line, without even a space after it.",
        "To divide, use `/`. An escape such as `\\n` belongs inside quotes.";

    @reworded
    EMPTY_BLOCK = EXPECTED_INDENT,
        "The `{first}` on {line} has no code under it. A comment does not count.",
        "Add at least one indented line. `pass` will do until you write the real code.";
    BACKSLASH_AT_END = STRAY_BACKSLASH,
        "This `\\` says that the line goes on, but the file ends here.",
        "Remove the `\\`, or finish the line.";
}
