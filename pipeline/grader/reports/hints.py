"""Says what a student could try next, by how a program failed and by its language."""

import re
from typing import NamedTuple

from pipeline.compare.verdicts import FailureKind
from pipeline.grader.judging.results import SubmissionResult
from pipeline.grader.judging.run_results import Cause, CauseKind, TestResult
from pipeline.grader.sandbox.compiler_output import first_error_in
from pipeline.messages.text import Text

_C, _PYTHON, _JAVA, _JS, _PASCAL = (
    ("c", "cpp"),
    ("python",),
    ("java",),
    ("javascript",),
    ("pascal",),
)
_BY_ZERO = Text("it divided by zero: check the divisor first")
_OUTSIDE = Text(
    "an index is outside its list or array: check the first and the last step of each loop"
)
_NO_MORE_INPUT = Text("it reads more than the input has: check how many values and lines there are")
_ENDLESS = Text("a recursion goes too deep: check that it always reaches its base case")
_TOO_LARGE = Text("a number is too large for its type")


class _Hint(NamedTuple):
    languages: tuple[str, ...]  # empty for any language
    trigger: str | set[FailureKind]  # a pattern in the output, or some kinds of failure
    text: Text


# The first that fits counts. A pattern is looked for in the program's stderr.
_ON_FAILURES = (
    _Hint(
        (),
        {FailureKind.MISSING_NAME},
        Text("use exactly the name that the statement asks for, with the same capitals"),
    ),
    _Hint(_PYTHON, "^ZeroDivisionError", _BY_ZERO),
    _Hint(_PYTHON, "^IndexError", _OUTSIDE),
    _Hint(_PYTHON, "^EOFError", _NO_MORE_INPUT),
    _Hint(_PYTHON, "^RecursionError", _ENDLESS),
    _Hint(
        _PYTHON,
        "^ValueError: (invalid literal|could not convert)",
        Text(
            "`input()` gives a whole line: `split()` it if it has several values, and use"
            " `float` for decimals"
        ),
    ),
    _Hint(
        _PYTHON,
        "^ValueError: .* to unpack",
        Text("that line of the input has another number of values than the program expects"),
    ),
    _Hint(
        _PYTHON,
        "^(NameError|UnboundLocalError)",
        Text("a name is misspelt, or is used before it has a value"),
    ),
    _Hint(_PYTHON, "^KeyError", Text("the dictionary has no such key: test with `in` first")),
    _Hint(
        _PYTHON,
        "^TypeError: can only concatenate str",
        Text("text and a number cannot be added: convert one of them, with `int` or with `str`"),
    ),
    _Hint(
        _PYTHON,
        "^TypeError: ((unsupported operand|.* not supported between).*'str'|can't multiply sequence"
        "|not all arguments converted|'str' object cannot be interpreted)",
        Text("`input()` gives text: convert it with `int` or `float` before you compute"),
    ),
    _Hint(
        _PYTHON,
        {FailureKind.EXIT_STATUS},
        Text("let the program run to its end, or leave with `sys.exit(0)`"),
    ),
    _Hint(_JAVA, "ArithmeticException: / by zero", _BY_ZERO),
    _Hint(_JAVA, "IndexOutOfBoundsException", _OUTSIDE),
    _Hint(
        _JAVA,
        "InputMismatchException|NumberFormatException",
        Text(
            "the next value is not of the type that is read; after `nextInt`, `nextLine` gives"
            " only the rest of that line"
        ),
    ),
    _Hint(_JAVA, "NoSuchElementException", _NO_MORE_INPUT),
    _Hint(
        _JAVA,
        "NullPointerException",
        Text("a variable is `null`: create the object before you use it"),
    ),
    _Hint(_JAVA, "StackOverflowError", _ENDLESS),
    _Hint(
        _JAVA, {FailureKind.EXIT_STATUS}, Text("let `main` return, or leave with `System.exit(0)`")
    ),
    _Hint(_C, "std::out_of_range", _OUTSIDE),
    _Hint(_C, {FailureKind.EXIT_STATUS}, Text("`int main` must end with `return 0;`")),
    _Hint(_JS, "Maximum call stack", _ENDLESS),
    _Hint(
        _JS,
        "of undefined",
        Text("a value is `undefined`: check the indexes, and how the input is split"),
    ),
    _Hint(
        _JS,
        {FailureKind.EXIT_STATUS},
        Text("let the program run to its end, or leave with `process.exit(0)`"),
    ),
    _Hint(_PASCAL, r"error 20[08]\b|EDivByZero|EZeroDivide", _BY_ZERO),
    _Hint(_PASCAL, r"error 201\b|ERangeError", _OUTSIDE),
    _Hint(_PASCAL, r"error 106\b", Text("the next value is not of the type that is read")),
    _Hint(_PASCAL, r"error 215\b|EIntOverflow", _TOO_LARGE),
    _Hint(
        (),
        {FailureKind.OUTPUT_LIMIT},
        Text(
            "it prints without end: find the loop that prints those lines, and check that its"
            " condition can become false, at the end of the input too"
        ),
    ),
    _Hint(
        (),
        {FailureKind.CPU_LIMIT},
        Text("look for a loop that never ends; if there is none, a faster method is needed"),
    ),
    _Hint(
        (),
        {FailureKind.WALL_LIMIT},
        Text("the program should not sleep, nor wait for anything but its input"),
    ),
    _Hint(
        (),
        {FailureKind.MEMORY_LIMIT},
        Text("look for a very large array, or for a list or a recursion that never stops growing"),
    ),
    _Hint(
        (),
        {FailureKind.EMPTY_OUTPUT},
        Text("the program printed nothing: check that it gets as far as printing"),
    ),
)
_ON_COMPILING = (
    _Hint(_C, "undefined reference to .main", Text("there is no function named `main`")),
    _Hint(
        _C, "undefined reference", Text("a function is called but not defined: check its spelling")
    ),
    _Hint(
        _C + _JAVA,
        "expected .*;|';' expected",
        Text("a `;` is missing, often at the end of the line before the one that is named"),
    ),
    _Hint(
        _C + _JAVA,
        "undeclared|not declared|cannot find symbol",
        Text("a name is misspelt, or is not declared"),
    ),
    _Hint(
        _PYTHON,
        "IndentationError|TabError",
        Text("indent the lines of a block alike, with spaces only"),
    ),
    _Hint((), "", Text("mend the first error and try again: the others often follow from it")),
)
_ON_CAUSES: dict[CauseKind, Text] = {
    "no-ampersand": Text("`scanf` needs the address of a number's variable: write `&` before it"),
    "integer-division": Text(
        "dividing two integers drops the decimals, even if the result then goes into a `double`:"
        " make one side decimal first, as in `a / 2.0`"
    ),
    "overflow": Text(
        "a number grows past what an `int` holds, about two billion: use `long long` for the"
        " variables and for the calculation, and print it with `%lld` or `cout`"
    ),
    "slow": Text(
        "it is too slow: with more time on the smallest test that ran out of it, it gave the right"
        " answer in {seconds} s. Look for work that is repeated, or for a faster method"
    ),
    "unfinished": Text(
        "it ends on the smaller inputs, but not on this one, even in {seconds} s: it probably needs"
        " a faster method, unless a loop never ends on such an input"
    ),
    "endless": Text(
        "it does not end even in {seconds} s, and the size of the input does not explain that: look"
        " for a loop whose condition never becomes false"
    ),
}
_ON_CAUSES_IN: dict[tuple[CauseKind, str | None], Text] = {
    ("integer-division", "python"): Text("`//` drops the decimals: divide with `/`"),
    ("overflow", "java"): Text(
        "a number grows past what an `int` holds, about two billion: use `long` for the variables"
        " and for the calculation"
    ),
}
_SEND_THE_SOURCE = Text(
    "Next time, hand in the source file itself, the one that you compile or run. A PDF, a document"
    " or a picture cannot be run. Ask your teacher whether you may still send it."
)
_NEXT_STEPS = {  # by the id of the note that says why no program was graded
    "nothing-usable": _SEND_THE_SOURCE,
    "unreadable-code": _SEND_THE_SOURCE,
    "bad-archive": Text(
        "Pack your files again as a zip with no password, and ask whether you may still send it."
    ),
    "nothing-for-problem": Text(
        "If one of your files is for this exercise, tell your teacher which; next time, name it"
        " {exercise}. If you left it out, ask whether you may still hand it in."
    ),
    "nothing": Text(
        "If you did hand it in, tell your teacher when. If not, ask whether you still may."
    ),
}


