"""What grading says to students and teachers. A note has an id, so it can be translated."""

from pydantic import BaseModel, ConfigDict

from pipeline.reading.display import printable, shortened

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
    "nothing-usable": "no program or answer file was handed in, only: {files}",
    "nothing-for-problem": "no file is named for {problem}; handed in: {files}",
    "no-test-named": "no file is named after a test, as {example} is; handed in: {files}",
    "bad-archive": "an archive could not be opened: {reason}",
    "source-too-large": "the program has more than {size} or {count} files",
    "several-programs": "there are several programs: {chosen} was graded, and not {others}",
    "missing-tool": "{tool} is not installed; install the package {package}",
    "no-tests": "there is no valid test",
    "judge-error": "the judge failed: {reason}",
}
_QUOTED = ("expected", "got")


class Note(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    id: str
    values: dict[str, str | int | float] = {}

    def __str__(self) -> str:
        return ENGLISH[self.id].format_map(self.values)


def note(id: str, **values: str | int | float) -> Note:
    for key, value in values.items():
        if isinstance(value, str):
            values[key] = printable(shortened(value, 40 if key in _QUOTED else 400))
        elif isinstance(value, float) and value.is_integer():
            values[key] = int(value)
    return Note(id=id, values=values)
