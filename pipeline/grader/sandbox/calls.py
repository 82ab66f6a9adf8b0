"""How a program is started for one test, beyond its input and its limits."""

from dataclasses import dataclass, replace
from pathlib import Path
from shlex import quote

from pipeline.errors import PipelineError
from pipeline.grader.sandbox.sandbox import Run
from pipeline.messages.display import printable_lines, shortened
from pipeline.messages.text import Text

# A driver that holds tests' statements writes these to stderr: the first when a test gets to its
# end, and the second before the compiler's message if the test could not be built.
FINISHED, UNBUILT = "[pipeline: finished]", "[pipeline: does not compile] "
_LONGEST_MESSAGE = 400  # old C allows a string no more than 509 characters


@dataclass(frozen=True)
class Call:
    """The arguments, files and streams with which a program is run."""

    arguments: tuple[str, ...] = ()
    files: str = ""  # a folder, whose files are copied to the working folder
    input_file: str = ""  # read in place of the standard input
    output_file: str = ""  # written in place of the standard output
    is_on_terminal: bool = False  # the input is typed there, and errors are part of the output
    may_write: bool = True  # in its working folder
    kept_files: tuple[str, ...] = ()  # those of the working folder that go in `Run.kept_files`
    selector: int | None = None  # given in place of the input, to choose a test that is built in

    def within(self, folder: Path) -> "Call":
        """Return a copy in which the relative path `files` is resolved against `folder`."""
        return replace(self, files=str(folder / self.files)) if self.files else self

    def wrapper(self, python: str) -> list[str]:
        """Return the words to put before the program's command to set up its files and terminal."""
        # The two files are links to the streams, so the limits hold as for any other program.
        steps = []
        if self.input_file:
            steps.append(f"exec 5<&0 </dev/null; ln -sf -- /dev/fd/5 {quote(self.input_file)}")
        if self.output_file:
            steps.append(f"exec 6>&1 >/dev/null; ln -sf -- /dev/fd/6 {quote(self.output_file)}")
        if not self.may_write:
            steps.append("chmod -R a-w .")
        words = ["sh", "-c", "; ".join([*steps, 'exec "$@"']), "sh"] if steps else []
        if self.is_on_terminal:
            script = Path(__file__).with_name("terminal.py").read_text(encoding="utf-8")
            words += [python, "-I", "-S", "-c", script]
        return words


def unbuilt_message(compiler_said: str) -> str:
    """Return what a test says in place of running, if it does not compile."""
    return UNBUILT + printable_lines(shortened(compiler_said, _LONGEST_MESSAGE))


def as_selected(run: Run) -> Run:
    """Return a run without `FINISHED` in its stderr, and with `left_early` if that was absent."""
    return replace(
        run, errors=run.errors.replace(FINISHED, ""), left_early=FINISHED not in run.errors
    )


def as_on_terminal(run: Run) -> Run:
    """Move the byte count that `terminal.py` appends to stderr into `before_last_line`.

    Raise `PipelineError` if that script itself failed.
    """
    end, _, count = run.errors.rpartition("\n")
    if count.isdecimal():
        return replace(run, errors=end, before_last_line=int(count))
    if run.status > 0 and not run.stopped_for and not run.output.size:
        cause = end.rpartition("\n")[2]
        raise PipelineError(Text("it could not be started on a terminal: {cause}", cause=cause))
    return run
