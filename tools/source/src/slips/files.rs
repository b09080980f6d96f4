//! Trouble with a file as a whole.

slips! {
    BLANK "blank_source" "No code yet", "The file is empty or holds only comments, so there is nothing to run.",
        "# My answer\n" => "print(\"My answer\")\n",
        "Your file has no code in it.",
        "Write your program, save the file, and hand it in again.";
    MISSING_FILE "missing_file" "Program not found", "The submission does not have the file that is to be graded.",
        "" => "",
        "Your Python program was not found among the files that you sent: {files}.",
        "Check the file name that the exercise asks for, and that it ends in `.py`.";
    NOT_TEXT "not_text" "Not a Python file", "The file is a document, a picture or an archive, or text in an encoding that Python does not read.",
        "" => "",
        "`{file}` is {kind}, not Python code. Changing a file's name does not change what is in it.",
        "Put your code in a code editor, save it there as a `.py` file, and hand that in.";
    TOO_LARGE "too_large" "Too large to read", "The program is past a limit on size or nesting. It is left ungraded, not marked wrong.",
        "" => "",
        "The program has more than {most} {things}, which is the most that can be read.",
        "Make the program smaller or less deeply nested.";

    @reworded
    ONLY_COMMENTS = BLANK,
        "Your file has only comments. Python skips everything after a `#`.",
        "Write your code on lines that do not start with `#`.";
    NO_FILES = MISSING_FILE,
        "No files arrived with your submission.",
        "Attach your `.py` file and hand it in again.";
    WRONG_ENCODING = NOT_TEXT,
        "`{file}` is not saved as UTF-8 text, so Python cannot read some of its characters.",
        "In your editor, choose Save As with the encoding UTF-8, and hand the file in again.";
}
