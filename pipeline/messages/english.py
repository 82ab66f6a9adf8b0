"""The English of every note. It is code, not a catalog, since results.json holds it too."""

ENGLISH = {
    "wrong-token": "line {line}, token {token}: expected '{expected}', got '{got}'",
    "output-ends": "line {line}, token {token}: expected '{expected}', but the output ends",
    "output-empty": "the output is empty; expected '{expected}' on line 1",
    "extra-output": "line {line}, token {token}: expected the end of the output, got '{got}'",
    "missing-blank-between-cases": "line {line}: a blank line is missing between cases",
    "missing-blank-line": "line {line}: a blank line is missing",
    "extra-blank-line": "line {line}: there is a blank line too many",
    "missing-line-break": "line {line}: a line break is missing",
    "extra-line-break": "line {line}: the line breaks where it should go on",
    "missing-final-newline": "line {line}: the last line has no line end",
    "extra-final-newline": "line {line}: there is a line end or a blank line too many at the end",
    "line-ends": "line {line}: the line ends differ (CRLF and LF)",
    "trailing-space": "line {line}: the spaces at the end of the line differ",
    "leading-space": "line {line}: the spaces at the start of the line differ",
    "inner-space": "line {line}: the spaces or tabs between two tokens differ",
    "checker": "case {case}: {reason}",
    "checker-wants-more": "case {case}: the output ends too soon",
    "checker-wants-integer": "case {case}: expected an integer, got '{got}'",
    "checker-wants-decimal": "case {case}: expected a number, got '{got}'",
    "checker-wants-heading": "case {case}: expected the line '{expected}', got '{got}'",
    "checker-wants-end": "the output goes on after the last case: '{got}'",
    "cpu-limit": "it used more than {seconds} s of CPU time",
    "wall-limit": "it was still waiting or sleeping after {seconds} s",
    "memory-limit": "it used more than {megabytes} MB of memory",
    "out-of-memory": "it ran out of memory; the limit is {megabytes} MB",
    "output-limit": "it wrote more than {size}",
    "process-limit": "it started more than {count} processes or threads",
    "signal": "it was killed by {signal}",
    "exit-status": "it ended with exit status {status}, not 0 (in C, `int main` must return 0)",
    "exception": "it ended with exit status {status}: {exception}",
    "build-failed": "it does not compile",
    "build-limit": "compiling it took too much time or memory",
    "no-answer": "no answer was handed in for this test",
    "nothing": "nothing was handed in",
    "nothing-usable": "nothing that can be graded was handed in, only: {files}",
    "nothing-for-problem": "no file is named for {problem}; handed in: {files}",
    "no-test-named": "no file is named after a test, as {example} is; handed in: {files}",
    "bad-archive": "an archive could not be opened: {reason}",
    "source-too-large": "the sources have more than {size} or {count} files",
    "several-programs": "there are several programs: {chosen} was graded, and not {others}",
    "missing-tool": "{tool} is not installed; install the package {package}",
    "no-tests": "there is no valid test",
    "judge-error": "the judge failed: {reason}",
    "scratch-limit": "it wrote more than {size} of files",
    "too-many-programs": (
        "{count} programs could be for this exercise, and their names do not say which: {files}"
    ),
    "unplaced": (
        "a program passes no test of any exercise that is left, and its name does not say which"
        " it is for: {files}"
    ),
    "not-in-download": "the download has no work of theirs, but the worksheet says: {status}",
    "may-be-unlisted": (
        "no work has their name, but some work fits no row of the worksheet: {names}"
    ),
    "chosen-by-name": "{file}, which is named after the exercise",
    "chosen-by-part-of-name": "{file}, whose name holds the exercise's name or number",
    "chosen-only": "{file}, the only program",
    "chosen-likeliest": "{file}, whose name makes it the likeliest of the programs",
    "chosen-best": "{file}, the best of the programs that could be for the exercise",
    "chosen-by-running": "{file}, which is not named after the exercise, but scores best on it",
    "chosen-by-number": "{file}, which has the exercise's number in its name",
    "chosen-by-elimination": "{file}, the program that was left, for the exercise that was left",
    "chosen-answers": "answer files, with no program",
    "problem-by-vote": (
        "most students named their files after {names}, so that was graded; to say it yourself,"
        " use -p"
    ),
    "problem-of-few": (
        "{names} was not graded, since at most half of the class named a file after it; to grade "
        "it, put it in the name of the class, or give its tests"
    ),
    "own-exercise": (
        "{name} is your own exercise, since its keys are not the answers of the built-in "
        "problem; for the built-in one, use -p {name}"
    ),
    "scale-steps": "each score became the nearest step of the scale, taken as {steps}",
    "habit-void-main": "write `int main`, and end it with `return 0;`: `void main` is not standard",
    "habit-windows-header": "{name} exists only on Windows, and the program does not need it",
    "habit-windows-function": "`{name}` exists only on Windows; use the standard library",
    "habit-console-command": (
        'leave out `system("{name}")`: a program that is graded has no window'
    ),
    "habit-gets": (
        "use `fgets`: `{name}` can write past the end of the array, and is no longer in the "
        "language"
    ),
    "habit-emptied-input": (
        "emptying the input, as with `fflush(stdin)`, works only on Windows; read the rest of "
        "the line instead"
    ),
    "habit-wide-format": "write `%lld`: `%I64d` works only on Windows",
    "habit-accented-character": (
        "{character} does not fit in one `char` in UTF-8; keep accented letters in strings"
    ),
    "habit-forgotten-return": (
        "{file}, line {line}: a function can end without a `return`; add one, or make the "
        "function `void`"
    ),
    "habit-last-input": "leave out the last read that waits for Enter: the input has ended by then",
    "groups-alike": "Moodle gives the folders of {group} and of another group the same name",
    "matched-by-id": (
        "the work of {folder} went to the row of {row}, since both have the number {number}"
    ),
    "class-in-folder": "{folder} was taken for the class, and not for one student's folder",
    "list-by-vote": (
        "each of the folders {names} is an exercise, as most students' programs suggest; to say"
        " it yourself, write `list = true` (or false) in {tests}/exercise.toml"
    ),
    "one-exercise-by-vote": (
        "the folders {names} hold the tests of one exercise, as most students' programs "
        "suggest; to say it yourself, write `list = false` (or true) in {tests}/exercise.toml"
    ),
    "unreadable-code": "{file} seems to hold code, but as it stands that code gives no answer",
    "unreadable-work": "the files could not be read: {reason}",
    "may-be-for-this": (
        "no file is named for this exercise, but {file} passes at least half of its tests"
    ),
    "unavailable": "the program needs something that the grading machine lacks: {said}",
    "habit-header-case": "write <{name}> in lower case: only Windows finds it otherwise",
    "habit-missing-include": (
        "include the header that declares `{name}`: only some compilers bring it in by themselves"
    ),
    "habit-several-scanners": (
        "make one Scanner and keep it: each reads ahead, and the next finds nothing"
    ),
    "habit-last-sleep": (
        "leave out the last `sleep`: a program that is graded has no window to keep open"
    ),
    "habit-crt": "leave out `crt`, `clrscr` and `readkey`: a program that is graded has no window",
    "answer-differs": "expected the answer '{expected}', but the output holds '{got}'",
    "checker-says": "the checker says: {reason}",
    "checker-rejects": "the checker does not accept the output",
    "problem-not-loaded": (
        "{file} was not used: such code is loaded only from a folder that the command names"
    ),
    "other-language": "{file} is in {language}, but the exercise takes only {allowed}",
    "answers-not-program": (
        "answer files were handed in, but the exercise takes a program in {allowed}"
    ),
    "failed-memory-check": "it has a memory error: {error}",
    "hidden-test": "this test is hidden",
    "lateness-unknown": "nothing was taken off for lateness where it is not known: {names}",
    "lateness-at-least": (
        "the download says late but not by how much, so one day was taken off for: {names}"
    ),
    "two-scales": "grades are out of {ours} here; in the worksheet they are on its own scale",
    "adjustments-remembered": (
        "the adjustments of an earlier grading into this folder were applied ({count}); to drop"
        " them, give --adjust a file with only its header"
    ),
    "generator-not-used": (
        "the generator of {folder} was not used: its inputs need a solution or a checker"
    ),
}