def hint_on_cause(cause: Cause, language: str | None) -> Text:
    words = _ON_CAUSES_IN.get((cause.kind, language), _ON_CAUSES[cause.kind])
    return Text(words.template, seconds=cause.seconds or 0.0)


def next_step_for(submission: SubmissionResult) -> Text | None:
    """Return what a student can do about an exercise for which nothing of theirs was graded."""
    words = _NEXT_STEPS.get(submission.note.id) if submission.note else None
    return Text(words.template, exercise=submission.problem or "") if words else None


def hint_on(test: TestResult, language: str | None) -> Text | None:
    """Return what a student could try after this test's failure, if any hint fits."""
    if language is None or test.note is None or test.cause:
        return None
    if test.relaxed_accepts and test.verdict == "WA":
        return Text(
            "the answer seems to be there: print only what is expected, with no prompts, and with"
            " numbers in the same form"
        )
    if test.assertion and test.assertion.actual == "None" and test.assertion.call:
        return Text("the function gave `None`: it must `return` its result, and not only print it")
    return _first(_ON_FAILURES, language, test.stderr, test.failure_kind)


def hint_on_compiling(compiler_output: str, language: str | None) -> Text | None:
    """Return what a student could try after this compiler's first error."""
    return _first(_ON_COMPILING, language, first_error_in(compiler_output))


def _first(
    hints: tuple[_Hint, ...], language: str | None, output: str, failure: FailureKind | None = None
) -> Text | None:
    for languages, trigger, text in hints:
        is_shown = (
            re.search(trigger, output, re.M) if isinstance(trigger, str) else failure in trigger
        )
        if is_shown and (not languages or language in languages):
            return text
    return None
